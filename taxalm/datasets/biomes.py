"""Tasks 1 and 2: the biomes of the corpus's held-out samples."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from taxalm.datasets.build import Builders, Draft
from taxalm.profiles.parquet import read_profiles
from taxalm.profiles.partition import Unit, corpus_groups
from taxalm.profiles.table import BIOME

LEVELS = [f"Biome {level}" for level in range(1, 6)]
DIGESTIVE = "Digestive system"


def biome_levels(lineages: pd.Series) -> pd.DataFrame:
    """The five levels below ``root``, missing where a lineage ends earlier."""
    names = lineages.astype("str").str.replace(r"^root(:|$)", "", regex=True).str.split(":")
    levels = pd.DataFrame(
        {level: names.astype(object).str.get(n) for n, level in enumerate(LEVELS)}
    )
    return levels.astype("str").apply(lambda level: level.str.strip()).replace("", None)


def biome_tasks(benchmark: Path, everywhere: str, gut: str, unit: Unit) -> Builders:
    """The two tasks, under the names that a data profile gives them."""
    draft = partial(_biome, benchmark, unit)
    return {everywhere: draft, gut: lambda: within_gut(draft())}


def _biome(benchmark: Path, unit: Unit) -> Draft:
    profiles = read_profiles(benchmark)
    metadata = profiles.metadata
    return Draft(profiles, biome_levels(metadata[BIOME]), corpus_groups(metadata, unit))


def within_gut(draft: Draft) -> Draft:
    """Narrow a task on all five levels to the last two, in the digestive system."""
    gut = draft.labels[LEVELS[2]] == DIGESTIVE
    note = (
        f"{(~gut).sum():,} of {len(gut):,} rows are not from a digestive system and are left out."
    )
    return replace(
        draft,
        labels=draft.labels.loc[gut, LEVELS[3:]],
        groups=draft.groups[gut],
        splits=None if draft.splits is None else draft.splits[gut],
        notes=[*draft.notes, note],
    )
