"""The corpus as the reference sees it: its case-control cohorts, its weights and its folds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from taxalm.datasets.open.sites import GUT_TISSUE, STOOL
from taxalm.errors import TaxalmError
from taxalm.profiles.parquet import read_profiles
from taxalm.profiles.table import (
    AGE,
    BIOME,
    COLLECTION,
    CONDITION,
    HABITAT,
    PEOPLE,
    STUDY,
    Profiles,
)
from taxalm.profiles.weights import individuals, study_weights, subject_weights
from taxalm.reference.cohorts import CASE, COHORT, WEIGHT
from taxalm.reference.taxa import MIN_PROKARYOTIC, Communities, prokaryotic_shares

GUT = "human gut"

MIN_SUBJECTS = 10  # of cases and of controls, for a study to be a cohort
MIN_STUDIES = 3  # with different people, for a condition or a habitat to be scored
CHILD_YEARS = 6
_MIN_TAXA = 3
_FULL_STUDY = 30  # subjects; a smaller study is drawn less often


@dataclass(frozen=True, eq=False)
class Studies:
    """Samples of many studies, with the corpus's metadata on a range index."""

    communities: Communities
    metadata: pd.DataFrame

    @classmethod
    def of(cls, corpus: Profiles) -> Self:
        """The samples that are mostly bacteria and archaea, of three taxa or more."""
        rows = corpus.metadata.astype({AGE: float})
        communities = Communities.of(corpus)
        rich = np.diff(communities.shares.indptr) >= _MIN_TAXA
        return cls(communities, rows).take(rich & (prokaryotic_shares(corpus) >= MIN_PROKARYOTIC))

    def take(self, mask: np.ndarray | pd.Series) -> Self:
        rows = np.flatnonzero(mask)
        return type(self)(
            self.communities.take(rows), self.metadata.iloc[rows].reset_index(drop=True)
        )

    def samples(self, rows: pd.DataFrame) -> Communities:
        """The communities of some rows of the metadata."""
        return self.communities.take(rows.index.to_numpy())

    def cohorts(self, condition: str) -> pd.DataFrame:
        """The cases and controls of each study that has enough of both, indexed by sample.

        A study's stools and its biopsies are two cohorts. Within a cohort the two classes weigh
        the same, and so do the subjects of a class. A cohort weighs the square root of its smaller
        class, and less if other cohorts have the same people.
        """
        rows = self.metadata
        # In these studies of tumours, a control can be healthy tissue of a patient.
        tissue = (rows[BIOME] == GUT_TISSUE) & (rows[COLLECTION] != "sze_crc")
        rows = rows[
            ((rows[BIOME] == STOOL) | tissue) & rows[CONDITION].isin([condition, "control"])
        ]
        cohort = rows[STUDY].mask(rows[BIOME] == GUT_TISSUE, rows[STUDY] + " biopsies")
        rows = rows.assign(**{COHORT: cohort, CASE: rows[CONDITION] == condition})
        subjects = (
            individuals(rows).groupby([rows[COHORT], rows[CASE]]).nunique().unstack(fill_value=0)
        )
        smaller = cohort.map(subjects.reindex(columns=[False, True], fill_value=0).min(axis=1))
        rows = rows[smaller >= MIN_SUBJECTS]
        repeats = rows.groupby(PEOPLE)[COHORT].transform("nunique")
        weights = subject_weights(rows, [COHORT, CASE]) * np.sqrt(smaller[rows.index] / repeats)
        return rows[[PEOPLE, STUDY, COHORT, CASE]].assign(**{WEIGHT: weights})

    def conditions(self) -> list[str]:
        """Those with cohorts from three or more sets of people."""
        names = sorted(set(self.metadata[CONDITION].dropna()) - {"control"})
        return [name for name in names if self.cohorts(name)[PEOPLE].nunique() >= MIN_STUDIES]

    def habitats(self) -> pd.DataFrame:
        """The samples of known habitat. Each habitat weighs one, spread evenly over its studies."""
        return _by_habitat(self.metadata.dropna(subset=HABITAT))

    def children(self) -> pd.DataFrame:
        """Gut samples of known age under six, from studies with ten such subjects."""
        rows = self.metadata
        rows = rows[(rows[HABITAT] == GUT) & (rows[AGE] < CHILD_YEARS)]
        rows = rows[individuals(rows).groupby(rows[PEOPLE]).transform("nunique") >= MIN_SUBJECTS]
        return _by_habitat(rows)

    def everything(self) -> pd.DataFrame:
        """All samples, with those of unknown habitat weighed as one more habitat."""
        return _by_habitat(self.metadata.fillna({HABITAT: ""}))

    def folds(self, count: int, seed: int) -> np.ndarray:
        """A fold for each sample. People stay whole, and each label's studies spread evenly."""
        habitats = self.habitats()
        habitats = habitats[habitats.groupby([PEOPLE, HABITAT])[WEIGHT].transform("size") >= 5]
        labels = {name: rows[PEOPLE] for name, rows in habitats.groupby(HABITAT)}
        labels |= {name: self.cohorts(name)[PEOPLE] for name in self.conditions()}
        labels[AGE] = self.children()[PEOPLE]
        people = np.random.default_rng(seed).permutation(sorted(set(self.metadata[PEOPLE])))
        has = np.column_stack([pd.Index(people).isin(column) for column in labels.values()])
        rarity = has / has.sum(axis=0).clip(1)
        filled = np.zeros((count, len(labels)))
        fold_of = {}
        for turn, at in enumerate(np.argsort(-rarity.sum(axis=1), kind="stable")):
            order = np.roll(np.arange(count), turn)  # ties go round
            fold_of[people[at]] = fold = order[(filled @ rarity[at])[order].argmin()]
            filled[fold] += rarity[at]
        return self.metadata[PEOPLE].map(fold_of).to_numpy()


def read_studies(path: Path, left_out: list[str]) -> Studies:
    """The corpus of ``data=open`` without the collections that are left out."""
    corpus = read_profiles(path)
    if corpus.metadata[CONDITION].isna().all():
        raise TaxalmError(f"{path} states no sample's condition. Run with data=open.")
    return Studies.of(corpus.take(~corpus.metadata[COLLECTION].isin(left_out)))


def _by_habitat(rows: pd.DataFrame) -> pd.DataFrame:
    weights = study_weights(rows, [HABITAT], _FULL_STUDY)
    return rows.assign(**{WEIGHT: weights / weights.groupby(rows[HABITAT]).transform("sum")})
