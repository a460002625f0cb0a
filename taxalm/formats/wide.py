"""Sheets of taxa by samples, in either orientation.

MGnify, MetaPhlAn, DADA2, ``biom convert`` and QIIME 2's exports all write these.
"""

import re
from collections.abc import Container, Sequence

import pandas as pd

from taxalm.errors import TaxalmError, examples
from taxalm.formats.content import sample_name
from taxalm.formats.cumulative import count_once
from taxalm.formats.lineages import (
    holds_numbers,
    is_lineage,
    join_columns,
    latinity,
    lineage_columns,
    mostly_lineages,
    name_taxa,
)
from taxalm.formats.metadata import SAMPLE_KEYS
from taxalm.formats.numbers import is_number
from taxalm.formats.sheet import MISSING, Sheet, key_of
from taxalm.formats.table import Table, read_cells
from taxalm.profiles.taxonomy import name_of

_TOTAL = re.compile(r"(grand|row|col|column)?(totals?|sums?)(reads|counts?|abundance)?")
_ANNOTATION = re.compile(
    r"(ncbi|clade)?tax(on|onomy)?id|additionalspecies|coverage|estimatednumberofreadsfromtheclade"
    r"|confidence|consensus|size|length|mean|average|prevalence|(z?otu|asv|feature)(id|number)?"
)
_ROW_NAME = re.compile(r"(row|taxon|seq)?(id|no|number|names?)?|index|x|unnamed0|tax(a|onomy)")
_FEATURE_ID = re.compile(r"(?i)(z?otu|asv|esv|denovo)[ _.-]?\d+|[0-9a-f]{32}|[acgtn]{30,}")
_ONE_SAMPLE = re.compile(r"(relative)?abundance|metaphlan\d?analysis|counts?|reads")


def read_wide(sheet: Sheet, known: Container[str]) -> Table:
    """``known`` holds the feature ids of the taxonomy file, if there is one."""
    names = sheet.header.cells
    if len(names) < 2:
        raise TaxalmError(
            f"{sheet.path} has one column. Give taxa and abundances in columns separated by tabs, "
            "commas or semicolons."
        )
    if (
        names[0]
        and (is_lineage(names[0]) or not name_of(names[0]))
        and all(map(is_number, names[1:]))
    ):
        if len(names) > 2:
            raise TaxalmError(
                f"{sheet.path} has no header. Add a first row that names the samples."
            )
        sheet.name_columns(["taxon", "abundance"])  # Kraken's MetaPhlAn-style report
    if _taxa_are_columns(sheet, known):
        table = _samples_as_rows(sheet, known)
    else:
        table = _samples_as_columns(sheet)
    if table.lineages is not None:
        if broken := [text for text in table.lineages if "\n" in text and "\t" in text]:
            raise TaxalmError(
                f"{sheet.path}: a quotation mark is left open in {examples(broken, 1)}. Remove it."
            )
        table.counts, note = count_once(table.counts, table.lineages)
        table.notes.append(note)
    return table


def _column(sheet: Sheet, at: int) -> list[str]:
    return [row[at].strip() for row in sheet.preview]


def _label_column(sheet: Sheet) -> int:
    """The first column, unless it is empty or only numbers the rows."""
    cells = _column(sheet, 0)
    if not _ROW_NAME.fullmatch(sheet.keys[0]) or holds_numbers(_column(sheet, 1)):
        return int(not any(cells) and not sheet.keys[0])
    counting = (list(map(str, range(start, start + len(cells)))) for start in (0, 1))
    return int(not any(cells) or (not sheet.keys[0] and cells in counting))


def _taxa_are_columns(sheet: Sheet, known: Container[str]) -> bool:
    label = _label_column(sheet)
    down = _column(sheet, label)
    across = [
        name
        for at, name in enumerate(sheet.header.cells)
        if at > label and holds_numbers(_column(sheet, at))
    ]
    scores = [sum(name in known for name in axis) / max(len(axis), 1) for axis in (across, down)]
    if max(scores) > 0 and scores[0] != scores[1]:
        return scores[0] > scores[1]
    if mostly_lineages(across) or any("__" in name and is_lineage(name) for name in across):
        return not mostly_lineages(down) or mostly_lineages(across)
    taxonomic, corner = lineage_columns(sheet), sheet.keys[label]
    if corner in SAMPLE_KEYS and [sheet.keys[at] for at in taxonomic] in (["class"], ["family"]):
        return taxonomic != [label]  # beside sample ids, these are labels and not ranks
    if taxonomic or (not max(scores) and all(map(_FEATURE_ID.fullmatch, down))):
        return False
    if max(scores) > 0 or latinity(across) == latinity(down) > 0:
        if corner in SAMPLE_KEYS or corner.startswith(("otu", "asv", "feature")):
            return corner in SAMPLE_KEYS
        raise TaxalmError(
            f"{sheet.path}: the rows ({examples(down)}) and the columns ({examples(across)}) could "
            "each be the taxa. Write 'Sample' or 'Feature' in the first cell, for what is below it."
        )
    return latinity(across) > latinity(down)


def _samples_as_columns(sheet: Sheet) -> Table:
    names, keys = sheet.header.cells, sheet.keys
    label, taxonomic = _label_column(sheet), lineage_columns(sheet)
    beside = [key for at, key in enumerate(keys) if at not in taxonomic]
    if len(keys) > 2 and set(beside) & set(SAMPLE_KEYS) and any(map(_ONE_SAMPLE.fullmatch, keys)):
        raise TaxalmError(
            f"{sheet.path} is a long table, with one row for each sample and taxon. Pivot it to "
            "one row a taxon and one column a sample."
        )
    # A table whose lineages come last may start with a sample instead of feature ids.
    unlabelled = taxonomic and holds_numbers(_column(sheet, 0)) and not _ROW_NAME.fullmatch(keys[0])
    samples = [
        at
        for at in range(0 if unlabelled else label + 1, len(names))
        if at not in taxonomic and _holds_abundances(sheet, at)
    ]
    if not samples:
        if not sheet.preview:
            raise TaxalmError(f"{sheet.path} has a header and no rows. Export the table again.")
        raise TaxalmError(
            f"{sheet.path} has no column of abundances among {examples(names, 4)}. Give the "
            "abundance table; a taxonomy goes with --taxonomy and a sample sheet with --metadata."
        )
    matrix, texts = read_cells(sheet, samples, [label, *taxonomic])
    features = texts[label]
    sheet.notes.append("Taxa are rows and samples are columns.")
    lineages = None
    if taxonomic:
        lineages = join_columns({names[at]: texts[at] for at in taxonomic})
        sheet.notes.append(f"Lineages come from {examples([names[at] for at in taxonomic], 8)}.")
    elif name_taxa(features):
        lineages = features
        sheet.notes.append("The rows' names are read as names of taxa.")
    _note_ignored(sheet, {label, *taxonomic, *samples})

    kept = _without_totals(sheet, features)
    ids = [names[at] for at in samples]
    if len(ids) == 1 and _ONE_SAMPLE.fullmatch(key_of(ids[0])):
        ids = [sample_name(sheet.path)]
        sheet.notes.append("The one sample is named after the file.")
    return Table(
        _format_of(sheet),
        matrix[kept].T.tocsr(),
        ids,
        [features[at] for at in kept],
        lineages and [lineages[at] for at in kept],
        sheet.notes,
    )


def _samples_as_rows(sheet: Sheet, known: Container[str]) -> Table:
    names = sheet.header.cells
    label = next((at for at, key in enumerate(sheet.keys) if key in SAMPLE_KEYS), None)
    label = _label_column(sheet) if label is None else label
    others = [at for at, name in enumerate(names) if at != label and name]
    others = [at for at in others if not _TOTAL.fullmatch(sheet.keys[at])]
    # QIIME 2's bar plots export the sample sheet beside the lineages.
    spelled_out = any(
        is_lineage(names[at]) and ("__" in names[at] or ";" in names[at]) for at in others
    )
    taxa = [
        at
        for at in others
        if names[at] in known
        or is_lineage(names[at])
        or (_holds_abundances(sheet, at) and not (spelled_out and name_of(names[at])))
    ]
    described = sorted(set(others) - set(taxa))
    matrix, texts = read_cells(sheet, taxa, [label, *described])
    features = [names[at] for at in taxa]
    sheet.notes.append(f"Samples are rows, named in column {label + 1}, and taxa are columns.")
    if described:
        sheet.notes.append(f"Kept as metadata: {examples([names[at] for at in described], 8)}.")
    _note_ignored(sheet, {label, *others})
    kept = _without_totals(sheet, texts[label])
    return Table(
        _format_of(sheet),
        matrix[kept],
        [texts[label][at] for at in kept],
        features,
        features if spelled_out or name_taxa(features) else None,
        sheet.notes,
        pd.DataFrame({names[at]: texts[at] for at in described}).iloc[kept] if described else None,
    )


def _holds_abundances(sheet: Sheet, at: int) -> bool:
    key = sheet.keys[at]
    if _ANNOTATION.fullmatch(key) or _TOTAL.fullmatch(key):
        return False
    cells = [cell for cell in _column(sheet, at) if cell.lower() not in MISSING]
    return holds_numbers(cells) if cells else bool(key and sheet.preview)


def _without_totals(sheet: Sheet, labels: Sequence[str]) -> list[int]:
    kept = [at for at, label in enumerate(labels) if not _TOTAL.fullmatch(key_of(label))]
    if len(kept) < len(labels):
        sheet.warn("A row of totals is left out.")
    return kept


def _note_ignored(sheet: Sheet, used: set[int]) -> None:
    ignored = [at for at, name in enumerate(sheet.header.cells) if name and at not in used]
    note = f"Ignored columns: {examples([sheet.header.cells[at] for at in ignored], 8)}."
    if any(not _ANNOTATION.fullmatch(sheet.keys[at]) for at in ignored):
        sheet.warn(note)
    elif ignored:
        sheet.notes.append(note)


def _format_of(sheet: Sheet) -> str:
    first = sheet.first_rows[0].cells
    if first[0].startswith("#mpa_") or "cladename" in sheet.keys or "Metaphlan" in first[-1]:
        return "MetaPhlAn"
    if first[0].startswith("# Constructed from biom"):
        return "biom convert"
    if any(row[0].startswith(("sk__", "Root;k__")) for row in sheet.preview):
        return "MGnify"
    return "Excel table" if sheet.is_workbook else "text table"
