"""Masked-language pretraining on fragments, which are cut into k-mers batch by batch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from taxalm.errors import TaxalmError
from taxalm.models.hardware import send
from taxalm.models.layout import Batch, make_batch
from taxalm.reads.dna import kmers
from taxalm.reads.metaberta.corpus import clean_tiles
from taxalm.reads.metaberta.encoder import Encoder
from taxalm.tokens.sequences import Sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.loop import train
from taxalm.training.objective import Objective
from taxalm.training.settings import Budget, Optimisation


@dataclass(frozen=True)
class Masking:
    """A single k-mer can be read off its neighbours. A span of 2k - 1 hides k bases for good."""

    share: float = 0.15
    unit: Literal["spans", "tokens"] = "spans"

    def __post_init__(self) -> None:
        if not 0 < self.share <= 0.5:
            raise ValueError("share must be above 0 and at most 0.5")

    def choose(self, tokens: int, k: int, rng: np.random.Generator) -> np.ndarray:
        """The places to mask among so many tokens: always equally many."""
        span = 2 * k - 1 if self.unit == "spans" else 1
        count = max(round(self.share * tokens / span), 1)
        # Places among the tokens that stay, so that no two spans overlap.
        slots = np.sort(rng.choice(tokens - count * (span - 1), count, replace=False))
        return ((slots + np.arange(count) * (span - 1))[:, None] + np.arange(span)).ravel()


@dataclass(frozen=True, eq=False)
class Fragments:
    """Of one length."""

    dna: Sequences
    k: int
    mask_id: int
    masking: Masking

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.dna.lengths - self.k + 1

    @cached_property
    def targets(self) -> int:
        """In each fragment."""
        return len(self.masking.choose(self.lengths[0], self.k, np.random.default_rng(0)))

    def arrays(self) -> list[np.ndarray]:
        return [self.dna.ids, np.frombuffer(repr(self.masking).encode(), np.uint8)]

    def loss_scales(self, chosen: np.ndarray) -> np.ndarray:
        return np.array([1 / (self.targets * len(chosen))])

    def collate(
        self, chosen: np.ndarray, device: torch.device, dropout: float, seeds: np.ndarray | None
    ) -> tuple[Batch, Tensor, Tensor]:
        """The masked fragments, the masks' flat places, and what was there."""
        tokens = kmers(self.dna.take(chosen), self.k)
        generators = map(np.random.default_rng, chosen if seeds is None else seeds)
        masks = [self.masking.choose(self.lengths[0], self.k, rng) for rng in generators]
        places = (np.array(masks) + tokens.offsets[:-1, None]).ravel()
        answers = tokens.ids[places].astype(np.int64)
        tokens.ids[places] = self.mask_id
        batch = make_batch(tokens, device, dropout, seeds)
        return batch, send(places, device), send(answers, device)


class MaskedKmers(Objective):
    network: Encoder

    def __init__(self, network: Encoder, share: float) -> None:
        words = 4**network.k
        super().__init__(network, outputs=round(share * words))  # only masks reach the output
        self.bias = nn.Parameter(torch.zeros(words))

    def forward(self, batch: tuple[Batch, Tensor, Tensor]) -> Tensor:
        inputs, places, answers = batch
        states = self.network(inputs)[places]
        logits = functional.linear(states, self.network.words.weight[: len(self.bias)], self.bias)
        return functional.cross_entropy(logits, answers, reduction="sum")[None]


def pretrain(
    encoder: Encoder,
    training: Sequences,
    validation: Sequences,
    masking: Masking,
    settings: Optimisation,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> dict[str, Any]:
    """Train the encoder in place. The record's losses are in nats a masked k-mer."""
    known, held = (
        Fragments(clean_tiles(dna, encoder.window), encoder.k, encoder.mask_id, masking)
        for dna in (training, validation)
    )
    if not (len(known.dna) and len(held.dna)):
        raise TaxalmError(f"Too few sequences have {encoder.window} bases. Lower encoder.length.")
    objective = MaskedKmers(encoder, masking.share)
    return train(objective, known, held, settings, budget, seed, checkpoint, "Pretraining")
