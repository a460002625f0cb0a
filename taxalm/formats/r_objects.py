"""The objects in R's ``.rds`` and ``.RData`` files.

rdata parses the file. Its conversion to Python is not used, because it fails on any part that it
does not know, such as the sequences of a phyloseq object or a plot in a workspace.
"""

import struct
import warnings
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType
from rdata.parser._xdr import ParserXDR
from scipy import sparse

from taxalm.errors import TaxalmError
from taxalm.files import intact
from taxalm.formats.content import Content

_INT = struct.Struct(">i")
_NUMERIC = (RObjectType.INT, RObjectType.REAL)
_ATOMIC = (*_NUMERIC, RObjectType.LGL, RObjectType.STR)


class Matrix(NamedTuple):
    """Names are empty where R has none."""

    values: sparse.csr_array
    rows: list[str]
    columns: list[str]


class _Parser(ParserXDR):
    """rdata has no raw vectors, in which sequences are kept, so each is read as a string."""

    _at_flags = False

    def parse_R_object(self, *arguments: Any, **options: Any) -> RObject:
        self._at_flags = options.get("info_int") is None
        return super().parse_R_object(*arguments, **options)

    def parse_int(self) -> int:
        (value,) = _INT.unpack(self.file.read(4))
        at_flags, self._at_flags = self._at_flags, False
        if at_flags and value & 0xFF == RObjectType.RAW.value:
            return value & ~0xFF | RObjectType.CHAR.value
        return value


class RValue:
    """One object. ``value[name]`` is its slot, attribute or member, and NULL if it has none."""

    def __init__(self, parsed: RObject | None = None) -> None:
        self._parsed = parsed and (parsed.referenced_object or parsed)
        self._type = self._parsed.info.type if self._parsed else None
        self._value: Any = self._parsed and self._parsed.value

    def __bool__(self) -> bool:
        # An empty slot holds a symbol.
        return self._type not in (None, RObjectType.NILVALUE, RObjectType.SYM)

    def __getitem__(self, name: str) -> "RValue":
        return self.attributes.get(name) or self.members.get(name) or RValue()

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        return RValue(self._parsed and self._parsed.attributes).members if self._parsed else {}

    @cached_property
    def members(self) -> dict[str, "RValue"]:
        """The items of a list or an environment. One without a name gets its position."""
        if self._type is RObjectType.VEC:
            names = self.attributes.get("names", RValue()).texts() or [""] * len(self._value)
            pairs = enumerate(zip(names, self._value, strict=True))
            return {name or str(at): RValue(item) for at, (name, item) in pairs}
        if self._type is RObjectType.ENV:
            frames = [RValue(self._value.frame), *RValue(self._value.hash_table).members.values()]
            return {name: item for frame in frames for name, item in frame.members.items()}
        members, pair = {}, self._parsed
        while pair and pair.info.type is RObjectType.LIST:
            members[_decode(RValue(pair.tag)._value) if pair.tag else ""] = RValue(pair.value[0])
            pair = pair.value[1]
        return members

    @property
    def classes(self) -> list[str]:
        return self["class"].texts() if "class" in self.attributes else []

    def texts(self) -> list[str]:
        """A vector as R prints it, with an empty string for NA."""
        if self._type is RObjectType.STR:
            return [_decode(item) for item in self._value]
        if self._type not in _ATOMIC:
            return []
        values = np.ma.masked_invalid(self._value).tolist()
        if levels := self["levels"].texts():
            return ["" if code is None else levels[code - 1] for code in values]
        if "Date" in self.classes:
            return ["" if day is None else str(np.datetime64(int(day), "D")) for day in values]
        return ["" if value is None else repr(value).removesuffix(".0") for value in values]

    def matrix(self) -> Matrix | None:
        """A numeric matrix, dense or sparse, in which NA is NaN."""
        if "dgCMatrix" in self.classes:
            parts = tuple(self[name]._value for name in "xip")
            columns = sparse.csc_array(parts, shape=tuple(self["Dim"]._value))
            columns.check_format()
            return Matrix(columns.tocsr(), *self._dimension_names("Dimnames"))
        if self._type not in _NUMERIC or len(self["dim"].texts()) != 2:
            return None
        values = self._value
        if np.ma.is_masked(values):
            values = values.astype(np.float64).filled(np.nan)
        dense = np.asarray(values).reshape(self["dim"]._value, order="F")
        return Matrix(sparse.csr_array(dense), *self._dimension_names("dimnames"))

    def frame(self) -> pd.DataFrame | None:
        """A data frame or a matrix of text, as text. Without row names it has a range index."""
        if self._type is RObjectType.STR and len(self["dim"].texts()) == 2:
            rows, names = self._dimension_names("dimnames")
            cells = np.array(self.texts(), dtype=object).reshape(self["dim"]._value, order="F")
            names = names or [f"V{at + 1}" for at in range(cells.shape[1])]
            return pd.DataFrame(cells, rows or None, names)
        if "listData" in self.attributes and "nrows" in self.attributes:  # S4Vectors' DataFrame
            members, rows = self["listData"].members, self["rownames"].texts()
        elif "row.names" in self.attributes:
            members, rows = self.members, self["row.names"].texts()
            rows = rows if all(rows) else []  # R stores 1, 2, ... as NA and the count
        else:
            return None
        vectors = {name: column for name, column in members.items() if not column["dim"]}
        texts = {name: values for name, column in vectors.items() if (values := column.texts())}
        return pd.DataFrame(texts, rows or None)

    def _dimension_names(self, attribute: str) -> tuple[list[str], list[str]]:
        rows, columns = self[attribute]._value or (None, None)
        return RValue(rows).texts(), RValue(columns).texts()


def load_r(content: Content) -> RValue:
    """The object of an ``.rds`` file, or a workspace with its objects as members."""
    start = content.data.find(b"X\n", 3 * content.data.startswith(b"RDX")) + 2
    parser = _Parser(
        memoryview(content.data)[start:],
        expand_altrep=True,
        altrep_constructor_dict=DEFAULT_ALTREP_MAP,
    )
    with intact(content.path, Exception), warnings.catch_warnings(action="ignore"):
        try:
            return RValue(parser.parse_all().object)
        except (NotImplementedError, KeyError, RecursionError) as error:
            raise TaxalmError(
                f"{content.path} holds a kind of R object that cannot be read here ({error}). Save "
                "the table on its own with saveRDS(), or write it with write.csv()."
            ) from error


def _decode(string: RObject) -> str:
    latin = string.info.gp & CharFlags.LATIN1
    return (string.value or b"").decode("latin-1" if latin else "utf-8")
