"""Delimited text and Excel workbooks as rows of text, and where the header is among them."""

import csv
import datetime
import io
import logging
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

from taxalm.errors import TaxalmError, examples
from taxalm.files import intact
from taxalm.formats.content import Content

log = logging.getLogger(__name__)

PREVIEW_ROWS = 100
MAX_WORKBOOK_CELLS = 20_000_000
MISSING = frozenset({"", "na", "n/a", "nan", "#n/a", "<na>", "null"})
_DELIMITERS = {"\t": "tabs", ",": "commas", ";": "semicolons"}
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n|$)|\r\n?|\n")
# A sample's whole list of taxa is one cell in the Atlas layout.
csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last filled one."""
        blanks = next((at for at, cell in enumerate(reversed(self.cells)) if cell.strip()), 0)
        return len(self.cells) - blanks


@dataclass
class Sheet:
    """A file's non-blank rows, which can be walked any number of times.

    ``ends_cleanly`` is false for text whose last line has no line end, as in a cut-off file.
    """

    path: Path
    rows: Callable[[], Iterator[Row]]
    is_workbook: bool = False
    ends_cleanly: bool = True
    notes: list[str] = field(default_factory=list)

    @cached_property
    def first_rows(self) -> list[Row]:
        return list(islice(self.rows(), PREVIEW_ROWS))

    @cached_property
    def header(self) -> Row:
        """The column names: the first row that is no title and no comment."""
        rows = self.first_rows
        widths = Counter(row.extent for row in rows if row.extent > 1)
        width = max(widths, key=lambda width: (widths[width], width), default=1)
        for row, following in zip(rows, [*rows[1:], rows[-1]], strict=True):
            names = [cell.strip() for cell in row.cells[: row.extent]]
            filled = [name for name in names if name]
            is_remark = filled[0].startswith("#") or filled[0].endswith(":")
            # R leaves the column of row names without a header cell.
            if len(filled) + 1 == width == len(following.cells) > len(row.cells) > 1:
                names = names if is_remark else ["", *names]
            if len(names) < min(width, 2) or (is_remark and len(names) < following.extent):
                continue
            if 2 * len(filled) > width or len(names) >= width:
                if row is not rows[0]:
                    self.notes.append(f"The header is line {row.line}; what is above is skipped.")
                return Row(row.line, names)
        raise TaxalmError(f"{self.path} has no header. Add a first row that names the columns.")

    @cached_property
    def preview(self) -> list[list[str]]:
        """The first rows below the header, to tell what the columns hold."""
        return [row.cells for row in islice(self.body(), PREVIEW_ROWS)]

    @cached_property
    def keys(self) -> list[str]:
        return [key_of(name) for name in self.header.cells]

    @property
    def format(self) -> str:
        """The program that wrote a plain table, where the table shows it."""
        first = self.first_rows[0].cells
        signs = {
            "MetaPhlAn": first[0].startswith("#mpa_")
            or "cladename" in self.keys
            or "Metaphlan" in first[-1],
            "biom convert": first[0].startswith("# Constructed from biom"),
            "MGnify": any(row[0].startswith(("sk__", "Root;k__")) for row in self.preview),
            "Excel table": self.is_workbook,
        }
        return next((name for name, found in signs.items() if found), "text table")

    def column(self, at: int) -> list[str]:
        """A column's cells in the preview."""
        return [row[at].strip() for row in self.preview]

    def body(self, required: int = 0) -> Iterator[Row]:
        """The rows below the header, as wide as it. Each must hold ``required`` cells."""
        header = self.header
        width = len(header.cells)
        short_rows = 0
        row = header
        for row in dropwhile(lambda row: row.line <= header.line, self.rows()):
            line, cells = row
            if cells[0].startswith("#") and (len(cells) == 1 < width or _is_directive(cells)):
                continue
            if row.extent > width:
                raise TaxalmError(
                    f"{self.path}: line {line} has {row.extent} cells and the header has {width}. "
                    "Name every column, and put quotes around cells that hold the separator."
                )
            if len(cells) < required and not self.is_workbook:
                raise self._cut_off(row)
            short_rows += len(cells) < width
            yield Row(line, cells[:width] + [""] * (width - len(cells)))
        if not self.ends_cleanly and short_rows == 1 and len(row.cells) < width:
            raise self._cut_off(row)

    def name_columns(self, names: list[str], first_line: int) -> None:
        """Use these names as the header, and the rows from ``first_line`` on as the body."""
        self.header = Row(first_line - 1, names)
        for derived in ("preview", "keys"):
            vars(self).pop(derived, None)

    def warn(self, note: str) -> None:
        """Say aloud something that changes the result."""
        log.warning("%s: %s", self.path, note)

    def _cut_off(self, row: Row) -> TaxalmError:
        return TaxalmError(
            f"{self.path}: line {row.line} ({row.cells[0][:60]!r}) has {len(row.cells)} of the "
            f"header's {len(self.header.cells)} cells. If the file is cut off, download or export "
            "it again; else complete or remove the line."
        )


def open_sheet(content: Content) -> Sheet:
    if content.kind not in ("text", "xlsx"):
        raise TaxalmError(f"{content.path} is not a sheet of rows. Give a TSV, CSV or .xlsx file.")
    sheet = _from_workbook(content) if content.kind == "xlsx" else _from_text(content)
    if not sheet.first_rows:
        raise TaxalmError(f"{content.path} is empty. Give a table with a header and rows.")
    return sheet


def key_of(name: str) -> str:
    """A column name without case, spaces or punctuation: ``#OTU ID`` is ``otuid``."""
    return re.sub(r"[\W_]+", "", name.lower())


def _is_directive(cells: list[str]) -> bool:
    """QIIME 2's row of types, a comment, or what MetaPhlAn 2 leaves in a merged table."""
    return cells[0].lower().startswith(("#q2:", "#sk:", "# ")) or cells[-1].endswith("_Analysis")


def _from_text(content: Content) -> Sheet:
    path = content.path
    decoded = charset_normalizer.from_bytes(
        content.data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=1.0,
        preemptive_behaviour=False,
    ).best()
    if decoded is None or "\0" in (text := unicodedata.normalize("NFC", str(decoded))):
        raise TaxalmError(f"{path} is not text or a known format. Save it as UTF-8 TSV or CSV.")

    def split(delimiter: str) -> Iterator[Row]:
        lines = (match[0] for match in _LINE.finditer(text))
        reader = csv.reader(lines, delimiter=delimiter)
        with intact(path, csv.Error):
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(reader.line_num, cells)

    def evidence(delimiter: str) -> tuple[int, int]:
        # Lineages hold semicolons and numbers may hold commas, but the header holds neither.
        widths = [len(row.cells) for row in islice(split(delimiter), PREVIEW_ROWS)]
        divided = Counter(width for width in widths if width > 1)
        if delimiter == "\t" and 2 * divided.total() >= len(widths):
            return PREVIEW_ROWS + 1, 0
        return divided.total(), max(divided.values(), default=0)

    delimiter = max(_DELIMITERS, key=evidence)
    notes = [f"Cells are separated by {_DELIMITERS[delimiter]}."]
    return Sheet(path, lambda: split(delimiter), False, text.endswith(("\n", "\r")), notes)


def _from_workbook(content: Content) -> Sheet:
    import openpyxl

    # openpyxl passes on whatever its XML parser raises, and warns of styles that it ignores.
    with intact(content.path, Exception), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(content.data), read_only=True, data_only=True)
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        rows: list[Row] = []
        while pages and not rows:
            page = pages.pop(0)
            rows = list(_page_rows(content.path, page))
        others = [page.title for page in pages if any(_page_rows(content.path, page))]
    sheet = Sheet(content.path, lambda: iter(rows), is_workbook=True)
    if others:
        sheet.warn(
            f"Only the sheet {page.title!r} is read, not {examples(others)}. To use another, save "
            "it as a file of its own."
        )
    return sheet


def _page_rows(path: Path, page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # the stored ones are often wrong
    seen = 0
    for line, cells in enumerate(page.iter_rows(), start=1):
        seen += len(cells) + 1
        if seen > MAX_WORKBOOK_CELLS:
            raise TaxalmError(
                f"{path} has more than {MAX_WORKBOOK_CELLS:,} cells, the limit for a workbook. "
                "Save it as TSV or CSV."
            )
        texts = [_as_shown(cell) for cell in cells]
        if any(map(str.strip, texts)):
            yield Row(line, texts)


def _as_shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # The id 001 is stored as the number 1 in the format 000.
    if type(value) is int and value and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))
    return str(value)
