"""What a user asks of their table: the columns to predict, and how samples depend on each other."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Self

import numpy as np
import pandas as pd

from taxalm.errors import TaxalmError, examples
from taxalm.evaluation.task import Kind
from taxalm.formats.metadata import as_numbers, as_text
from taxalm.profiles.groups import merge_groups, twins
from taxalm.profiles.table import SAMPLE, Profiles

MOST_CODES = 10  # a column of up to this many whole numbers is read as classes
MOST_LEVELS = 300  # of a target or a covariate
FEWEST_SAMPLES = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Question:
    """Every column has one row a sample. Classes and covariate levels are text."""

    kind: Kind
    labels: pd.DataFrame
    groups: pd.Series
    covariate: pd.Series | None = None

    def about(self, target: str) -> Self:
        return replace(self, labels=self.labels[[target]])

    def take(self, rows: np.ndarray) -> Self:
        def pick(values: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
            return values.iloc[rows].reset_index(drop=True)

        covariate = None if self.covariate is None else pick(self.covariate)
        return replace(
            self, labels=pick(self.labels), groups=pick(self.groups), covariate=covariate
        )


def column_of(profiles: Profiles, name: str, source: str) -> pd.Series:
    """A metadata column as text."""
    if name not in profiles.metadata:
        names = profiles.metadata.columns.tolist()
        near = get_close_matches(name, names, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Choose among {examples(names, 12)}."
        raise TaxalmError(f"{source} has no column {name!r}. {hint}")
    return as_text(profiles.metadata[name])


def ask(
    profiles: Profiles,
    targets: Sequence[str],
    source: str,
    kind: Kind | None = None,
    group: str | None = None,
    covariate: str | None = None,
) -> Question:
    """Check the named metadata columns. ``source`` is what errors call the metadata."""
    if covariate in targets:
        raise TaxalmError(f"{covariate!r} is both a target and the covariate. Make it one of them.")
    columns = [column_of(profiles, name, source) for name in dict.fromkeys(targets)]
    for column in columns:
        if column.count() < FEWEST_SAMPLES or column.nunique() < 2:
            raise TaxalmError(
                f"{source}: {column.name!r} has {column.nunique()} distinct values in "
                f"{column.count()} samples. A target needs two values and {FEWEST_SAMPLES} samples."
            )
    kind = kind or _guess_kind(columns, source)
    if kind == "regression":
        columns = [as_numbers(column, source) for column in columns]
    else:
        for column in columns:
            check_categories(column, source, "Use --task regression, or merge its values.")
    labels = pd.concat(columns, axis=1)

    levels = None
    if covariate:
        levels = column_of(profiles, covariate, source)
        remedy = "A covariate is a category: bin it, or leave it out."
        if levels.nunique() > MOST_CODES and levels.str.fullmatch(r"[-+]?\d*[.,]\d+").mean() > 0.5:
            found = examples(levels.dropna().unique().tolist())
            raise TaxalmError(f"{source}: {covariate!r} holds measurements ({found}). {remedy}")
        check_categories(levels, source, remedy)
    labelled = labels.notna().any(axis=1)
    return Question(kind, labels, independent_groups(profiles, group, source, labelled), levels)


def independent_groups(
    profiles: Profiles, group: str | None, source: str, needed: pd.Series | bool = True
) -> pd.Series:
    """The column's groups, or single samples, merged wherever they hold the same community."""
    groups = column_of(profiles, group or SAMPLE, source)
    if (blank := groups.isna() & needed).any():
        raise TaxalmError(
            f"{source}: {group!r} is blank for {examples(profiles.take(blank).ids)}, so they "
            "cannot be kept with their group. Fill it in."
        )
    # Samples of one taxon, or none, are alike without being copies.
    simple = np.diff(profiles.abundances.indptr) < 2
    communities = twins(profiles).mask(simple, -1 - np.arange(len(profiles)))
    groups = groups.fillna("\0" + profiles.metadata[SAMPLE])
    merged = merge_groups(groups, communities)
    if joined := groups.nunique() - merged.nunique():
        log.info("%d samples or groups repeat another's abundances, and are kept with it.", joined)
    return merged


def given_folds(profiles: Profiles, name: str, group: str | None, source: str) -> pd.Series:
    """The user's own folds, which must not divide their groups."""
    folds = column_of(profiles, name, source)
    if group:
        spread = folds.groupby(column_of(profiles, group, source)).nunique()
        if divided := spread.index[spread > 1].tolist():
            raise TaxalmError(
                f"{source}: {name!r} puts the {group} {examples(divided)} in several folds, so a "
                "model would be tested on what it has seen. Mend the folds, or leave them out."
            )
    return folds


def _guess_kind(columns: list[pd.Series], source: str) -> Kind:
    kinds: dict[str, Kind] = {}
    for column in columns:
        values = pd.Series(column.dropna().unique())
        numeric = values.str.fullmatch(r"[-+−]?[\d.,]*\d[.,]?([eE][-+]?\d+)?")
        codes = len(values) <= MOST_CODES and values.str.fullmatch(r"[-+]?\d+(\.0)?").all()
        # A few words among many numbers ("<LOD") are refused by name as a regression target.
        measured = numeric.all() or numeric.sum() > max(MOST_CODES, len(values) / 2)
        regress = measured and not codes and len(values) > 2
        kinds[str(column.name)] = "regression" if regress else "classification"
        if numeric.all():
            what = "a quantity" if regress else f"{len(values)} classes"
            log.info("%r holds numbers and is read as %s; --task changes that.", column.name, what)
    if len(set(kinds.values())) > 1:
        found = ", ".join(f"{name!r} ({kind})" for name, kind in kinds.items())
        raise TaxalmError(f"{source}: the targets differ in kind: {found}. Fit them apart.")
    return next(iter(kinds.values()))


def check_categories(column: pd.Series, source: str, remedy: str) -> None:
    values = column.dropna().unique().tolist()
    if len(values) > min(MOST_LEVELS, column.count() / 2):
        raise TaxalmError(
            f"{source}: {column.name!r} has {len(values):,} values in {column.count():,} samples "
            f"({examples(values)}), too many for categories. {remedy}"
        )
    spellings: dict[str, str] = {}
    for value in values:
        other = spellings.setdefault(value.casefold(), value)
        if other != value and len(value) > 2:  # Aa and AA may be genotypes
            raise TaxalmError(
                f"{source}: {column.name!r} holds both {other!r} and {value!r}. Spell them alike, "
                "or rename one if they are different."
            )
