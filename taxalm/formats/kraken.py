"""Kraken and Bracken.

A report has no header and one line a clade: percentage, reads in the clade, reads assigned to it
directly, optionally two minimizer counts, rank code, taxid, and the name indented by depth.
Bracken's own table lists the names of one rank, without lineages.
"""

import re

import numpy as np
from scipy import sparse

from taxalm.errors import TaxalmError
from taxalm.formats.cells import Cells
from taxalm.formats.content import sample_name
from taxalm.formats.lineages import ranked
from taxalm.formats.numbers import is_number
from taxalm.formats.sheet import Sheet
from taxalm.formats.table import Table
from taxalm.profiles.taxonomy import is_kingdom

_RANK_CODE = re.compile(r"[URDKPCOFGS]\d*|-")


def is_report(sheet: Sheet) -> bool:
    return _is_clade(sheet.first_rows[0].cells)


def read_report(sheet: Sheet) -> Table:
    above: list[tuple[int, str]] = []  # the indentation and lineage of each ancestor
    lineages, reads, announced = [], [], 0
    for line, cells in sheet.rows():
        if not _is_clade(cells):
            raise TaxalmError(
                f"{sheet.path}: line {line} is not a whole line of a Kraken report. If the file is "
                "cut off, copy it again; else remove the line."
            )
        code, name = cells[-3].strip(), cells[-1]
        indent = len(name) - len(name.lstrip())
        while above and above[-1][0] >= indent:
            above.pop()
        if not above:
            announced += int(cells[1])
        # NCBI's domains have had the code of an unranked clade since 2025.
        code = "D" if code.startswith("R") and is_kingdom(name.strip()) else code
        level = ranked(code.lower(), name) if code in set("DKPCOFGS") else ""
        lineage = ";".join(filter(None, [above[-1][1] if above else "", level]))
        above.append((indent, lineage))
        lineages.append(lineage)
        reads.append(int(cells[2]))
    # Bracken rounds each line down.
    if abs(announced - sum(reads)) > min(len(reads), announced / 100):
        raise TaxalmError(
            f"{sheet.path} announces {announced:,} reads and its lines hold {sum(reads):,}: it is "
            "cut off, filtered or has lost its indentation. Give the report as it was written."
        )
    notes = [
        "Each clade counts the reads assigned to it directly, so each read counts once.",
        "The one sample is named after the file.",
    ]
    counts = sparse.csr_array(np.array([reads], dtype=np.float64))
    return Table("Kraken report", counts, [sample_name(sheet.path)], lineages, lineages, notes)


def is_bracken(sheet: Sheet) -> bool:
    return sheet.keys[:3] == ["name", "taxonomyid", "taxonomylvl"]


def read_bracken(sheet: Sheet) -> Table:
    """One sample's table, or the output of ``combine_bracken_outputs.py``."""
    names = sheet.header.cells
    if "newestreads" in sheet.keys:
        samples = {sheet.keys.index("newestreads"): sample_name(sheet.path)}
    else:
        samples = {at: name[:-4] for at, name in enumerate(names) if name.endswith("_num")}
    if not samples:
        raise TaxalmError(
            f"{sheet.path} has no column 'new_est_reads' or '..._num'. Give Bracken's table as it "
            "was written."
        )
    cells = Cells(sheet, list(samples), [0, 2])
    matrix, texts = cells.numbers(), cells.texts
    lineages = [
        f"{code[:1].lower()}__{name}" for name, code in zip(texts[0], texts[2], strict=True)
    ]
    sheet.notes.append(
        "The table has names without lineages, so a genus is the first word of a species' name. "
        "Bracken's Kraken-style report has whole lineages."
    )
    ids = list(samples.values())
    return Table("Bracken table", matrix.T.tocsr(), ids, texts[0], lineages, sheet.notes)


def _is_clade(cells: list[str]) -> bool:
    return (
        len(cells) in (6, 8)
        and is_number(cells[0])
        and all(cell.strip().isdecimal() for cell in (cells[1], cells[2], cells[-2]))
        and bool(_RANK_CODE.fullmatch(cells[-3].strip()))
    )
