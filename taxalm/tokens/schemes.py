"""Three sets of rules for the taxa of a sample, so that each model is fed as it was trained.

- ``taxalm``: placeholders are no names; lineages of one token are summed; unknown tokens become
  ``<unk>``.
- ``waypoint``: labels count as they are written; a token repeats for each of its lineages; unknown
  tokens are left out.
- ``mgm``: genera only, cut at the first odd character and summed; unknown genera are left out and
  the rest renormalised.
"""

import re
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy import sparse

from taxalm.profiles.quality import above_floor
from taxalm.profiles.table import Profiles, entry_rows, sum_columns
from taxalm.profiles.taxonomy import RANKS, Rank, token_of
from taxalm.tokens.encoding import Encoding
from taxalm.tokens.matching import Matcher

_MGM_GENUS = re.compile(r"g__[A-Za-z0-9_]+")


@dataclass(frozen=True, eq=False)
class Taxa:
    """The taxa of some samples as a model sees them, before they are ordered."""

    abundances: sparse.csr_array  # (samples, columns)
    ids: np.ndarray  # (columns,) token ids; -1 if the model does not know the taxon


def name_lineages(lineages: list[str], encoding: Encoding) -> list[str | None]:
    """The token that each lineage asks for, whether or not the vocabulary has it."""
    names = native_names(lineages, encoding)
    if not encoding.match_names:
        return names
    matcher = Matcher(encoding)
    return [matcher.match(*pair).token for pair in zip(names, lineages, strict=True)]


def native_names(lineages: list[str], encoding: Encoding) -> list[str | None]:
    """By the rules of the model's own code."""
    match encoding.scheme:
        case "taxalm":
            return [token_of(text, cast(Rank, encoding.rank)) for text in lineages]
        case "waypoint":
            return [_waypoint_label(text, encoding) for text in lineages]
        case "mgm":
            return [found[0] if (found := _MGM_GENUS.search(text)) else None for text in lineages]


def token_ids(names: list[str | None] | list[str], encoding: Encoding) -> np.ndarray:
    """-1 for a name that is no taxon of the vocabulary."""
    ids = encoding.index.get_indexer(names)
    return np.where(encoding.is_taxon[ids], ids, -1)


def visible(profiles: Profiles, encoding: Encoding) -> sparse.csr_array:
    """The abundances that reach the model. Published ones pass without its floor."""
    if encoding.floor and not profiles.published:
        return above_floor(profiles.abundances, encoding.floor)
    return profiles.abundances


def resolve(profiles: Profiles, encoding: Encoding) -> Taxa:
    matrix = visible(profiles, encoding)
    names = name_lineages(profiles.lineages, encoding)
    if encoding.scheme == "waypoint":
        return Taxa(matrix, token_ids(names, encoding))
    matrix, tokens = sum_columns(matrix, names)
    ids = token_ids(tokens, encoding)
    if encoding.scheme == "mgm" and not profiles.published:
        known_share = matrix @ (ids >= 0)
        matrix.data /= np.where(known_share > 0, known_share, 1)[entry_rows(matrix)]
    return Taxa(matrix, ids)


def _waypoint_label(lineage: str, encoding: Encoding) -> str | None:
    if encoding.rank is None or lineage in encoding.index:
        return lineage.strip()
    labels = [label.strip() for label in lineage.split(";")]
    upward = RANKS[RANKS.index(cast(Rank, encoding.rank)) :: -1]
    for rank in upward if encoding.fallback else upward[:1]:
        for label in labels:
            if label.startswith(f"{rank[0]}__"):
                return label
    return None
