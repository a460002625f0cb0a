"""Supervised training of an encoder, with a loss at every rank of the taxonomy."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from taxalm.errors import TaxalmError
from taxalm.models.hardware import send
from taxalm.models.layout import Batch, make_batch
from taxalm.reads.dna import cut, kmers, reverse_complement
from taxalm.reads.metaberta.embedding import embed
from taxalm.reads.metaberta.encoder import Encoder, mean_states
from taxalm.reads.taxa import classes_of, plurality
from taxalm.tokens.sequences import Sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.loop import train
from taxalm.training.objective import Objective
from taxalm.training.settings import Budget, Optimisation

VALIDATION_SHARE, MAX_VALIDATION = 0.03, 300  # sequences


@dataclass(frozen=True)
class Views:
    """What a training step sees of a sequence: one random window, and some of its k-mers.

    Neighbouring k-mers repeat each other, so a share of them teaches more for the same time.
    """

    token_share: float = 0.15
    either_strand: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.token_share <= 1:
            raise ValueError("token_share must be above 0 and at most 1")


@dataclass(frozen=True, eq=False)
class Windows:
    """A sequence is as many examples as it takes windows to cover it."""

    dna: Sequences
    labels: np.ndarray  # (sequences,)
    k: int
    window: int
    views: Views

    @cached_property
    def sources(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.dna)), -(-self.dna.lengths // self.window))

    @cached_property
    def lengths(self) -> np.ndarray:
        tokens = np.minimum(self.dna.lengths, self.window)[self.sources] - self.k + 1
        return np.ceil(self.views.token_share * tokens).astype(int)

    def arrays(self) -> list[np.ndarray]:
        views = np.frombuffer(repr(self.views).encode(), np.uint8)
        return [self.dna.ids, self.dna.offsets, self.labels, views]

    def loss_scales(self, chosen: np.ndarray) -> np.ndarray:
        return np.array([1 / len(chosen)])

    def collate(
        self, chosen: np.ndarray, device: torch.device, dropout: float, seeds: np.ndarray | None
    ) -> tuple[Batch, Tensor]:
        sources = self.sources[chosen]
        generators = map(np.random.default_rng, chosen if seeds is None else seeds)
        draws = np.array([rng.random(self.window + 2) for rng in generators])
        room = self.dna.lengths[sources]
        sizes = np.minimum(room, self.window)
        # Starts beyond either end are moved in, or the ends would hardly be seen.
        starts = (draws[:, -1] * (room - sizes / 2) - sizes / 4).astype(int).clip(0, room - sizes)
        windows = cut(self.dna, sources, starts, sizes)
        if self.views.either_strand:
            turned = np.repeat(draws[:, -2] < 0.5, sizes)
            windows.ids[turned] = reverse_complement(windows).ids[turned]
        tokens = kmers(windows, self.k)
        real = np.arange(self.window) < tokens.lengths[:, None]
        order = np.where(real, draws[:, :-2], 2).argsort(axis=1).argsort(axis=1)
        kept = (order < self.lengths[chosen, None])[real]
        batch = make_batch(tokens.keep(kept), device, dropout, seeds)
        batch = replace(batch, positions=send(tokens.positions()[kept], device))
        return batch, send(self.labels[sources], device)


class Taxonomic(Objective):
    """A class's logit is the sum of its taxa's, and a taxon's chance the sum of its classes'."""

    network: Encoder
    taxa: Tensor

    def __init__(self, network: Encoder, classes: np.ndarray) -> None:
        """``classes`` is (classes, ranks) codes."""
        super().__init__(network, outputs=0)
        self.classes = classes
        apart = classes + np.arange(classes.shape[1]) * (classes.max() + 1)
        nodes, taxa = np.unique(apart, return_inverse=True)
        self.register_buffer("taxa", torch.from_numpy(taxa.reshape(classes.shape)))
        self.head = nn.Parameter(torch.zeros(len(nodes), network.width))

    def logits(self, pooled: Tensor) -> Tensor:
        return pooled @ nn.functional.embedding_bag(self.taxa, self.head, mode="sum").T

    def forward(self, batch: tuple[Batch, Tensor]) -> Tensor:
        inputs, labels = batch
        chances = self.logits(mean_states(self.network(inputs), inputs)).float().softmax(dim=1)
        kin = self.taxa[labels, :, None] == self.taxa.T  # (B, ranks, classes)
        return -((chances[:, None] * kin).sum(dim=2) + 1e-12).log().mean(dim=1).sum()[None]

    @torch.no_grad()
    def predict(self, dna: Sequences) -> np.ndarray:
        """(sequences, ranks) taxa."""
        pooled = torch.from_numpy(embed(self.network, dna)).to(self.head.device)
        return plurality(self.logits(pooled).softmax(dim=1).cpu().numpy(), self.classes)


def finetune(
    encoder: Encoder,
    dna: Sequences,
    codes: np.ndarray,
    views: Views,
    settings: Optimisation,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> tuple[Taxonomic, dict[str, Any]]:
    """Train the encoder in place on sequences with (sequences, ranks) taxa."""
    usable = np.random.default_rng(seed).permutation(np.flatnonzero(dna.lengths >= encoder.k))
    if len(usable) < 2:
        raise TaxalmError("An encoder needs two sequences or more to train on. Add some.")
    classes, labels = classes_of(codes)
    count = int(np.clip(VALIDATION_SHARE * len(usable), 1, MAX_VALIDATION))
    held, known = (
        Windows(dna.take(rows), labels[rows], encoder.k, encoder.window, seen)
        for rows, seen in [(usable[:count], Views(1.0)), (usable[count:], views)]
    )
    objective = Taxonomic(encoder, classes)
    record = train(objective, known, held, settings, budget, seed, checkpoint, "Fine-tuning")
    encoder.finetuned = True
    return objective, record
