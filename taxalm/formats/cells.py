"""A sheet's cells, gathered in one pass: numbers as a sparse matrix, and columns of text."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from taxalm.errors import TaxalmError
from taxalm.formats.numbers import parse_numbers
from taxalm.formats.sheet import MISSING, Sheet

_ZEROS = frozenset({"0", "0.0", "0,0", "0.00"})
_CHUNK_CELLS = 1 << 20


class Cells:
    """Zeros are never stored and other cells wait in Arrow, so memory follows the filled cells.

    Attributes:
        texts: the cells of each textual column, by its position.
        lines: the line of each row.
    """

    def __init__(self, sheet: Sheet, numeric: Sequence[int], textual: Iterable[int]) -> None:
        self._sheet, self._numeric = sheet, numeric
        self.texts: dict[int, list[str]] = {column: [] for column in textual}
        self.lines = array("q")
        offsets, positions = array("q", [0]), array("i")
        chunks, pending = [], []
        for line, cells in sheet.body(required=max(numeric, default=0) + 1):
            filled = [at for at, column in enumerate(numeric) if cells[column] not in _ZEROS]
            pending += [cells[numeric[at]] for at in filled]
            positions.extend(filled)
            offsets.append(len(positions))
            self.lines.append(line)
            for column, values in self.texts.items():
                values.append(cells[column].strip())
            if len(pending) > _CHUNK_CELLS:
                chunks.append(pa.array(pending, pa.large_string()))
                pending = []
        if not self.lines:
            raise TaxalmError(f"{sheet.path} has a header and no rows. Export the table again.")
        chunks.append(pa.array(pending, pa.large_string()))
        self._written = pd.Series(pa.chunked_array(chunks), dtype="str")
        self._offsets, self._positions = np.asarray(offsets), np.asarray(positions)

    def numbers(self, rows: Sequence[bool] | None = None) -> sparse.csr_array:
        """(rows, numeric columns), of all rows or of those where the mask is true."""
        mask = np.ones(len(self.lines), bool) if rows is None else np.asarray(rows, bool)
        values = self._parse(np.repeat(mask, np.diff(self._offsets)))
        shape = (len(mask), len(self._numeric))
        matrix = sparse.csr_array((values, self._positions, self._offsets), shape=shape)[mask]
        matrix.eliminate_zeros()
        return matrix

    def row_text(self, row: int) -> list[str]:
        """A row's cells in the numeric columns, as text."""
        cells = np.full(len(self._numeric), "0", dtype=object)
        stored = slice(*self._offsets[row : row + 2])
        cells[self._positions[stored]] = self._written[stored]
        return cells.tolist()

    def _parse(self, wanted: np.ndarray) -> np.ndarray:
        """(stored cells,) their values, and zero for those that are blank or not wanted."""
        text = pa.array(self._written)
        if pc.all(pc.ascii_is_decimal(text)).as_py():  # plain counts have only one reading
            return text.cast(pa.float64()).to_numpy()
        blank = self._written.str.strip().str.lower().isin(MISSING).to_numpy() & wanted
        if blank.any():
            self._sheet.warn(f"{blank.sum():,} empty or NA cells count as zero.")
        filled = wanted & ~blank
        values = np.zeros(len(filled))
        values[filled] = parse_numbers(
            self._written[filled],
            lambda at: self._where(np.flatnonzero(filled)[at]),
            counts=not self._sheet.is_workbook,
        )
        return values

    def _where(self, position: int) -> str:
        line = self.lines[int(np.searchsorted(self._offsets, position, side="right")) - 1]
        name = self._sheet.header.cells[self._numeric[self._positions[position]]]
        return f"{self._sheet.path}, line {line}, column {name!r}"
