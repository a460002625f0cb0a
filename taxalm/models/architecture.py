"""The shape of a network of taxa, from which its parameters and FLOPs follow."""

from dataclasses import dataclass
from typing import Literal

from taxalm.errors import TaxalmError


class Shape:
    """A transformer's sizes. Checkpoints are keyed by ``repr``, so subclasses are dataclasses."""

    layers: int
    hidden: int
    heads: int

    @property
    def inner(self) -> int:
        """The width of a block's feed-forward layer."""
        return 4 * self.hidden

    @property
    def causal(self) -> bool:
        return False

    @property
    def parameters(self) -> int:
        """Without token and position embeddings, as the paper counts."""
        weights = 4 * self.hidden**2 + 2 * self.hidden * self.inner
        return self.layers * (weights + 9 * self.hidden + self.inner) + 2 * self.hidden

    def training_flops(self, lengths_mean: float, lengths_square: float, outputs: int) -> float:
        """Forward and backward for one sample, given E[length] and E[length²]."""
        dense = 6 * (self.parameters + self.hidden * outputs) * lengths_mean
        return dense + (6 if self.causal else 12) * self.layers * self.hidden * lengths_square


@dataclass(frozen=True)
class Architecture(Shape):
    layers: int
    hidden: int
    heads: int
    kind: Literal["gpt2", "set"] = "gpt2"

    def __post_init__(self) -> None:
        if min(self.layers, self.hidden, self.heads) < 1 or self.hidden % self.heads:
            raise TaxalmError(
                f"layers ({self.layers}), hidden ({self.hidden}) and heads ({self.heads}) must be "
                "positive, and hidden a multiple of heads."
            )

    @property
    def causal(self) -> bool:
        return self.kind == "gpt2"


PACKAGED = "set-base"  # the model that comes with the package
