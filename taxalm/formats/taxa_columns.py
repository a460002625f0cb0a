"""Sheets with one row a sample, whose columns are taxa and perhaps metadata."""

from collections.abc import Container
from itertools import compress

import pandas as pd

from taxalm.errors import examples
from taxalm.formats.cells import Cells
from taxalm.formats.columns import SAMPLE_KEYS, TOTAL, holds_abundances, label_column, note_ignored
from taxalm.formats.cumulative import count_once
from taxalm.formats.sheet import Sheet, key_of
from taxalm.formats.table import Table
from taxalm.formats.taxa import FEATURE_ID, as_lineages, find_taxa, is_known, is_lineage


def read_taxa_columns(sheet: Sheet, known: Container[str], not_taxa: Container[str]) -> Table:
    names = sheet.header.cells
    label = next((at for at, key in enumerate(sheet.keys) if key in SAMPLE_KEYS), None)
    if label is None and not (
        names[0] in known or (is_known(names[0]) and holds_abundances(sheet, 0))
    ):
        label = label_column(sheet)
    others = [at for at, name in enumerate(names) if at != label and name]
    others = [at for at in others if names[at] in not_taxa or not TOTAL.fullmatch(sheet.keys[at])]
    numeric = [
        at
        for at in others
        if names[at] not in not_taxa
        and (names[at] in known or is_lineage(names[at]) or holds_abundances(sheet, at))
    ]
    numbered = sum(bool(FEATURE_ID.fullmatch(names[at])) for at in numeric)
    by_id = 2 * numbered > len(numeric) or any(names[at] in known for at in numeric)
    if by_id:
        taxa = [at for at in numeric if names[at] in known or _is_id(names[at])]
    else:
        found = find_taxa([names[at] for at in numeric])
        taxa = [at for at, is_taxon in zip(numeric, found, strict=True) if is_taxon]
    described = sorted(set(others) - set(taxa))
    cells = Cells(sheet, taxa, [label or 0, *described])
    if label is None:
        ids = [str(row + 1) for row in range(len(cells.lines))]
        sheet.warn("No column names the samples, so they are numbered from 1.")
    else:
        ids = cells.texts[label]
        sheet.notes.append(f"Samples are rows, named in column {label + 1}, and taxa are columns.")
    if described:
        note = f"Read as metadata, not as taxa: {examples([names[at] for at in described], 8)}."
        (sheet.warn if set(described) & set(numeric) else sheet.notes.append)(note)
    note_ignored(sheet, {label or 0, *others})

    kept = [not TOTAL.fullmatch(key_of(name)) for name in ids]
    if not all(kept):
        sheet.warn("A row of totals is left out.")
    texts = pd.DataFrame(cells.texts)[kept]
    features = [names[at] for at in taxa]
    table = Table(
        sheet.format,
        cells.numbers(kept),
        list(compress(ids, kept)),
        features,
        None if by_id else as_lineages(features),
        sheet.notes,
        texts[described].set_axis([names[at] for at in described], axis=1),
    )
    return count_once(table)


def _is_id(name: str) -> bool:
    """Whether a column that the taxonomy file lacks is a feature all the same."""
    return bool(FEATURE_ID.fullmatch(name)) or sum(map(str.isdecimal, name)) > 2 or name.isdecimal()
