"""Pretrain a network of taxa by the objective that suits it."""

from typing import Any

from taxalm.models.backbone import Backbone
from taxalm.models.gpt2 import GPT2
from taxalm.tokens.sequences import Sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.loop import train
from taxalm.training.objective import Examples, Objective
from taxalm.training.pretrain_gpt2 import Corpus, NextToken
from taxalm.training.pretrain_set import Reconstruction, SetExamples
from taxalm.training.settings import Budget, Optimisation


def pretrain(
    network: Backbone,
    training: Sequences,
    validation: Sequences,
    settings: Optimisation,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> dict[str, Any]:
    """Train the network in place. Losses are in nats, and compare within a kind of network only."""
    objective: Objective
    corpora: tuple[Examples, Examples]
    if isinstance(network, GPT2):
        objective, corpora = NextToken(network), (Corpus(training), Corpus(validation))
    else:
        objective = Reconstruction(network, training, seed)
        corpora = SetExamples(training), SetExamples(validation)
    return train(
        objective, corpora[0], corpora[1], settings, budget, seed, checkpoint, "Pretraining"
    )
