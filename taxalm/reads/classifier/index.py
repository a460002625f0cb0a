"""An inverted index of k-mers, which scores a read against every reference sequence at once.

A score is the summed weight of the distinct k-mers that the two share, on either strand. A rare
k-mer weighs more. Weights are whole numbers, so a score does not depend on the order of a sum.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from taxalm.reads.dna import batches, kmer_counts
from taxalm.tokens.sequences import Sequences

K = 10
# The longest query. Its common k-mers weigh at most 17 each, so their sum fits in 16 bits.
WINDOW = 3000
_WEIGHT_PER_NAT = 6
# Adding a dense row is faster than following a list that names over one reference in this many.
_DENSE_ONE_IN = 16


@dataclass(frozen=True, eq=False)
class Index:
    weights: np.ndarray  # (4**K,)
    totals: np.ndarray  # (references,) each one's score against itself
    offsets: np.ndarray  # (4**K + 1,) into `holders`
    holders: np.ndarray  # the references that hold each rare k-mer
    common: np.ndarray  # (common k-mers,) their numbers
    bits: np.ndarray  # (common k-mers, references / 8) who holds each

    @classmethod
    def build(cls, dna: Sequences) -> Self:
        parts = [kmer_sets(part) for part in batches(dna, 1 << 22)]
        frequency = np.zeros(4**K, int)
        for part in parts:
            frequency += np.bincount(part.indices, minlength=4**K)
        rarity = np.log((len(dna) + 1) / np.maximum(frequency, 0.5))
        weights = np.maximum(np.rint(_WEIGHT_PER_NAT * rarity), 1).astype(np.int32)
        totals = np.concatenate([part @ weights for part in parts])
        is_common = frequency * _DENSE_ONE_IN > len(dna)
        common = np.flatnonzero(is_common)
        bits = np.packbits(np.vstack([part[:, common].toarray() for part in parts]).T, axis=1)
        for part in parts:
            part.data[is_common[part.indices]] = 0
            part.eliminate_zeros()
        rare = sparse.vstack(parts, format="csr").tocsc()
        return cls(weights, totals, rare.indptr, rare.indices, common, bits)

    def __len__(self) -> int:
        return len(self.totals)

    def scores(self, words: sparse.csr_array) -> np.ndarray:
        """(reads, references), from ``kmer_sets`` reads of at most ``WINDOW`` bases."""
        lists = self._rare[words.indices]
        # A read's lists become one row, whose repeated columns `toarray` adds up.
        entries = (lists.data.astype(np.int32), lists.indices, lists.indptr[words.indptr])
        scores = sparse.csr_array(entries, shape=(words.shape[0], len(self))).toarray()
        scores += words[:, self.common].astype(np.uint16) @ self._dense
        return scores

    @cached_property
    def _rare(self) -> sparse.csr_array:
        weights = np.repeat(self.weights.astype(np.uint8), np.diff(self.offsets))
        return sparse.csr_array((weights, self.holders, self.offsets), shape=(4**K, len(self)))

    @cached_property
    def _dense(self) -> np.ndarray:
        held = np.unpackbits(self.bits, axis=1, count=len(self))
        return np.multiply(held, self.weights[self.common, None].astype(np.uint16), order="C")


def kmer_sets(dna: Sequences) -> sparse.csr_array:
    """(sequences, 4**K) ones for the k-mers that each holds."""
    return kmer_counts(dna, K, either_strand=True).sign().astype(np.uint8)
