"""What a model remembers of its training table, so that it can read another table the same way."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from taxalm.predictors.features import feature_abundances
from taxalm.predictors.novelty import Familiarity, learn_familiarity
from taxalm.profiles.host import host_kinds
from taxalm.profiles.table import Profiles, entry_rows, sum_columns
from taxalm.profiles.taxonomy import RANKS, ranked_names
from taxalm.tokens.encoding import Encoding
from taxalm.tokens.matching import rename_taxa

DEPTH = {rank[0]: depth for depth, rank in enumerate(RANKS)}  # by the first letter of a token
GENUS, SPECIES = DEPTH["g"], DEPTH["s"]
_LOW_QUANTILE = 0.1
_WELL_NAMED = 0.25  # of the abundance, for a rank to be one that the model needs


@dataclass(frozen=True, eq=False)
class TrainingTable:
    """Models of earlier releases have no ``lineages`` and no ``low``, and some no ``names``.

    Attributes:
        names: the taxa of every rank that its samples held.
        lineages: the lineages that they held, the most abundant first.
        low: by feature of a genus or a species, its tenth percentile where that is not zero.
        top: the depth at which its lineages began. Earlier releases added no ancestors to them.
    """

    familiarity: Familiarity
    names: list[str] = field(default_factory=list)
    lineages: list[str] = field(default_factory=list)
    low: dict[str, float] | None = None
    top: int = 0

    @cached_property
    def depth(self) -> int:
        """The deepest rank, down to genus, that it named."""
        return max(DEPTH[taxon[0]] for taxon in self.familiarity.taxa)

    @cached_property
    def needed_depth(self) -> int:
        """The deepest rank, down to genus, that it named for much of its abundance."""
        typical = self.familiarity.typical
        by_depth = typical.groupby([DEPTH[taxon[0]] for taxon in typical.index]).sum()
        return int(by_depth[::-1].cumsum().ge(_WELL_NAMED).idxmax())

    def low_abundance(self, feature: str) -> float:
        """An abundance at the low end of those that its samples showed."""
        if self.low is not None:
            return self.low.get(feature, 0.0)
        # Earlier releases kept only the centres of clusters. A taxon that is abundant in each is
        # taken to be in every sample, at a quarter of the lowest centre's abundance.
        least = self._least_by_centre.get(feature.removeprefix("genus:"), 0.0)
        return least / 4 if least > 0.02 else 0.0

    def cut(self, profiles: Profiles) -> Profiles:
        """Without the ranks that it never had, such as the genera for a model of families."""
        if self.depth >= GENUS and not self.top:
            return profiles
        return relabel(profiles, ["; ".join(self._cut(ranked_names(x))) for x in profiles.lineages])

    def place(self, lineages: list[str], encoding: Encoding) -> list[str]:
        """The lineages under the training table's names and ancestors.

        The trees then find Firmicutes in a table that calls them Bacillota, and a family in a table
        that gives only its genera, or that puts them in another family.
        """
        renamed = rename_taxa(lineages, self.names, encoding)
        return ["; ".join(self._place(ranked_names(text))) for text in renamed]

    def foreign_share(self, placed: Profiles, deepest: int) -> float:
        """The most abundance, at any one rank down to ``deepest``, under names that it lacked."""
        known = set(self.names or self.familiarity.taxa)
        ranks = {DEPTH[name[0]] for name in known} if self.names else {GENUS}
        shares = np.zeros(len(RANKS))
        for text, share in zip(placed.lineages, placed.abundances.mean(axis=0), strict=True):
            shares[[DEPTH[name[0]] for name in ranked_names(text) if name not in known]] += share
        return max((shares[depth] for depth in ranks if 0 < depth <= deepest), default=0.0)

    def _cut(self, path: list[str]) -> list[str]:
        if self.depth < GENUS:
            path = [name for name in path if DEPTH[name[0]] <= self.depth] or path
        if not self.top or not path:
            return path
        # Earlier releases read any bare name, Firmicutes too, as a genus.
        if (genus := f"g{path[-1][1:]}") not in path and genus in self._least_by_centre:
            return [genus]
        return [name for name in path if DEPTH[name[0]] >= self.top] or path[-1:]

    def _place(self, path: list[str]) -> list[str]:
        paths, path_to = self._tree
        for end in range(len(path), 0, -1):
            if tuple(path[:end]) in paths:
                break
            if above := path_to.get(path[end - 1]):
                return [*above, *path[end:]]
        return path

    @cached_property
    def _tree(self) -> tuple[set[tuple[str, ...]], dict[str, tuple[str, ...]]]:
        """Every path from the top, and by name the one that held the most abundant lineage."""
        paths = [
            tuple(path[:end])
            for path in map(ranked_names, self.lineages)
            for end in range(1, len(path) + 1)
        ]
        return set(paths), {path[-1]: path for path in reversed(paths)}

    @cached_property
    def _least_by_centre(self) -> dict[str, float]:
        least = (self.familiarity.centres**2).min(axis=0)
        return dict(zip(self.familiarity.taxa, least.tolist(), strict=True))


def describe_table(profiles: Profiles, seed: int) -> TrainingTable:
    totals = pd.Series(profiles.abundances.sum(axis=0), profiles.lineages)
    lineages = totals[totals > 0].sort_values(ascending=False, kind="stable").index.tolist()
    names = sorted({name for text in lineages for name in ranked_names(text)})
    familiarity = learn_familiarity(profiles, seed)
    features = [f"genus:{taxon}" for taxon in familiarity.taxa]
    features += [f"species:{name}" for name in names if DEPTH[name[0]] == SPECIES]
    table = feature_abundances(profiles, features).tocsc()
    common = np.flatnonzero(np.diff(table.indptr) >= (1 - _LOW_QUANTILE) * len(profiles))
    quantiles = np.quantile(table[:, common].toarray(), _LOW_QUANTILE, axis=0)
    low = {features[at]: float(value) for at, value in zip(common, quantiles, strict=True)}
    return TrainingTable(familiarity, names, lineages, low)


def without_host(profiles: Profiles) -> Profiles:
    """Host and organelle reads tell of the laboratory's method, so a model leaves them out."""
    kinds = host_kinds(profiles.lineages)
    if not any(kinds):
        return profiles
    kept = [at for at, kind in enumerate(kinds) if not kind]
    matrix, totals = profiles.abundances[:, kept], profiles.abundances.sum(axis=1)
    matrix.data *= (totals / np.maximum(matrix.sum(axis=1), 1e-300))[entry_rows(matrix)]
    return replace(profiles, abundances=matrix, lineages=[profiles.lineages[at] for at in kept])


def relabel(profiles: Profiles, lineages: list[str]) -> Profiles:
    """With a new lineage for each column. Columns that get the same one are summed."""
    abundances, distinct = sum_columns(profiles.abundances, lineages)
    return replace(profiles, abundances=abundances, lineages=distinct)
