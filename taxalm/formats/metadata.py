"""Sample sheets. Every column is text, so that ids such as ``001`` and coded categories survive."""

import logging
import re
from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from taxalm.errors import TaxalmError, examples
from taxalm.files import intact
from taxalm.formats.columns import SAMPLE_KEYS
from taxalm.formats.content import load, parquet_schema
from taxalm.formats.counts import check_ids
from taxalm.formats.numbers import is_number, parse_numbers
from taxalm.formats.sheet import MISSING, Sheet, key_of, open_sheet
from taxalm.formats.writing import unescape
from taxalm.profiles.parquet import ABUNDANCES, TAXA
from taxalm.profiles.table import SAMPLE, UNCLASSIFIED, Profiles

log = logging.getLogger(__name__)

_INSDC_MISSING = r"not[ _](?:applicable|collected|provided)|restricted[ _]access|missing(?::.*)?"
_UNKNOWN = (
    r"unk(?:nown)?|undetermined|unspecified|no[ _]data|n\.a\.?|n\.?[dk]\.?|n/d|\?+|[-–—]+|\."
    r"|not[ _](?:available|determined|known|measured|recorded|reported)|#(?:value!|ref!|div/0!)"
)
# Beside these, ND is a state of the USA or a normal diet.
_STATES = frozenset("AK AZ CA CO FL GA IA IL KS MN MT NC NE NJ NY OH SD TX UT WA WI WY".split())  # noqa: SIM905
_DIETS = frozenset({"HFD", "HF", "HSD", "HFHS", "LFD", "WD", "KD"})


def read_metadata(path: Path, ids: Sequence[str] | None = None) -> pd.DataFrame:
    """A TSV, CSV, Excel, QIIME 2 or Parquet sheet, with the ids first, in ``Sample``.

    The ids are in the column named like ``Sample ID``, else the first. If ``ids`` is given and
    none is there, they are in the column that holds most of them.
    """
    frame = _read_frame(Path(path), ids)
    id_column = _id_column(frame, ids)
    log.debug("%s: sample ids come from the column %r.", path, id_column)
    names = frame[id_column].tolist()
    check_ids(names, path)
    described = tidy(frame.drop(columns=id_column), path, taken=[SAMPLE])
    return pd.concat([frame[id_column].rename(SAMPLE), described], axis=1)


def attach(profiles: Profiles, metadata: pd.DataFrame, source: str | Path) -> Profiles:
    """Give each sample its row of ``metadata``; samples without one stay, with missing values."""
    listed = metadata[SAMPLE].tolist()
    check_ids(listed, source)
    rows = pd.Index(listed).get_indexer(profiles.ids)
    if (rows < 0).all():
        raise TaxalmError(
            f"No sample id of the table ({examples(profiles.ids)}) is in {source} "
            f"({examples(listed)}). {_mismatch(profiles.ids, listed)}"
        )
    if (rows < 0).any():
        names = [name for name, row in zip(profiles.ids, rows, strict=True) if row < 0]
        log.warning(
            "%d of %d samples have no row in %s: %s.",
            len(names),
            len(rows),
            source,
            examples(names),
        )
    if unused := metadata[SAMPLE][~metadata[SAMPLE].isin(profiles.ids)].tolist():
        log.warning(
            "%d of %d rows of %s match no sample: %s.",
            len(unused),
            len(listed),
            source,
            examples(unused),
        )
    computed = [name for name in (SAMPLE, UNCLASSIFIED) if name in profiles.metadata]
    added = metadata.drop(columns=computed, errors="ignore").reset_index(drop=True).reindex(rows)
    if replaced := [name for name in added if name in profiles.metadata]:
        log.warning("Columns of %s replace the table's own: %s.", source, examples(replaced))
    kept = profiles.metadata.drop(columns=replaced)
    return profiles.with_metadata(pd.concat([kept, added.reset_index(drop=True)], axis=1))


def as_numbers(column: pd.Series, source: str | Path) -> pd.Series:
    """The column as floats; missing values stay missing."""
    text = as_text(column)
    present = text.notna().to_numpy()
    values = np.full(len(column), np.nan)
    values[present] = parse_numbers(text[present], lambda _: f"{source}, column {column.name!r}")
    return pd.Series(values, index=column.index, name=column.name)


def as_text(column: pd.Series) -> pd.Series:
    """Values as they would be typed: 3 and not 3.0."""
    text = column.astype(object).map(str, na_action="ignore").astype("str")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text.str.strip()


def tidy(frame: pd.DataFrame, source: str | Path, taken: Container[str]) -> pd.DataFrame:
    """Text columns with missing values masked. A name in ``taken`` gets the suffix ``.1``."""
    columns = {}
    masked: dict[str, int] = {}
    unknown: dict[str, pd.Series] = {}
    for name, column in frame.items():
        text = as_text(column)
        lower = text.str.lower()
        missing = lower.isin(MISSING) | lower.str.fullmatch(_INSDC_MISSING)
        if worded := int((missing & (text != "")).sum()):
            masked[str(name)] = worded
        doubtful = _means_unknown(text.mask(missing))
        if doubtful.any():
            unknown[str(name)] = text[doubtful]
        columns[f"{name}.1" if name in taken else str(name)] = text.mask(missing | doubtful)
    if unknown:
        cells = pd.concat(unknown.values())
        log.warning(
            "%s: %d cells that say %s count as missing, in %s. Reword one that is a value.",
            source,
            len(cells),
            examples(cells.unique().tolist(), 6),
            examples(list(unknown), 6),
        )
    if masked:
        log.info(
            "%s: %d cells such as 'NA' or 'not provided' count as missing, in %s.",
            source,
            sum(masked.values()),
            examples(list(masked)),
        )
    return pd.DataFrame(columns, index=frame.index)


def _means_unknown(text: pd.Series) -> pd.Series:
    """Cells such as ``unknown``, ``?``, ``-`` and ``ND``, unless the column shows them a value."""
    doubtful = text.str.lower().str.fullmatch(_UNKNOWN)
    if not doubtful.any():
        return doubtful
    others = set(text[~doubtful].dropna())
    # With a single other word, as in ND and T2D, the column would have nothing left to tell.
    pair = len(others) == 1 and not any(map(is_number, others))
    if pair or any(value.endswith("+") and not value[-2:-1].isdecimal() for value in others):
        doubtful &= ~text.str.fullmatch("[-–—]+")
    if pair or len(others & _STATES) > 1 or others & _DIETS:
        doubtful &= text != "ND"
    return doubtful


def _lists_samples(sheet: Sheet, ids: Sequence[str] | None) -> bool:
    named = any(key in SAMPLE_KEYS for key in sheet.keys)
    return named or not set(ids or ()).isdisjoint(sheet.column(0))


def _read_frame(path: Path, ids: Sequence[str] | None) -> pd.DataFrame:
    content = load(path)
    if content.kind == "parquet":
        names = [name for name in parquet_schema(path).names if name not in (TAXA, ABUNDANCES)]
        with intact(path, pa.ArrowException, OSError):
            frame = pd.read_parquet(path, columns=names)
        frame = frame.reset_index(drop=isinstance(frame.index, pd.RangeIndex)).apply(as_text)
    else:
        sheet = open_sheet(content, lambda page: _lists_samples(page, ids))
        restore = str if sheet.is_workbook else unescape
        rows = [[restore(cell.strip()) for cell in row.cells] for row in sheet.body()]
        names = [restore(name) for name in sheet.header.cells]
        check_ids([name for name in names if name], path, "column")
        labels = [name or f"Column {at + 1}" for at, name in enumerate(names)]
        frame = pd.DataFrame(rows, columns=labels, dtype="str")
        frame = frame.iloc[
            :, [at for at, name in enumerate(names) if name or frame.iloc[:, at].any()]
        ]
    if frame.empty:
        raise TaxalmError(f"{path} lists no sample. Give a header and one row a sample.")
    return frame


def _id_column(frame: pd.DataFrame, ids: Sequence[str] | None) -> str:
    named = [name for name in frame if key_of(name) in SAMPLE_KEYS and frame[name].is_unique]
    first = frame.columns[0]
    usual = [first] if key_of(first) in (*SAMPLE_KEYS, "id") else [*named, first]
    if not ids:
        return usual[0]
    wanted = pd.Index(ids)
    matches = {name: frame[name][frame[name].isin(wanted)].nunique() for name in frame}
    # A column of small numbers can match numeric ids by chance, but it repeats its values.
    candidates = [*usual, *(name for name in frame if frame[name].is_unique)]
    return usual[0] if matches[usual[0]] else max(candidates, key=matches.__getitem__)


def _mismatch(ids: Sequence[str], listed: Sequence[str]) -> str:
    def loose(name: str) -> str:
        return re.sub(r"^x?0*(?=\d)", "", key_of(name))

    spelled = {loose(name): name for name in listed}
    if near := next((name for name in ids if loose(name) in spelled), None):
        return (
            f"{near!r} and {spelled[loose(near)]!r} differ only in case, punctuation or leading "
            "zeros, which spreadsheets and R change. Spell the ids alike in both files."
        )
    return "Put the table's sample ids in the first column."
