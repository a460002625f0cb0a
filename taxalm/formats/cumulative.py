"""Tables in which a clade's row includes the rows below it, as MetaPhlAn and Kraken write them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from taxalm.profiles.table import entry_rows, keep_entries
from taxalm.profiles.taxonomy import levels, parse_lineage, spell

_MGNIFY = ("sk__", "Root;k__")


def count_once(counts: sparse.csr_array, lineages: Sequence[str]) -> tuple[sparse.csr_array, str]:
    """Leave each clade of a cumulative table what its children do not hold; note what was done.

    Any other table, of shape (samples, lineages) too, is returned as it is.
    """
    unchanged = counts, "Not cumulative: each row counts its own reads."
    paths = [tuple(levels(text)) for text in lineages]
    column_of = {path: column for column, path in enumerate(paths)}
    if len(column_of) < len(paths) or (counts.data < 0).any():
        return unchanged
    if any(text.startswith(_MGNIFY) and "|" not in text for text in lineages):
        return unchanged
    parents = np.array([_nearest_ancestor(path, column_of) for path in paths])
    nested = np.flatnonzero(parents >= 0)
    to_parent = sparse.csr_array(
        (np.ones(len(nested)), (nested, parents[nested])), shape=(len(paths), len(paths))
    )
    below = counts @ to_parent
    if not below.nnz:
        return unchanged

    # Each written value may be off by half a unit of its last digit.
    slack = _rounding_unit(counts, parents < 0) / 2 * (1 + to_parent.sum(axis=0)) * (1 + 1e-6)
    slack[to_parent.sum(axis=0) == 0] = 0
    gaps = counts[entry_rows(below), below.indices] - below.data
    covered = np.mean(gaps >= -slack[below.indices])
    equal = np.mean(np.abs(gaps) <= slack[below.indices])
    if any("|" in text for text in lineages):
        cumulative = covered >= 0.9 or equal >= 0.5
    else:
        # Semicolons are the habit of tables that are not cumulative: ask for more evidence.
        rooted = all(len(paths[column]) == 1 for column in np.flatnonzero(parents < 0))
        exact = covered >= 0.9 and equal >= 0.5 and len(gaps) >= 2
        cumulative = rooted and (exact or (covered == 1 and len(gaps) >= 20))
    if not cumulative:
        return unchanged

    own = (counts - below).tocsr()
    note = "Cumulative: each clade keeps only what the rows below it do not hold."
    if (short := np.flatnonzero(own.data < -slack[own.indices])).size:
        example = spell(parse_lineage(lineages[own.indices[short[0]]]))
        note += f" In {short.size:,} places they hold more and it keeps nothing, as in {example!r}."
    return keep_entries(own, own.data > slack[own.indices]), note


def _nearest_ancestor(path: tuple[str, ...], column_of: dict[tuple[str, ...], int]) -> int:
    above = (path[:depth] for depth in range(min(len(path) - 1, 64), 0, -1))
    return next((column_of[ancestor] for ancestor in above if ancestor in column_of), -1)


def _rounding_unit(counts: sparse.csr_array, is_top: np.ndarray) -> float:
    """The last written digit: none for whole numbers, else 1e-7 to 1e-4 of a sample's total."""
    values = counts.data
    if np.array_equal(values, values.round()):
        return 0.0
    total = (counts @ is_top.astype(np.float64)).max()
    digits = next((n for n in range(1, 8) if np.array_equal(values, values.round(n))), 16)
    return float(np.clip(10.0**-digits, 1e-7 * total, 1e-4 * total))
