"""A bidirectional transformer over overlapping k-mers.

It departs from the paper's RoBERTa in four ways. Relative positions are rotary, where the paper
learns relative keys. Layer norms come before each sublayer. There are no CLS and SEP tokens, as
nothing reads them. Padding is masked out of attention and of the mean.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from taxalm.files import atomic, check_format, read_json, reading, write_json
from taxalm.models.hardware import send
from taxalm.models.network import Network
from taxalm.reads.dna import kmers
from taxalm.reads.metaberta.design import Design
from taxalm.tokens.sequences import Sequences

FORMAT = 1
FILES = ("encoder.json", "encoder.safetensors")


@dataclass(frozen=True, eq=False)
class Batch:
    ids: Tensor  # (B, T)
    positions: Tensor  # (B, T), or (1, T) for all alike
    real: Tensor | None  # (B, T); None if nothing is padding
    dropout: float = 0.0
    generator: torch.Generator | None = None

    @classmethod
    def of(
        cls,
        tokens: Sequences,
        device: torch.device,
        positions: np.ndarray | None = None,
        dropout: float = 0.0,
        seeds: np.ndarray | None = None,
    ) -> Self:
        """``positions`` gives each token's place, where some have been left out."""
        places = np.arange(tokens.lengths.max())[None]
        real = places < tokens.lengths[:, None]
        ids = np.zeros(real.shape, np.int64)
        ids[real] = tokens.ids
        if positions is not None:
            places = np.zeros_like(ids)
            places[real] = positions
        generator = None if seeds is None else torch.Generator(device).manual_seed(int(seeds[0]))
        padding = None if real.all() else send(real, device)
        return cls(send(ids, device), send(places, device), padding, dropout, generator)

    def drop(self, states: Tensor) -> Tensor:
        if not self.dropout:
            return states
        draws = torch.rand(states.shape, generator=self.generator, device=states.device)
        return states * (draws >= self.dropout) / (1 - self.dropout)

    def mean(self, states: Tensor) -> Tensor:
        """(B, hidden) from (B, T, hidden)."""
        if self.real is None:
            return states.mean(dim=1)
        return (states * self.real[..., None]).sum(dim=1) / self.real.sum(dim=1, keepdim=True)


class Block(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.heads = design.heads
        self.attention_norm = nn.LayerNorm(design.hidden)
        self.attention_in = nn.Linear(design.hidden, 3 * design.hidden)
        self.attention_out = nn.Linear(design.hidden, design.hidden)
        self.feedforward = nn.Sequential(
            nn.LayerNorm(design.hidden),
            nn.Linear(design.hidden, design.feedforward),
            nn.GELU(),
            nn.Linear(design.feedforward, design.hidden),
        )

    def forward(self, states: Tensor, batch: Batch, turns: tuple[Tensor, Tensor] | None) -> Tensor:
        mixed = self.attention_in(self.attention_norm(states)).unflatten(2, (3, self.heads, -1))
        queries, keys, values = mixed.unbind(2)  # each (B, T, heads, D)
        if turns is not None:
            queries, keys = _rotate(queries, *turns), _rotate(keys, *turns)
        seen = None if batch.real is None else batch.real[:, None, None]
        attended = _attend(queries, keys, values, seen)
        states = states + batch.drop(self.attention_out(attended.flatten(2)))
        return states + batch.drop(self.feedforward(states))


class Encoder(Network):
    """Ids below ``4**k`` are k-mers. Then come the unknown k-mer and the mask."""

    architecture: Design

    def __init__(self, design: Design, seed: int = 0) -> None:
        super().__init__()
        self.architecture = design
        self.finetuned = False
        self.mask_id = 4**design.k + 1
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.words = nn.Embedding(self.mask_id + 1, design.hidden)
            absolute = design.positions == "absolute"
            self.places = nn.Embedding(design.length, design.hidden) if absolute else None
            self.layers = nn.ModuleList(Block(design) for _ in range(design.layers))
            self.norm = nn.LayerNorm(design.hidden)
            for module in self.modules():
                if isinstance(module, nn.Linear | nn.Embedding):
                    nn.init.normal_(module.weight, std=0.02)
                if isinstance(module, nn.Linear):
                    nn.init.zeros_(module.bias)

    @property
    def blocks(self) -> nn.ModuleList:
        return self.layers

    @property
    def window(self) -> int:
        return self.architecture.length

    @property
    def k(self) -> int:
        return self.architecture.k

    @property
    def width(self) -> int:
        return self.architecture.hidden

    def forward(self, batch: Batch, depth: int | None = None) -> Tensor:
        """(B, T, hidden) after ``depth`` layers, or after all of them and the last norm."""
        states, turns = self.words(batch.ids), None
        if self.places is None:
            turns = _turns(batch.positions, self.width // self.architecture.heads)
        else:
            states = states + self.places(batch.positions)
        for block in self.layers[:depth]:
            states = block(states, batch, turns)
        return self.norm(states) if depth is None else states

    def pool(self, dna: Sequences, device: torch.device) -> Tensor:
        """The mean of the last layer but one, as in the paper; of the last, once fine-tuned."""
        batch = Batch.of(kmers(dna, self.k), device)
        return batch.mean(self(batch, None if self.finetuned else len(self.layers) - 1))


def save_encoder(folder: Path, encoder: Encoder) -> None:
    about = {"format": FORMAT, "finetuned": encoder.finetuned}
    with atomic(folder) as draft:
        write_json(draft / FILES[0], {**about, "design": asdict(encoder.architecture)})
        (draft / FILES[1]).write_bytes(safetensors.torch.save(encoder.cpu().state_dict()))


def load_encoder(folder: Path) -> Encoder:
    about = read_json(folder / FILES[0])
    with reading(folder / FILES[1], SafetensorError, KeyError, TypeError, RuntimeError):
        check_format(folder, about["format"], FORMAT)
        encoder = Encoder(Design(**about["design"]))
        encoder.load_state_dict(safetensors.torch.load((folder / FILES[1]).read_bytes()))
        encoder.finetuned = about["finetuned"]
    return encoder


def _attend(queries: Tensor, keys: Tensor, values: Tensor, seen: Tensor | None) -> Tensor:
    queries, keys, values = (part.transpose(1, 2) for part in (queries, keys, values))
    if queries.is_cpu:  # where the backward pass is several times slower in bf16
        queries, keys, values = queries.float(), keys.float(), values.float()
    with torch.autocast("cpu", enabled=False):
        return functional.scaled_dot_product_attention(queries, keys, values, seen).transpose(1, 2)


def _turns(positions: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The (B, T, 1, width) factors of a vector and of its swapped halves."""
    speeds = 10_000 ** (-torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[:, :, None, None] * speeds
    cosines, sines = angles.cos(), angles.sin()
    return torch.cat([cosines, cosines], dim=-1), torch.cat([-sines, sines], dim=-1)


def _rotate(vectors: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    swapped = vectors.roll(vectors.shape[-1] // 2, dims=-1)
    return vectors * cosines.to(vectors.dtype) + swapped * sines.to(vectors.dtype)
