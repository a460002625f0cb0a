"""Joining a sample sheet to a table, with the mismatches put on record."""

from pathlib import Path

from taxalm.formats.metadata import attach, read_metadata
from taxalm.profiles.table import SAMPLE, Profiles


def join_sheet(profiles: Profiles, path: Path, notes: list[str]) -> Profiles:
    sheet = read_metadata(path, profiles.ids)
    joined = attach(profiles, sheet, path)
    matched = sheet[SAMPLE].isin(profiles.ids).sum()
    if unused := len(sheet) - matched:
        notes.append(f"{unused:,} of {len(sheet):,} rows of {path.name} match no sample.")
    if undescribed := len(profiles) - matched:
        notes.append(f"{undescribed:,} of {len(profiles):,} samples have no row in {path.name}.")
    return joined
