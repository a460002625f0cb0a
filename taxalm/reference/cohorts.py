"""The cases and controls behind a signature, small enough to be packaged.

With them a signature can be fitted again without a study, and that study's samples recognised.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from taxalm.profiles.table import PEOPLE, STUDY
from taxalm.reference.taxa import Communities

COHORT, CASE, WEIGHT = "Cohort", "Case", "Weight"
COLUMNS = [PEOPLE, STUDY, COHORT, CASE, WEIGHT]
_STEPS = 50  # a log level is stored as a whole number of fiftieths
_COMPARED = 300  # samples of a table that are looked for
# A sample is known by its distance to the nearest public one, as a share of that to the sixth
# nearest. One exact copy gives a study away, and so do a few that another pipeline has altered.
_STRANGER, _EXACT, _ALIKE, _FEWEST_ALIKE = 5, 0.3, 0.65, 4


@dataclass(frozen=True, eq=False)
class Cohorts:
    """A row a sample, on a range index: ``COLUMNS``, then one column of bytes for each taxon."""

    rows: pd.DataFrame

    @classmethod
    def of(cls, rows: pd.DataFrame, communities: Communities) -> Self:
        """``rows`` is indexed by position in ``communities``."""
        chosen = communities.take(rows.index.to_numpy())
        taxa = chosen.common_taxa(rows[PEOPLE], prevalence=0.02, least=2)
        levels = pd.DataFrame((chosen.levels(taxa) * _STEPS).round().astype(np.uint8), columns=taxa)
        return cls(pd.concat([rows[COLUMNS].reset_index(drop=True), levels], axis=1))

    def levels(self) -> pd.DataFrame:
        """(samples, taxa) log levels."""
        steps = self.rows.drop(columns=COLUMNS)
        return pd.DataFrame(steps.to_numpy(np.float32) / _STEPS, columns=steps.columns)

    def without(self, people: Sequence[str]) -> Self:
        return type(self)(self.rows[~self.rows[PEOPLE].isin(people)].reset_index(drop=True))

    def recognise(self, communities: Communities) -> list[str]:
        """The studies that hold some of these samples, as this or a similar pipeline saw them."""
        known = self.levels()
        chosen = np.unique(np.linspace(0, len(communities) - 1, _COMPARED).astype(int))
        queries, stored = communities.take(chosen).levels(known.columns), known.to_numpy()
        queries = queries[np.count_nonzero(queries, axis=1) >= 30]  # simple samples are all alike
        squares = (queries**2).sum(1)[:, None] + (stored**2).sum(1) - 2 * queries @ stored.T
        strangers = np.partition(squares, _STRANGER, axis=1)[:, _STRANGER]
        nearest, least = squares.argmin(axis=1), squares.min(axis=1)
        studies = self.rows[STUDY]
        exact = studies.iloc[nearest[least < _EXACT**2 * strangers]]
        # One odd public sample can be the nearest to many, so only distinct ones count.
        alike = studies.iloc[np.unique(nearest[least < _ALIKE**2 * strangers])].value_counts()
        return sorted({*exact, *alike.index[alike >= _FEWEST_ALIKE]})
