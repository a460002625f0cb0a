"""The classifier of `taxalm reads`: nearest references by shared k-mers, with a calibrated cut."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import numba
import numpy as np

from taxalm.arrays import load_arrays, save_arrays
from taxalm.errors import TaxalmError
from taxalm.files import atomic, check_format, read_json, reading
from taxalm.profiles.taxonomy import RANKS, Lineage, spell
from taxalm.reads.classifier.calibration import WINDOW, Calibration
from taxalm.reads.classifier.index import Index
from taxalm.reads.classifier.voting import Clades, vote
from taxalm.reads.dna import cover, encode, runs
from taxalm.reads.reference import Reference
from taxalm.reads.taxa import named_ranks, taxon_codes
from taxalm.tokens.sequences import Sequences

FORMAT = 2
FILES = ("classifier.json", "classifier.safetensors")
MAPPED = {"postings": "postings.npy", "masks": "masks.npy"}  # from format 2 on
UNASSIGNED = "Unassigned"
_BASES_AT_ONCE = 1 << 19


class Placements(NamedTuple):
    winners: np.ndarray  # (reads,) a reference with the most likely lineage
    confidences: np.ndarray  # (reads, ranks) in that lineage
    genera: np.ndarray  # (reads, candidates) as in `Votes`
    scores: np.ndarray  # (reads, candidates)


@dataclass(frozen=True, eq=False)
class ReadClassifier:
    lineages: list[Lineage]  # of the index's references, sorted
    index: Index
    calibration: Calibration
    exhaustive: bool = False  # one of format 1 was calibrated on the scores of every reference

    @classmethod
    def fit(cls, reference: Reference, seed: int = 0) -> Self:
        reference = reference.take(reference.distinct_rows())
        index = Index.build(reference.dna)
        clades, named = Clades.of(taxon_codes(reference.lineages)), named_ranks(reference.lineages)
        calibration = Calibration.fit(index, reference.dna, clades, named, seed)
        return cls(reference.lineages, index, calibration)

    def place(self, reads: Sequences) -> Placements:
        """Each read's most likely lineage. The work is shared among all cores.

        A long read is cut into overlapping windows, and the one with the best hit speaks for it.
        """
        sources, starts, lengths = cover(reads, WINDOW, WINDOW // 2)
        starts = starts + reads.offsets[sources]
        spans, clades, named = np.column_stack([starts, starts + lengths]), self.clades, self.named

        def work(rows: np.ndarray) -> tuple[np.ndarray, ...]:
            start, end = spans[rows[0], 0], spans[rows[-1], 1]
            bases = reads.ids[start:end]
            votes = vote(self.index, clades, bases, spans[rows] - start, None, self.exhaustive)
            confidences = self.calibration.confidences(votes, named)
            return votes.best, votes.winners, confidences, votes.genera, votes.scores

        threads = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
        with ThreadPoolExecutor(threads) as pool:
            parts = pool.map(work, runs(lengths, _BASES_AT_ONCE))
            best, *columns = map(np.concatenate, zip(*parts, strict=True))
        chosen = np.lexsort([-best, sources])[np.searchsorted(sources, np.arange(len(reads)))]
        return Placements(*(column[chosen] for column in columns))

    def classify(self, reads: Sequence[str], confidence: float) -> tuple[list[str], np.ndarray]:
        """Each read's lineage down to the last rank with this confidence, and that rank's own."""
        if not reads:
            return [], np.zeros(0)
        numbers: dict[str, int] = {}
        copies = np.array([numbers.setdefault(read, len(numbers)) for read in reads])
        placed = self.place(encode(list(numbers)))
        depths = self.depths(placed, confidence)
        reached = np.where(depths, placed.confidences[np.arange(len(depths)), depths - 1], 0)
        return self.spell(placed.winners, depths)[copies].tolist(), reached[copies]

    def depths(self, placed: Placements, confidence: float) -> np.ndarray:
        """(reads,) how many ranks lead down to the last named one with this confidence."""
        sure = (placed.confidences >= confidence) & (placed.confidences > 0)
        return (sure * self.named[placed.winners] * np.arange(1, len(RANKS) + 1)).max(axis=1)

    def spell(self, references: np.ndarray, depths: np.ndarray) -> np.ndarray:
        """The text of each reference's lineage, cut to so many ranks."""
        taxa = self.clades.first[references, depths - 1].astype(np.int64)
        distinct, places = np.unique(taxa << 3 | depths, return_inverse=True)
        cuts = [self.lineages[key >> 3][: key & 7] for key in distinct.tolist()]
        texts = [spell(cut + (None,) * (len(RANKS) - len(cut))) or UNASSIGNED for cut in cuts]
        return np.array(texts, object)[places]

    def save(self, folder: Path) -> None:
        arrays = _arrays_of(self.index) | _arrays_of(self.calibration)
        counted = [[len(list(run)), *names] for names, run in groupby(self.lineages)]
        with atomic(folder) as draft:
            draft.mkdir()
            for name, file in MAPPED.items():
                np.save(draft / file, arrays.pop(name))
            save_arrays(draft / FILES[1], arrays)
            document = {"format": FORMAT, "exhaustive": self.exhaustive, "lineages": counted}
            (draft / FILES[0]).write_bytes(json.dumps(document).encode())

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The index is mapped from disk, so processes share it and read only what they use."""
        if not (folder / FILES[0]).is_file():
            raise TaxalmError(
                f"{folder} holds no {FILES[0]}. Give a folder that `taxalm reads fit` wrote."
            )
        document, arrays = read_json(folder / FILES[0]), load_arrays(folder / FILES[1])
        with reading(folder, KeyError, TypeError, ValueError, IndexError, EOFError):
            check_format(folder, document["format"], FORMAT)
            calibration = Calibration(arrays.pop("coefficients"), arrays.pop("intercepts"))
            if document["format"] == 1:
                index, lineages = Index.from_format_1(arrays), [*map(tuple, document["lineages"])]
            else:
                for name, file in MAPPED.items():
                    arrays[name] = np.asarray(np.load(folder / file, mmap_mode="c"))
                index, lineages = Index(**arrays), []
                for count, *names in document["lineages"]:
                    lineages += [tuple(names)] * count
            index.check()
            if len(index) != len(lineages):
                raise ValueError("its two files are of different references")
            return cls(lineages, index, calibration, document.get("exhaustive", True))

    @cached_property
    def clades(self) -> Clades:
        return Clades.of(taxon_codes(self.lineages))

    @cached_property
    def named(self) -> np.ndarray:
        return named_ranks(self.lineages)


def _arrays_of(holder: Index | Calibration) -> dict[str, np.ndarray]:
    """Its fields, without what it has cached."""
    return {field.name: getattr(holder, field.name) for field in fields(holder)}
