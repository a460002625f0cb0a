"""Profiles as the DataFrames of the Python API: a row a sample and a column a lineage."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from taxalm.errors import TaxalmError, examples
from taxalm.formats import metadata
from taxalm.formats.counts import from_counts
from taxalm.formats.read import read_tables
from taxalm.formats.taxa import as_lineages, find_taxa
from taxalm.profiles.table import SAMPLE, Profiles

log = logging.getLogger(__name__)


def read(
    table: str | Path | Sequence[str | Path], taxonomy: str | Path | None = None
) -> pd.DataFrame:
    """Relative abundances from one table or several, in any format, indexed by sample id."""
    paths = [table] if isinstance(table, str | Path) else table
    reading = read_tables([Path(path) for path in paths], Path(taxonomy) if taxonomy else None)
    log.info("%s", "\n".join(reading.notes))
    return to_frame(reading.profiles)


def read_metadata(path: str | Path) -> pd.DataFrame:
    """A sample sheet as text, indexed by sample id."""
    return metadata.read_metadata(Path(path)).set_index(SAMPLE)


def to_frame(profiles: Profiles) -> pd.DataFrame:
    index = pd.Index(profiles.ids, name=SAMPLE)
    return pd.DataFrame(profiles.abundances.toarray(), index, profiles.lineages, copy=False)


def from_frame(frame: pd.DataFrame) -> Profiles:
    """From counts or proportions. Ids may repeat, as they do in a bootstrap sample."""
    if not isinstance(frame, pd.DataFrame) or not all(isinstance(name, str) for name in frame):
        raise TaxalmError(
            "X must be a DataFrame whose columns are named by lineage, as taxalm.read() gives. In "
            "a Pipeline, call set_output(transform='pandas')."
        )
    if words := frame.select_dtypes(exclude=["number", "bool"]).columns.tolist():
        raise TaxalmError(f"X has columns that are not abundances: {examples(words)}. Drop them.")
    names = frame.columns.tolist()
    if others := [name for name, taxon in zip(names, find_taxa(names), strict=True) if not taxon]:
        raise TaxalmError(
            f"X has columns that are not taxa: {examples(others, 8)}. Drop them. If one is a "
            "taxon, write its rank before it, as in 'g__Blautia'."
        )
    ids = frame.index.map(str)
    if not ids.is_unique:
        ids = [f"{name} (row {row})" for row, name in enumerate(ids)]
    return from_counts(frame.to_numpy(float), as_lineages(names), list(ids), "X")
