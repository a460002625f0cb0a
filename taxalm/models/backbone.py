"""What every network over taxa offers, and the transformer block that they share."""

import math
from abc import abstractmethod
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from taxalm.models.architecture import Architecture, Shape
from taxalm.models.layout import Batch, Layout
from taxalm.models.network import Network

Pooling = Literal["eos", "mean"]
INIT_STD = 0.02


class Projection(nn.Module):
    """A linear layer stored as (inputs, outputs), as GPT-2 checkpoints have it."""

    def __init__(self, inputs: int, outputs: int, std: float = INIT_STD) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(inputs, outputs).normal_(std=std))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, states: Tensor) -> Tensor:
        return torch.addmm(self.bias, states, self.weight)


class Block(nn.Module):
    def __init__(self, architecture: Shape, causal: bool, gelu: str = "tanh") -> None:
        """``gelu`` is torch's ``approximate``: GPT-2 has "tanh", and BERT "none"."""
        super().__init__()
        self.gelu = gelu
        width, self.heads, self.causal = architecture.hidden, architecture.heads, causal
        residual_std = INIT_STD / math.sqrt(2 * architecture.layers)
        self.ln_1 = nn.LayerNorm(width)
        self.attn = nn.ModuleDict(
            {
                "c_attn": Projection(width, 3 * width),
                "c_proj": Projection(width, width, residual_std),
            }
        )
        self.ln_2 = nn.LayerNorm(width)
        self.mlp = nn.ModuleDict(
            {
                "c_fc": Projection(width, architecture.inner),
                "c_proj": Projection(architecture.inner, width, residual_std),
            }
        )

    def forward(self, states: Tensor, layout: Layout, angles: Tensor | None = None) -> Tensor:
        """``angles`` is (tokens, d / 2), for rotary positions."""
        qkv = self.attn["c_attn"](self.ln_1(states)).unflatten(1, (3, self.heads, -1))
        if angles is not None:
            qkv = torch.cat([apply_rotary(qkv[:, :2], angles), qkv[:, 2:]], dim=1)
        mixed = layout.attend(qkv, self.causal).flatten(1)
        states = states + layout.drop(self.attn["c_proj"](mixed))
        inner = gelu(self.mlp["c_fc"](self.ln_2(states)), self.gelu)
        return states + layout.drop(self.mlp["c_proj"](inner))


def gelu(values: Tensor, approximate: str) -> Tensor:
    if approximate != "tanh" or values.requires_grad or not values.is_cpu or values.itemsize < 4:
        return functional.gelu(values, approximate=approximate)
    # (1 + tanh(u)) / 2 is sigmoid(2u), which torch works out on a CPU in under half of the time.
    slope = math.sqrt(8 / math.pi)
    factor = torch.addcmul(values.new_tensor(slope), values, values, value=0.044715 * slope)
    return factor.mul_(values).sigmoid_().mul_(values)


def apply_rotary(vectors: Tensor, angles: Tensor) -> Tensor:
    """Rotate (tokens, 2, heads, d) queries and keys, pairing each half's dimensions in order."""
    cos, sin = (part[:, None, None].to(vectors.dtype) for part in (angles.cos(), angles.sin()))
    first, second = vectors.chunk(2, dim=-1)
    return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)


class Backbone(Network):
    """Its ``forward`` gives the (tokens, hidden) final states of a batch."""

    architecture: Architecture
    h: nn.ModuleList

    @property
    def blocks(self) -> nn.ModuleList:
        return self.h

    @property
    @abstractmethod
    def vocabulary(self) -> int: ...

    def embed(self, batch: Batch, pooling: Pooling) -> Tensor:
        """(samples, hidden): the state at ``<eos>``, or the network's own kind of mean."""
        states = self(batch).float()
        if pooling == "eos":
            return states[batch.lengths.cumsum(0) - 1]
        return self.average(states, batch)

    @abstractmethod
    def average(self, states: Tensor, batch: Batch) -> Tensor:
        """(tokens, hidden) to (samples, hidden)."""
