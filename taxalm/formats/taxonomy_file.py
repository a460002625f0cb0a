"""Files that give each OTU or ASV its lineage: QIIME 2, mothur, DADA2 or any sheet like them."""

from pathlib import Path

from taxalm.errors import TaxalmError, examples
from taxalm.formats.content import load
from taxalm.formats.lineages import column_titles, join_columns, lineage_columns
from taxalm.formats.phyloseq import read_r_taxonomy
from taxalm.formats.sheet import open_sheet
from taxalm.formats.taxa import is_lineage
from taxalm.profiles.taxonomy import name_of


def read_taxonomy(path: Path) -> dict[str, str]:
    """The lineage of each feature id, which is in the first column."""
    content = load(path)
    if content.kind == "r":
        return read_r_taxonomy(content)
    sheet = open_sheet(content)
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
    rows = [row.cells for row in sheet.body()]
    titles = column_titles(sheet)
    lineages = join_columns({titles[at]: [row[at].strip() for row in rows] for at in columns})
    lineage_of: dict[str, str] = {}
    for row, lineage in zip(rows, lineages, strict=True):
        if lineage_of.setdefault(row[0].strip(), lineage) != lineage:
            raise TaxalmError(f"{path} gives {row[0]!r} two different lineages. Keep one.")
    return lineage_of
