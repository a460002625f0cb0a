"""A sample as another lab's pipeline might have reported it."""

import numpy as np
from scipy import sparse

from taxalm.formats.counts import normalise
from taxalm.profiles.table import entry_rows

_BIAS = 1.2  # the largest spread of a taxon's log efficiency
_MISSING = 0.15  # the largest share of taxa that a database lacks
_UNNAMED = 0.4  # the largest share of taxa that a classifier names one rank higher
_FAMILIES_ONLY = 0.08  # the share of samples that are reported without genera
_DEPTHS = (2.7, 6.0)  # log10 of the number of reads


class Augmentation:
    """Draws a per-taxon bias, missing taxa, coarser names and a depth for each sample."""

    def __init__(self, paths: list[tuple[str, ...]]) -> None:
        column_of = {path: at for at, path in enumerate(paths)}
        self._parent = np.array([column_of[path[:-1] or path] for path in paths], dtype=np.int32)
        self._is_genus = np.array([path[-1].startswith("g__") for path in paths])

    def __call__(self, shares: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
        """(samples, paths) shares in, and the same out."""
        rows, count = entry_rows(shares), shares.shape[0]

        def chance(most: float) -> np.ndarray:
            return rng.random(len(rows)) < rng.uniform(0, most, count)[rows]

        bias = np.exp(rng.standard_normal(len(rows)) * rng.uniform(0, _BIAS, count)[rows])
        # A database rarely lacks a taxon that dominates a sample.
        values = shares.data * bias * ~(chance(_MISSING) & (shares.data < 0.1))
        cut = (rng.random(count) < _FAMILIES_ONLY)[rows] & self._is_genus[shares.indices]
        columns = np.where(cut | chance(_UNNAMED), self._parent[shares.indices], shares.indices)
        reads = 10 ** rng.uniform(*_DEPTHS, count) / np.bincount(rows, values, count).clip(1e-9)
        counts = rng.poisson(values * reads[rows]).astype(np.float32)
        seen = sparse.csr_array((counts, columns, shares.indptr.copy()), shares.shape)
        seen.eliminate_zeros()
        return normalise(seen)


def mix(major: sparse.csr_array, minor: sparse.csr_array, shares: np.ndarray) -> sparse.csr_array:
    """Each row of ``major``, with this share of the same row of ``minor`` in it."""
    return sparse.diags_array(1 - shares) @ major + sparse.diags_array(shares) @ minor
