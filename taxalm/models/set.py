"""A transformer over the set of a sample's taxa. It departs from GPT-2 in four ways:

- a taxon's embedding is the sum of those of every name in its lineage;
- its log abundance scales and shifts that embedding, and there are no positions;
- attention runs both ways, so the order of the tokens does not matter;
- a sample's vector weighs each taxon by its log abundance.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from taxalm.models.architecture import Architecture
from taxalm.models.backbone import Backbone, Block
from taxalm.models.layout import Batch

_DECADES = 4  # abundances below 10 ** -_DECADES fade to nothing
_KNOTS = 8  # of the piecewise-linear functions of log abundance
_NAME_STD = 0.1


class SetEncoder(Backbone):
    ancestry: Tensor

    def __init__(self, architecture: Architecture, ancestry: Tensor) -> None:
        """``ancestry`` is (tokens, ranks): rows of the table of names, padded with zero."""
        super().__init__()
        self.architecture, width = architecture, architecture.hidden
        self.register_buffer("ancestry", ancestry)
        self.names = nn.EmbeddingBag(int(ancestry.max()) + 1, width, mode="sum", padding_idx=0)
        nn.init.normal_(self.names.weight, std=_NAME_STD)
        self.gain = nn.Parameter(torch.linspace(0, 2, _KNOTS)[:, None].repeat(1, width))
        self.shift = nn.Parameter(torch.zeros(_KNOTS, width))
        self.h = nn.ModuleList(Block(architecture, False) for _ in range(architecture.layers))
        self.ln_f = nn.LayerNorm(width)

    @property
    def vocabulary(self) -> int:
        return len(self.ancestry)

    def forward(self, batch: Batch) -> Tensor:
        states = batch.layout.drop(self._inputs(batch))
        for block in self.h:
            states = block(states, batch.layout)
        return self.ln_f(states)

    def average(self, states: Tensor, batch: Batch) -> Tensor:
        """Over final states and inputs: the blocks blur what varies little in their corpus."""
        return weighted_mean((states + self.ln_f(self._inputs(batch))) / 2, batch)

    def _inputs(self, batch: Batch) -> Tensor:
        knots = torch.arange(_KNOTS, device=batch.ids.device)
        nearness = (1 - (log_levels(batch)[:, None] * (_KNOTS - 1) - knots).abs()).clamp(min=0)
        taxa = self.names(self.ancestry[batch.ids])
        return taxa * (nearness @ self.gain) + nearness @ self.shift


def weighted_mean(states: Tensor, batch: Batch) -> Tensor:
    """By log abundance. The weights have length one and not sum one, so that richness shows."""
    weights = log_levels(batch)[:, None]
    length = batch.sum_by_sample(weights**2).clamp(min=1e-3).sqrt()
    return batch.sum_by_sample(states * weights) / length


def log_levels(batch: Batch) -> Tensor:
    """(tokens,) from 0 for an absent taxon to 1 for a whole sample."""
    if batch.abundances is None:
        raise TypeError("A set encoder needs sequences with abundances.")
    # Published values may be negative, and need not sum to one.
    values = batch.abundances.clamp(min=0)[:, None]
    shares = values / batch.sum_by_sample(values).clamp(min=1e-12)[batch.samples]
    return torch.log10(1 + shares[:, 0] * 10**_DECADES) / _DECADES


def trace_ancestry(tokens: Sequence[str], lineages: Sequence[str]) -> Tensor:
    """Number the names in an encoding's lineages from 1. A token with none is its own name."""
    rows: dict[str, int] = {}
    paths = [(path or token).split("; ") for token, path in zip(tokens, lineages, strict=True)]
    ancestry = np.zeros((len(tokens), max(map(len, paths))), dtype=np.int32)
    for at, names in enumerate(paths):
        ancestry[at, : len(names)] = [rows.setdefault(name, len(rows) + 1) for name in names]
    return torch.from_numpy(ancestry)
