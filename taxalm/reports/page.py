"""A self-contained HTML page of paragraphs, tables and pictures. All text is escaped."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from taxalm.evaluation.bootstrap import Estimate

NOTHING = "–"


@dataclass(frozen=True)
class Cell:
    """A number, with its interval or other detail in small type below."""

    text: str
    detail: str = ""


Row = Sequence[str | Cell]


@dataclass(frozen=True)
class Table:
    """Text cells are set to the left, and ``Cell`` numbers to the right."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Picture:
    caption: str
    image: bytes  # PNG or SVG

    @property
    def source(self) -> str:
        kind = "png" if self.image.startswith(b"\x89PNG") else "svg+xml"
        return f"data:image/{kind};base64,{base64.b64encode(self.image).decode()}"


@dataclass(frozen=True)
class Notes:
    lines: Sequence[str]


Block = str | Table | Picture | Notes


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def number(value: float | None, spec: str = ".3f") -> Cell:
    return Cell(NOTHING if value is None or math.isnan(value) else format(value, spec))


def count(value: float | None) -> Cell:
    return number(value, ",.0f")


def with_interval(estimate: Estimate | None, spec: str = ".3f") -> Cell:
    if estimate is None:
        return Cell(NOTHING)
    low, high = estimate.interval
    detail = "no interval" if math.isnan(low) else f"{low:{spec}} to {high:{spec}}"
    return Cell(format(estimate.value, spec), detail)


def render_page(
    title: str, lead: str, warnings: Sequence[str], sections: Sequence[Section]
) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("taxalm.reports", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    template = environment.get_template("page.html")
    return template.render(title=title, lead=lead, warnings=warnings, sections=sections).encode()
