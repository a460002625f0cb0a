"""Abundances by token: lineages that resolve to one taxon are summed."""

from scipy import sparse

from taxalm.profiles.table import Profiles, sum_columns
from taxalm.profiles.taxonomy import Rank, token_of


def token_table(profiles: Profiles, rank: Rank) -> tuple[sparse.csr_array, list[str]]:
    """(samples, tokens) abundances at ``rank`` or the nearest named rank above, and the tokens."""
    return sum_columns(profiles.abundances, [token_of(text, rank) for text in profiles.lineages])
