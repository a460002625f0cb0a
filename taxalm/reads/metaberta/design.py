"""An encoder's shape, and the variants of it that a sweep names."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from taxalm.errors import TaxalmError
from taxalm.models.architecture import Shape

BASE = "base"
SUBFOLDER = "encoder"  # where `taxalm reads fit` keeps one


@dataclass(frozen=True)
class Design(Shape):
    k: int = 6
    hidden: int = 128
    layers: int = 2
    heads: int = 4
    feedforward: int = 256
    positions: Literal["absolute", "rotary"] = "rotary"
    length: int = 200  # bases in a pretraining fragment, and in the longest input

    def __post_init__(self) -> None:
        if min(self.hidden, self.layers, self.heads, self.feedforward) < 1:
            raise TaxalmError("hidden, layers, heads and feedforward must be positive.")
        if self.hidden % (2 * self.heads):
            raise TaxalmError(f"hidden is {self.hidden}; make it a multiple of twice the heads.")
        if not 3 <= self.k <= 6:
            raise TaxalmError(f"k is {self.k}; make it from 3 to 6.")
        if self.positions not in ("absolute", "rotary"):
            raise TaxalmError(f"positions is {self.positions!r}; make it absolute or rotary.")
        if self.length < 30:
            raise TaxalmError(f"length is {self.length}; make it 30 or more.")

    @property
    def inner(self) -> int:
        return self.feedforward


def variant(name: str, design: Design, fragments: int) -> tuple[Design, int]:
    """The design and the corpus size of ``base``, or of ``SETTING-VALUE``, such as ``k-3``."""
    if name == BASE:
        return design, fragments
    setting, _, text = name.partition("-")
    settings = [*(field.name for field in fields(Design)), "fragments"]
    if setting not in settings or not (setting == "positions" or text.isdecimal()):
        raise TaxalmError(
            f"There is no encoder {name!r}. Name {BASE}, or a setting with its value, such as "
            f"k-3. The settings are {', '.join(settings)}."
        )
    if setting == "fragments":
        return design, int(text)
    value = text if setting == "positions" else int(text)
    return replace(design, **{setting: value}), fragments  # type: ignore[arg-type]
