"""One taxonomy for the tables of every profiler, and a sample's abundance of each of its taxa.

Databases agree on most genera and on little above them. So a lineage is reduced to its genus,
under the name that the most databases share, and takes its ancestors from the package's dictionary.
Only bacteria and archaea count: few tables report anything else.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.formats.counts import normalise
from taxalm.profiles.abundance import DETECTION_LIMIT, log_abundance
from taxalm.profiles.host import host_kinds
from taxalm.profiles.names import ancestors, find_leading
from taxalm.profiles.table import Profiles
from taxalm.profiles.taxonomy import ranked_names
from taxalm.tokens.synonyms import synonym_table

MIN_PROKARYOTIC = 0.5  # of the microbes, for a sample to be judged by its bacteria and archaea
# Saved signatures were fitted with this edition of the dictionary, and must predict as they did.
_NAMES_EDITION = 1
_PROKARYOTES = ("k__Bacteria", "k__Archaea")
# Abundant gut bacteria that each database files under another genus. Model-labelled.
_MISPLACED = {
    "g__Mediterraneibacter": r"Ruminococcus\]?_(?:gnavus|torques|lactaris)|\[Ruminococcus\](?!_)"
    r"|Ruminococcus(?:2|_B)\b",
    "g__Ruminococcus": r"g__Ruminococcus_[C-F]\b",
    "g__Gemmiger": r"g__Subdoligranulum",
    "g__Agathobacter": r"Eubacterium\]?_rectale",
    "g__Anaerobutyricum": r"Eubacterium\]?_hallii",
    "g__Lachnospira": r"Eubacterium\]?_eligens",
    "g__Lachnoclostridium": r"g__(?:Clostridium_XlVa|Enterocloster)",
    "g__Thomasclavelia": r"g__Clostridium_XVIII",
    "g__Escherichia": r"g__Shigella",
}
_MISPLACED_NAME = re.compile("|".join(f"(?P<{key}>{text})" for key, text in _MISPLACED.items()))


@dataclass(frozen=True, eq=False)
class Communities:
    """Samples in the common taxonomy.

    Attributes
    ----------
    shares : scipy.sparse.csr_array
        (samples, paths). A row sums to one, or is empty if the sample has no prokaryote.
    paths : list of tuple of str
        Ranked names from the kingdom down. The list holds every path's parent too.
    """

    shares: sparse.csr_array
    paths: list[tuple[str, ...]]

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        abundances = profiles.abundances.maximum(0)  # Published values may be negative.
        return cls.from_paths(abundances, [common_path(text) for text in profiles.lineages])

    @classmethod
    def from_paths(cls, abundances: sparse.csr_array, found: Sequence[tuple[str, ...]]) -> Self:
        """Sum the columns that have the same path. A column with an empty path is left out."""
        paths = sorted({path[: end + 1] for path in found for end in range(len(path))})
        column_of = {path: at for at, path in enumerate(paths)}
        placed = incidence([[column_of[path]] if path else [] for path in found], len(paths))
        return cls(normalise(abundances @ placed).astype(np.float32), paths)

    def __len__(self) -> int:
        return self.shares.shape[0]

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.shares[rows], self.paths)

    def followed_by(self, other: Self) -> Self:
        """Put the samples of another table below these."""
        shares = sparse.block_diag([self.shares, other.shares], format="csr")
        return self.from_paths(shares, self.paths + other.paths)

    def membership(self, taxa: Sequence[str]) -> sparse.csr_array:
        """Give a (paths, taxa) matrix with a one where a path holds the taxon."""
        column_of = {name: at for at, name in enumerate(taxa)}
        held = [[column_of[name] for name in path if name in column_of] for path in self.paths]
        return incidence(held, len(taxa))

    def table(self, taxa: Sequence[str]) -> np.ndarray:
        """Give the (samples, taxa) shares. A read counts once at each rank."""
        return (self.shares @ self.membership(taxa)).toarray()

    def levels(self, taxa: Sequence[str]) -> np.ndarray:
        """Give the (samples, taxa) log abundances."""
        return log_abundance(self.shares @ self.membership(taxa)).toarray()

    def directions(self) -> sparse.csr_array:
        """Give the square-root shares of orders, families and genera, as rows of length one.

        Phyla and classes are left out because they are shared too widely to tell samples apart.
        """
        taxa = sorted({path[-1] for path in self.paths if path[-1][0] in "ofg"})
        return normalise(self.shares @ self.membership(taxa)).sqrt().astype(np.float32)

    def common_taxa(self, groups: pd.Series, prevalence: float, least: float) -> list[str]:
        """List the taxa below the kingdom that have this prevalence in ``least`` groups."""
        taxa = sorted({path[-1] for path in self.paths if len(path) > 1})
        codes, names = pd.factorize(groups)
        present = (self.shares @ self.membership(taxa) > DETECTION_LIMIT).astype(np.float32)
        counts = (incidence(codes[:, None].tolist(), len(names)).T @ present).toarray()
        spread = (counts >= prevalence * np.bincount(codes)[:, None]).sum(axis=0)
        return [name for name, count in zip(taxa, spread, strict=True) if count >= least]


def incidence(columns: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """Make a matrix with ones in the columns that each row lists."""
    offsets = np.cumsum([0, *map(len, columns)])
    indices = np.fromiter(chain.from_iterable(columns), np.int32)
    ones = np.ones(len(indices), np.float32)
    return sparse.csr_array((ones, indices, offsets), (len(columns), width))


def microbial_shares(profiles: Profiles) -> np.ndarray:
    """Give each sample's share of microbes, which excludes the host and its organelles."""
    is_microbe = np.array([kind is None for kind in host_kinds(profiles.lineages)])
    return profiles.abundances.maximum(0) @ is_microbe


def prokaryotic_shares(profiles: Profiles) -> np.ndarray:
    """Give each sample's share of bacteria and archaea among its reads that are not the host's."""
    microbes = microbial_shares(profiles)
    is_prokaryote = np.array([bool(common_path(text)) for text in profiles.lineages])
    placed = profiles.abundances.maximum(0) @ is_prokaryote
    return np.divide(placed, microbes, out=np.zeros_like(placed), where=microbes > 0)


@lru_cache(1 << 17)
def common_path(lineage: str) -> tuple[str, ...]:
    """Give a lineage's names from the kingdom to the genus, or none unless it is a prokaryote.

    >>> common_path("d__Bacteria; p__Bacteroidetes; g__Prevotella_9; s__copri")[-2:]
    ('f__Prevotellaceae', 'g__Prevotella')
    >>> common_path("Segatella copri")[-2:]
    ('f__Prevotellaceae', 'g__Prevotella')
    """
    names = ranked_names(lineage)
    if (
        not names
        or host_kinds([lineage])[0]
        or (names[0][0] == "k" and names[0] not in _PROKARYOTES)
    ):
        return ()
    if misplaced := _MISPLACED_NAME.search("; ".join(names)):
        return _path(str(misplaced.lastgroup))
    for name in reversed(names):
        if name[0] != "s" and (path := _path(name)):
            return path
    return ()


@cache
def _path(name: str) -> tuple[str, ...]:
    """Give a known prokaryote's ancestors and its name in the common spelling, or else nothing."""
    if name in _PROKARYOTES:
        return (name,)
    current, earlier = _synonyms()
    name = current.get(name, name)
    above = ancestors(name, edition=_NAMES_EDITION)
    if not above or above[0] not in _PROKARYOTES:
        return ()
    # Blautia_A is part of Blautia, and Segatella of Prevotella, as long as the family is the same.
    for other in (find_leading(name[3:], edition=_NAMES_EDITION), earlier.get(name)):
        other = current.get(other or name, other or name)
        if other != name and other[0] == name[0] and _parent(other) == _parent(name):
            return _path(other)
    return (*_path(above[-1]), name)


def _parent(name: str) -> str | None:
    above = ancestors(name, edition=_NAMES_EDITION)
    return next(reversed(_path(above[-1])), None) if above else None


@cache
def _synonyms() -> tuple[dict[str, str], dict[str, str]]:
    """Map each renamed taxon to its current name, and each new genus to the one it split from."""
    table = synonym_table()
    renamed, split = (table[table["relation"] == kind] for kind in ("renamed", "split"))
    # Of two current names the first holds, so the table is read backwards.
    current = dict(zip(renamed["earlier"][::-1], renamed["current"][::-1], strict=True))
    return current, dict(zip(split["current"], split["earlier"], strict=True))
