"""The classifier of `taxalm reads`: nearest references by shared k-mers, with a calibrated cut."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from taxalm.arrays import load_arrays, save_arrays
from taxalm.errors import TaxalmError
from taxalm.files import atomic, check_format, read_json, reading
from taxalm.profiles.taxonomy import RANKS, Lineage, spell
from taxalm.reads.classifier.calibration import Calibration
from taxalm.reads.classifier.index import WINDOW, Index
from taxalm.reads.classifier.voting import vote
from taxalm.reads.dna import cover, cut, encode, runs
from taxalm.reads.reference import Reference
from taxalm.reads.taxa import named_ranks, taxon_codes
from taxalm.tokens.sequences import Sequences

FORMAT = 1
FILES = ("classifier.json", "classifier.safetensors")
UNASSIGNED = "Unassigned"
_BASES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class ReadClassifier:
    lineages: list[Lineage]  # of the index's references, sorted
    index: Index
    calibration: Calibration

    @classmethod
    def fit(cls, reference: Reference, seed: int = 0) -> Self:
        reference = in_order(reference)
        index = Index.build(reference.dna)
        codes, named = taxon_codes(reference.lineages), named_ranks(reference.lineages)
        calibration = Calibration.fit(index, reference.dna, codes, named, seed)
        return cls(reference.lineages, index, calibration)

    def place(self, reads: Sequences) -> tuple[np.ndarray, np.ndarray]:
        """(reads,) the number of each one's lineage, and (reads, ranks) confidences in it.

        A long read is cut into overlapping windows, and the one with the best hit speaks for it.
        """
        sources, starts, lengths = cover(reads, WINDOW, WINDOW // 2)
        parts = []
        for rows in runs(lengths, _BASES_AT_ONCE):
            windows = cut(reads, sources[rows], starts[rows], lengths[rows])
            votes = vote(self.index, self._codes, windows)
            confidences = self.calibration.confidences(votes, self._named)
            parts.append((votes.winners, votes.best, confidences))
        winners, best, confidences = map(np.concatenate, zip(*parts, strict=True))
        chosen = np.lexsort([-best, sources])[np.searchsorted(sources, np.arange(len(reads)))]
        return winners[chosen], confidences[chosen]

    def classify(self, reads: Sequence[str], confidence: float) -> tuple[list[str], np.ndarray]:
        """Each read's lineage down to the last rank with this confidence, and that rank's own."""
        if not reads:
            return [], np.zeros(0)
        numbers: dict[str, int] = {}
        copies = [numbers.setdefault(read, len(numbers)) for read in reads]
        winners, confidences = self.place(encode(list(numbers)))
        sure = (confidences >= confidence) & (confidences > 0) & self._named[winners]
        depths = (sure * np.arange(1, len(RANKS) + 1)).max(axis=1)
        reached = np.where(depths, confidences[np.arange(len(depths)), depths - 1], 0)
        spelled = [
            spell(self.lineages[winner][:depth] + (None,) * (len(RANKS) - depth)) or UNASSIGNED
            for winner, depth in zip(winners.tolist(), depths.tolist(), strict=True)
        ]
        return [spelled[number] for number in copies], reached[copies]

    def save(self, folder: Path) -> None:
        with atomic(folder) as draft:
            save_arrays(draft / FILES[1], vars_of(self.index) | vars_of(self.calibration))
            document = {"format": FORMAT, "lineages": self.lineages}
            (draft / FILES[0]).write_bytes(json.dumps(document).encode())

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / FILES[0]).is_file():
            raise TaxalmError(
                f"{folder} holds no {FILES[0]}. Give a folder that `taxalm reads fit` wrote."
            )
        document, arrays = read_json(folder / FILES[0]), load_arrays(folder / FILES[1])
        with reading(folder, KeyError, TypeError, ValueError):
            check_format(folder, document["format"], FORMAT)
            calibration = Calibration(arrays.pop("coefficients"), arrays.pop("intercepts"))
            index = Index(**arrays)
            if len(index) != len(document["lineages"]):
                raise ValueError("its two files are of different references")
            return cls([tuple(names) for names in document["lineages"]], index, calibration)

    @cached_property
    def _codes(self) -> np.ndarray:
        return taxon_codes(self.lineages)

    @cached_property
    def _named(self) -> np.ndarray:
        return named_ranks(self.lineages)


def lineage_order(lineages: Sequence[Lineage]) -> np.ndarray:
    """The order in which every taxon is one run."""
    keys = [[name or "" for name in names] for names in lineages]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def in_order(reference: Reference) -> Reference:
    return reference.take(lineage_order(reference.lineages))


def vars_of(arrays: Index | Calibration) -> dict[str, np.ndarray]:
    """Its fields, without what it has cached."""
    return {field.name: getattr(arrays, field.name) for field in fields(arrays)}
