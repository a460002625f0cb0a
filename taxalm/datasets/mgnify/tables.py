"""Downloaded MGnify tables as a corpus, each column joined to its analysis."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from taxalm.datasets.corpus import as_corpus
from taxalm.datasets.mgnify.api import Record, biome_of, column_names, version_of
from taxalm.datasets.mgnify.download import check_table
from taxalm.errors import TaxalmError
from taxalm.files import read_json, reading
from taxalm.formats.read import read_table
from taxalm.profiles.table import (
    BIOME,
    COLLECTION,
    EXPERIMENT,
    PIPELINE,
    RUN,
    SPECIMEN,
    STUDY,
    Profiles,
)


def mgnify_corpus(folder: Path, notes: list[str]) -> Iterator[Profiles]:
    """The tables of one download stage. A specimen is an ENA sample, else the column's name."""
    listing = read_json(folder / "tables.json")
    notes += [note for note in listing["notes"] if note not in notes]
    for table in listing["tables"]:
        study, version, alias = table["study"], table["version"], table["alias"]
        profiles, names = _read(folder / study / alias)
        known = _by_name(read_json(folder / study / "analyses.json"))
        matches = [known.get(name) or known.get(name.split("_")[0], []) for name in names]
        if unmatched := sum(not analyses for analyses in matches):
            notes.append(
                f"{alias}: {unmatched:,} of {len(names):,} columns match no analysis, so they have "
                "no data type and count as specimens of their own."
            )
        present = set(names)
        if repeats := len(names) - len(present):
            notes.append(f"{alias}: {repeats:,} columns repeat a name; all are kept.")
        columns = {
            COLLECTION: "mgnify",
            STUDY: study,
            PIPELINE: version,
            RUN: names,
            SPECIMEN: [
                _specimen(found) or name for name, found in zip(names, matches, strict=True)
            ],
            BIOME: [_biome(found) or table["biome"] for found in matches],
            EXPERIMENT: [_experiment(found, version, present) for found in matches],
        }
        yield as_corpus(profiles, f"{study}:{alias.split('_')[0]}:{version}", columns)


def _read(path: Path) -> tuple[Profiles, list[str]]:
    """The table, and its column names. MGnify repeats some, which the reader would refuse."""
    with reading(path, ValueError):
        content = path.read_bytes()
        check_table(content)
        header, body = content.split(b"\n", 1)
        corner, *names = header.decode().rstrip("\r").split("\t")
    if len(set(names)) == len(names):
        return read_table(path).profiles, names
    seen: Counter[str] = Counter()
    ids = []
    for name in names:
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / path.name
        copy.write_bytes("\t".join([corner, *ids]).encode() + b"\n" + body)
        try:
            return read_table(copy).profiles, names
        except TaxalmError as error:
            raise TaxalmError(str(error).replace(str(copy), str(path))) from error


def _by_name(analyses: list[Record]) -> dict[str, list[Record]]:
    """Analyses under every name that a column may have for them."""
    known = defaultdict(list)
    for analysis in analyses:
        names = {*column_names(analysis), *(analysis.get("sample") or {}).get("ena_accessions", [])}
        for download in analysis.get("downloads", []):
            alias = download.get("alias") or ""
            names.update(alias[: cut.start()] for cut in re.finditer(r"[_.]", alias))
        for name in names:
            known[name].append(analysis)
    return known


def _specimen(analyses: list[Record]) -> str | None:
    samples = [(analysis.get("sample") or {}).get("accession") for analysis in analyses]
    samples += [(analysis.get("run") or {}).get("sample_accession") for analysis in analyses]
    return next(filter(None, samples), None)


def _biome(analyses: list[Record]) -> str | None:
    return next(filter(None, (biome_of(analysis.get("sample")) for analysis in analyses)), None)


def _experiment(analyses: list[Record], version: str, columns: set[str]) -> str | None:
    """None where a name stands for both a run's reads and their assembly."""
    own = [analysis for analysis in analyses if version_of(analysis) == version]
    own = own or [analysis for analysis in analyses if not analysis.get("assembly")] or analyses
    # An assembly's analysis also names its run, but has a column of its own.
    reads = [one for one in own if (one.get("assembly") or {}).get("accession") not in columns]
    types = {analysis.get("experiment_type") for analysis in reads or own}
    return types.pop() if len(types) == 1 else None
