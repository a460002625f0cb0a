"""Files that give each OTU or ASV its lineage: QIIME 2, mothur, DADA2, SINTAX and the like."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from taxalm.errors import TaxalmError, examples
from taxalm.formats.cells import Cells
from taxalm.formats.columns import label_column
from taxalm.formats.content import load
from taxalm.formats.lineages import column_titles, join_columns, lineage_columns
from taxalm.formats.sheet import Sheet, open_sheet
from taxalm.formats.taxa import is_lineage
from taxalm.profiles.taxonomy import name_of

_SINTAX = re.compile(r"[dk]:[^,]+\([\d.]+\)(,|$)")


def read_taxonomy(path: Path) -> dict[str, str]:
    """The lineage of each feature id, which is in the first column."""
    content = load(path)
    if content.kind == "r":
        from taxalm.formats.r_tables import read_r_taxonomy  # slow to import

        return read_r_taxonomy(content)
    sheet = open_sheet(content, lambda page: bool(lineage_columns(page)))
    if any(_SINTAX.match(cell) for row in sheet.first_rows for cell in row.cells[1:2]):
        return _by_id(path, _read_sintax(sheet))
    names = sheet.header.cells
    second = names[1].strip() if len(names) > 1 else ""
    if second and (is_lineage(second) or name_of(second) is None):  # the latter: Unassigned
        # QIIME 1 and the reference databases write no header.
        names = ["id", "taxonomy", *[""] * (len(names) - 2)]
        sheet.name_columns(names, sheet.header.line)
    columns = lineage_columns(sheet)
    if not columns:
        raise TaxalmError(
            f"{path} has no lineages in its columns {examples(names, 4)}. Give feature ids first, "
            "then a column 'Taxon' or one column a rank."
        )
    label = label_column(sheet) if len(names) > 1 and 1 not in columns else 0
    texts, titles = Cells(sheet, [], [label, *columns]).texts, column_titles(sheet)
    lineages = join_columns({titles[at]: texts[at] for at in columns})
    return _by_id(path, zip(texts[label], lineages, strict=True))


def _read_sintax(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """The columns are the id, the best guess, the strand and the part above the cut-off, if set."""
    rows = [row.cells for row in sheet.rows()]
    column = 3 if any(len(cells) > 3 for cells in rows) else 1
    for cells in rows:
        yield re.sub(r";size=\d+;?$", "", cells[0].strip()), "".join(cells[column : column + 1])


def _by_id(path: Path, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    lineage_of: dict[str, str] = {}
    for feature, lineage in pairs:
        if lineage_of.setdefault(feature, lineage) != lineage:
            raise TaxalmError(f"{path} gives {feature!r} two different lineages. Keep one.")
    return lineage_of
