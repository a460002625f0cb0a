"""Sequences of known lineage."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from taxalm.profiles.taxonomy import Lineage
from taxalm.tokens.sequences import Sequences


@dataclass(frozen=True, eq=False)
class Reference:
    dna: Sequences
    lineages: list[Lineage]

    def take(self, rows: np.ndarray) -> Self:
        # In parts, since taking costs two 64-bit indices a base.
        parts = np.array_split(rows, len(rows) // 2000 + 1)
        dna = Sequences.join(map(self.dna.take, parts))
        return type(self)(dna, [self.lineages[row] for row in rows])
