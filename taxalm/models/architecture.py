"""The shape of a network of taxa: the GPT-2 sizes of the paper's Table 3, and set encoders."""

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


SIZES = {
    "tiny": Architecture(2, 64, 2),
    "6m-mgm": Architecture(8, 256, 8),
    "6m": Architecture(8, 256, 4),
    "10m": Architecture(8, 320, 5),
    "18m": Architecture(10, 384, 6),
    "29m": Architecture(12, 448, 7),
    "45m": Architecture(14, 512, 8),
    "79m": Architecture(16, 640, 10),
    "85m": Architecture(12, 768, 12),
    "170m": Architecture(24, 768, 12),
    "set-tiny": Architecture(1, 64, 2, "set"),
    "set-small": Architecture(1, 128, 4, "set"),
    "set-base": Architecture(1, 256, 8, "set"),
}
PACKAGED = "set-base"  # the model that comes with the package
