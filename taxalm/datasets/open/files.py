"""A study's fetched files, and the steps that the readers of its collections share."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from taxalm.files import intact
from taxalm.formats.read import read_table
from taxalm.profiles.table import SAMPLE, UNCLASSIFIED, Profiles

Paths = Mapping[str, Path]  # a study's files by role


def read_profiles_of(paths: Paths) -> Profiles:
    return read_table(paths["table"], paths.get("taxonomy")).profiles


def read_sheet_of(paths: Paths, profiles: Profiles, key: str) -> pd.DataFrame:
    """The rows of a study's tab-separated sheet, in the order of its samples."""
    sheet = pd.read_csv(paths["metadata"], sep="\t", dtype="str")
    return rows_of(sheet, key, profiles.ids)


def rows_of(sheet: pd.DataFrame, key: str, ids: Any) -> pd.DataFrame:
    return sheet.set_index(key, drop=False).reindex(ids).reset_index(drop=True)


def read_r(path: Path) -> Any:
    """The object of an ``.rds`` file, or the objects of an ``.rda`` file by name."""
    import rdata

    # rdata warns of every S4 class that it has no constructor for.
    with intact(path, Exception), warnings.catch_warnings(action="ignore"):
        return rdata.read_rds(path, default_encoding="utf-8")


def read_r_object(path: Path) -> Any:
    """The one object of an ``.rda`` file."""
    (found,) = read_r(path).values()
    return found


def described(profiles: Profiles, columns: Mapping[str, Any]) -> Profiles:
    """The samples with these columns in place of the source's own."""
    return profiles.with_metadata(profiles.metadata[[SAMPLE, UNCLASSIFIED]].assign(**columns))


def join_ranks(names: pd.DataFrame) -> list[str]:
    """A lineage from each row of names, whose columns run from kingdom to species."""
    return [
        "; ".join(f"{prefix}__{name}" for prefix, name in zip("kpcofgs", row, strict=False) if name)
        for row in names.astype("str").fillna("").to_numpy()
    ]
