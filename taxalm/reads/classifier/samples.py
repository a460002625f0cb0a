"""Which files of reads make one sample, and what the sample is called."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from taxalm.errors import TaxalmError
from taxalm.formats.fastx import Record, check_present, read_records, stem

_MATE = re.compile(r"(.+)[._-](R?)([12])(_001)?")
_ILLUMINA_FILE = re.compile(r"(.+)(_S\d+)(?:_L\d{3})?(?:_R[12])?_001")
_MATE_MARK = re.compile(r"/[12]$|(\.\d+)\.[12]$")  # read/1, or SRR7.15.1
# Made by a sequencer or an archive, so that two samples cannot share one by chance.
_UNIQUE_NAME = re.compile(r"(?:[^:]*:){4}|[SED]RR\d+\.|.*/[12]$")


@dataclass(frozen=True)
class Run:
    """A file of reads, or two files of mates."""

    files: tuple[Path, ...]
    stem: str

    def records(self) -> Iterator[Record]:
        """Mates come as one record, with an N between them: the pair is one observation."""
        if len(self.files) == 1:
            yield from read_records(self.files[0])
            return
        for number, (first, second) in enumerate(zip_longest(*map(read_records, self.files)), 1):
            if not first or not second or _template(first) != _template(second):
                raise TaxalmError(
                    f"{self.files[0]} and {self.files[1]} are out of step at read {number:,}: one "
                    "is cut off, or they were filtered apart. Pair them again, or give one."
                )
            yield Record(first.header, f"{first.bases}N{second.bases}")


def group_samples(paths: Sequence[Path]) -> dict[str, list[Run]]:
    """Each sample's runs: one, or its lanes where the files are named as Illumina names them."""
    for path in paths:
        check_present(path)
    samples: dict[str, list[Run]] = {}
    for run in _pair(paths):
        name, origin = _named(run)
        for other in samples.setdefault(name, []):
            if origin is None or origin != _named(other)[1] or other.stem == run.stem:
                raise TaxalmError(
                    f"{other.files[0]} and {run.files[0]} would both be the sample {name!r}. "
                    "Rename one, or join them if they are one sample."
                )
        samples[name].append(run)
    return samples


def _named(run: Run) -> tuple[str, tuple[Path, str] | None]:
    """The sample's name, and what its lanes have in common if it can have several."""
    if found := _ILLUMINA_FILE.fullmatch(run.stem):
        return found[1], (run.files[0].parent, re.sub(r"_L\d{3}", "", run.stem))
    return run.stem, None


def _pair(paths: Sequence[Path]) -> Iterator[Run]:
    """Files are mates if their names differ only in R1 and R2, and their first reads agree."""
    marks = {path: found for path in paths if (found := _MATE.fullmatch(stem(path)))}
    places = {(path.parent, *found.groups()): path for path, found in marks.items()}
    mates: dict[Path, Path] = {}
    for (folder, name, letter, side, tail), first in places.items():
        second = places.get((folder, name, letter, "2", tail))
        if side == "1" and second and _are_mates(first, second, marked=bool(letter)):
            mates[first] = second
    seconds = set(mates.values())
    for path in paths:
        if path in mates:
            yield Run((path, mates[path]), marks[path][1] + (marks[path][4] or ""))
        elif path not in seconds:
            yield Run((path,), stem(path))


def _are_mates(first: Path, second: Path, marked: bool) -> bool:
    """``mouse_1`` and ``mouse_2`` may be two samples, so a bare number takes more evidence."""
    if not (first.is_file() and second.is_file()):
        return False  # a pipe can be read only once
    with closing(read_records(first)) as ones, closing(read_records(second)) as twos:
        one, two = next(ones, None), next(twos, None)
    if one is None or two is None:
        return marked
    return _template(one) == _template(two) and (marked or bool(_UNIQUE_NAME.match(one.name)))


def _template(record: Record) -> str:
    return _MATE_MARK.sub(r"\1", record.name)
