"""What a model remembers of its training table, so that it can read another table the same way."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from taxalm.predictors.features import feature_abundances
from taxalm.predictors.novelty import Familiarity, learn_familiarity
from taxalm.profiles.depth import reads_of
from taxalm.profiles.host import host_kinds
from taxalm.profiles.table import Profiles, entry_rows, sum_columns
from taxalm.profiles.taxonomy import RANK_OF, RANKS, ranked_names
from taxalm.profiles.thinning import Thinning
from taxalm.tokens.encoding import Encoding
from taxalm.tokens.matching import rename_taxa

# A rank is a position in RANKS, and a token's first letter tells which.
GENUS = RANK_OF["g"]
SPECIES = RANK_OF["s"]
_LOW_QUANTILE = 0.1
_WELL_NAMED = 0.25  # The model needs a rank at which this share of the abundance had a name.


@dataclass(frozen=True)
class Preprocessing:
    """How a table is changed before a model reads it.

    Attributes
    ----------
    keeps_host : bool
        Host and organelle reads count as taxa.
    top_rank : int
        Lineages are cut to begin at this rank.
    renames_taxa : bool
        A synonym or another spelling of a training table's taxon is given that table's name.
    embeds_renamed_taxa : bool
        The language model reads those names too, and not the table's own.
    min_reads : int
        A sample with fewer reads gets no prediction. With zero, no sample is flagged for its depth.
    thinning : Thinning or None
        The depth to which deeper samples are rarefied, if the training table had read counts.
    """

    keeps_host: bool = False
    top_rank: int = 0
    renames_taxa: bool = True
    embeds_renamed_taxa: bool = True
    min_reads: int = 0
    thinning: Thinning | None = None


@dataclass(frozen=True, eq=False)
class TrainingTable:
    """A summary of the training table's taxa.

    Attributes
    ----------
    names : list of str
        The taxa of every rank that its samples held.
    lineages : list of str
        The lineages that they held, the most abundant first.
    low : dict of str to float
        The tenth percentile of each genus and species, where that is not zero.
    """

    familiarity: Familiarity
    names: list[str]
    lineages: list[str]
    low: dict[str, float]
    preprocessing: Preprocessing = Preprocessing()

    @cached_property
    def finest_rank(self) -> int:
        """The finest rank, down to genus, that it named."""
        return max(RANK_OF[taxon[0]] for taxon in self.familiarity.taxa)

    @cached_property
    def needed_rank(self) -> int:
        """The finest rank, down to genus, that it named for much of its abundance."""
        typical = self.familiarity.typical
        by_rank = typical.groupby([RANK_OF[taxon[0]] for taxon in typical.index]).sum()
        return int(by_rank[::-1].cumsum().ge(_WELL_NAMED).idxmax())

    def low_abundance(self, feature: str) -> float:
        """Return an abundance at the low end of those that its samples showed."""
        return self.low.get(feature, 0.0)

    def cut(self, lineages: list[str]) -> list[str]:
        """Remove the ranks that it never had, such as the genera for a model of families."""
        paths = [ranked_names(text) for text in lineages]
        if self.preprocessing.thinning and not self._has_species:
            # A table of species must be rarefied just as its sums by genus would be.
            paths = [[name for name in path if name[0] != "s"] or path for path in paths]
        elif self.finest_rank >= GENUS and not self.preprocessing.top_rank:
            return lineages
        return ["; ".join(self._cut(path)) for path in paths]

    def rarefy(self, profiles: Profiles) -> Profiles:
        """Rarefy the samples that are deeper than the training samples were."""
        thinning = self.preprocessing.thinning
        return thinning.apply(profiles) if thinning else profiles

    def place(self, lineages: list[str], encoding: Encoding) -> list[str]:
        """Give the lineages the training table's names and ancestors.

        The trees then find Firmicutes in a table that calls them Bacillota, and a family in a table
        that gives only its genera, or that puts them in another family.
        """
        if self.preprocessing.renames_taxa:
            lineages = rename_taxa(lineages, self.names, encoding)
        return ["; ".join(self._place(ranked_names(text))) for text in lineages]

    def foreign_share(self, placed: Profiles, finest: int) -> float:
        """Return the most abundance, at any rank down to ``finest``, under names that it lacked."""
        ranks = {RANK_OF[name[0]] for name in self.names}
        for text in set(placed.lineages).difference(self._new_ranks):
            new = {RANK_OF[name[0]] for name in set(ranked_names(text)) - self._known_names}
            self._new_ranks[text] = [rank in new for rank in range(len(RANKS))]
        is_new = np.reshape([self._new_ranks[text] for text in placed.lineages], (-1, len(RANKS)))
        shares = placed.abundances.mean(axis=0) @ is_new
        return max((shares[rank] for rank in ranks if 0 < rank <= finest), default=0.0)

    def _cut(self, path: list[str]) -> list[str]:
        if self.finest_rank < GENUS:
            path = [name for name in path if RANK_OF[name[0]] <= self.finest_rank] or path
        top_rank = self.preprocessing.top_rank
        if not top_rank or not path:
            return path
        # Lineages without their upper ranks were bare names, each of which counts as a genus.
        as_genus = f"g{path[-1][1:]}"
        if as_genus not in path and as_genus in self.familiarity.typical:
            return [as_genus]
        return [name for name in path if RANK_OF[name[0]] >= top_rank] or path[-1:]

    def _place(self, path: list[str]) -> list[str]:
        paths, path_to = self._tree
        for end in range(len(path), 0, -1):
            if tuple(path[:end]) in paths:
                break
            if above := path_to.get(path[end - 1]):
                return [*above, *path[end:]]
        return path

    @cached_property
    def _known_names(self) -> set[str]:
        return set(self.names)

    @cached_property
    def _new_ranks(self) -> dict[str, list[bool]]:
        """For each lineage met so far, the ranks at which its name is new. Files share them."""
        return {}

    @cached_property
    def _has_species(self) -> bool:
        return any(name[0] == "s" for name in self.names)

    @cached_property
    def _tree(self) -> tuple[set[tuple[str, ...]], dict[str, tuple[str, ...]]]:
        """Every path from the top, and by name the one that held the most abundant lineage."""
        paths = [
            tuple(path[:end])
            for path in map(ranked_names, self.lineages)
            for end in range(1, len(path) + 1)
        ]
        return set(paths), {path[-1]: path for path in reversed(paths)}


def describe_table(profiles: Profiles, preprocessing: Preprocessing, seed: int) -> TrainingTable:
    totals = pd.Series(profiles.abundances.sum(axis=0), profiles.lineages)
    lineages = totals[totals > 0].sort_values(ascending=False, kind="stable").index.tolist()
    names = sorted({name for text in lineages for name in ranked_names(text)})
    familiarity = learn_familiarity(profiles, seed)
    features = [f"genus:{taxon}" for taxon in familiarity.taxa]
    features += [f"species:{name}" for name in names if RANK_OF[name[0]] == SPECIES]
    table = feature_abundances(profiles, features).tocsc()
    common = np.flatnonzero(np.diff(table.indptr) >= (1 - _LOW_QUANTILE) * len(profiles))
    quantiles = np.quantile(table[:, common].toarray(), _LOW_QUANTILE, axis=0)
    low = {features[at]: float(value) for at, value in zip(common, quantiles, strict=True)}
    return TrainingTable(familiarity, names, lineages, low, preprocessing)


def without_host(profiles: Profiles) -> Profiles:
    """Leave out host and organelle reads, which reflect the laboratory's method."""
    kinds = host_kinds(profiles.lineages)
    if not any(kinds):
        return profiles
    kept = [at for at, kind in enumerate(kinds) if not kind]
    matrix, totals = profiles.abundances[:, kept], profiles.abundances.sum(axis=1)
    own = matrix.sum(axis=1) / np.maximum(totals, 1e-300)
    matrix.data /= np.maximum(own, 1e-300)[entry_rows(matrix)]
    return replace(
        profiles,
        abundances=matrix,
        lineages=[profiles.lineages[at] for at in kept],
        reads=np.rint(reads_of(profiles) * own),
    )


def relabel(profiles: Profiles, lineages: list[str]) -> Profiles:
    """Give each column a new lineage. Columns that get the same one are summed."""
    abundances, distinct = sum_columns(profiles.abundances, lineages)
    return replace(profiles, abundances=abundances, lineages=distinct)
