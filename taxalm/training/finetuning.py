"""Fine-tuning: a linear head for each target on the pooled state and the one-hot covariate."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor, nn
from torch.nn import functional

from taxalm.errors import TaxalmError
from taxalm.evaluation.predictions import Predictions
from taxalm.evaluation.splits import splits_of
from taxalm.evaluation.task import COMMUNITY, Kind, Task
from taxalm.models.backbone import Backbone, Pooling
from taxalm.models.embedding import embed
from taxalm.tokens.sequences import Sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.labels import LabelledBatch, LabelledExamples, Labels
from taxalm.training.loop import train
from taxalm.training.objective import Objective
from taxalm.training.ridge import ridge_by_level
from taxalm.training.settings import Budget, Optimisation

_SMALLEST_BATCH = 4
_PENALTIES = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0)  # for vectors whose mean squared spread is one


@dataclass(frozen=True)
class FineTuning(Optimisation):
    min_steps_per_epoch: int  # a small task gets smaller batches; 1 leaves them as they are
    pooling: Pooling
    # "community" puts all of a community's rows in one batch, and encodes it once for them all.
    batch_by: Literal["row", "community"]
    centre_by_covariate: bool  # regress on what is left after each covariate level's mean
    interaction: bool  # each covariate level adds its own weights on the community


class Heads(nn.Module):
    """The linear heads of all targets, side by side."""

    def __init__(self, hidden: int, levels: int, outputs: int, interaction: bool) -> None:
        super().__init__()
        self.additive = nn.Linear(hidden + levels, outputs)
        self.by_level = None
        if interaction and levels:
            self.by_level = nn.Parameter(torch.zeros(levels, hidden, outputs))

    def forward(self, pooled: Tensor, covariate: Tensor) -> Tensor:
        """(rows, hidden) and one-hot (rows, levels) to (rows, outputs)."""
        outputs = self.additive(torch.cat([pooled, covariate], dim=1))
        if self.by_level is None:
            return outputs
        weights = torch.tensordot(covariate, self.by_level, dims=1)  # (rows, hidden, outputs)
        return outputs + (pooled[:, :, None] * weights).sum(dim=1)


class Supervised(Objective):
    network: Backbone

    def __init__(self, network: Backbone, kind: Kind, labels: Labels, settings: FineTuning) -> None:
        super().__init__(network, outputs=0)
        self.kind, self.widths, self.pooling = kind, labels.widths, settings.pooling
        hidden, levels = network.architecture.hidden, labels.covariate.shape[1]
        self.heads = Heads(hidden, levels, sum(self.widths), settings.interaction)

    def forward(self, batch: LabelledBatch) -> Tensor:
        pooled = self.network.embed(batch.communities, self.pooling)[batch.community_of_row]
        with torch.autocast(pooled.device.type, enabled=False):
            outputs = self.heads(pooled, batch.covariate)
        if self.kind == "regression":
            losses = (outputs - batch.values) ** 2
        else:
            heads = zip(outputs.split(self.widths, dim=1), batch.values.T, strict=True)
            losses = torch.stack(
                [functional.cross_entropy(*head, reduction="none") for head in heads], dim=1
            )
        return (losses * batch.weights).sum(dim=0)


@dataclass(frozen=True, eq=False)
class Tuned:
    objective: Supervised
    labels: Labels
    record: dict[str, Any]


def finetune(
    network: Backbone,
    task: Task,
    sequences: Sequences,
    settings: FineTuning,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> Tuned:
    """Train the network in place, stopping early on the validation rows."""
    labels = Labels.of(task, settings.centre_by_covariate)
    shared = settings.batch_by == "community"
    if not labels.weights[task.positions("validation")].any():
        raise TaxalmError(
            f"No validation row of task {task.name!r} has a label that training rows have too. "
            "Add samples, or merge rare classes."
        )
    training, validation = (
        LabelledExamples.of(task, sequences, labels, task.positions("train"), shared),
        # Without dropout, the rows of a community have one encoding under any recipe.
        LabelledExamples.of(task, sequences, labels, task.positions("validation"), True),
    )
    # An epoch of two or three steps would use up the patience before anything is learned.
    batch_size = max(len(training.lengths) // max(settings.min_steps_per_epoch, 1), _SMALLEST_BATCH)
    settings = replace(settings, batch_size=min(settings.batch_size, batch_size))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        objective = Supervised(network, task.kind, labels, settings)
    title = f"Fine-tuning {task.name}"
    solvable = task.kind == "regression" and objective.heads.by_level is not None
    loss = _solve_heads(objective, task, sequences, labels) if solvable else np.inf
    start = deepcopy(objective.cpu().state_dict()) if solvable else {}
    record = train(objective, training, validation, settings, budget, seed, checkpoint, title)
    if loss < record["val_loss"]:
        objective.load_state_dict(start)
        record |= {"val_loss": loss, "best_step": 0}
    return Tuned(objective, labels, record)


@torch.no_grad()
def _solve_heads(objective: Supervised, task: Task, sequences: Sequences, labels: Labels) -> float:
    """Start from ridge regression on the network as it is, and return the validation loss.

    Gradient steps learn a level's weights slowly, and the network overfits before they are done.
    """
    heads, hidden = objective.heads, objective.network.architecture.hidden
    assert heads.by_level is not None
    vectors = embed(objective.network, sequences, objective.pooling)[task.rows[COMMUNITY]]
    levels, count = labels.covariate.argmax(axis=1), labels.covariate.shape[1]
    splits, errors = (task.positions("train"), task.positions("validation")), []
    for target, values in enumerate(labels.values.T):
        labelled = labels.weights[:, target] > 0
        fit, check = (rows[labelled[rows]] for rows in splits)
        fit = fit[labels.covariate[fit].any(axis=1)]
        if not len(fit):
            return np.inf
        penalties = [each * max(vectors[fit].var(axis=0).sum(), 1e-6) for each in _PENALTIES]
        weights, bias = ridge_by_level(vectors[fit], levels[fit], values[fit], count, penalties)
        # A row of no known level gets the mean, as the heads then add nothing.
        found = np.einsum("prh,rh->pr", weights[:, levels[check]], vectors[check])
        found = (found + bias[:, levels[check]]) * labels.covariate[check].any(axis=1)
        squares = (found - values[check]) ** 2
        best = int(squares.sum(axis=1).argmin()) if len(check) else -1
        errors.append(squares[best])
        heads.by_level[..., target] = torch.from_numpy(weights[best])
        heads.additive.weight[target] = torch.from_numpy(np.r_[np.zeros(hidden), bias[best]])
        heads.additive.bias[target] = 0
    return float(np.concatenate(errors).mean())


def predict_test_rows(tuned: Tuned, task: Task, sequences: Sequences) -> Predictions:
    objective, labels, rows = tuned.objective, tuned.labels, task.positions("test")
    communities, of_row = np.unique(task.rows[COMMUNITY].to_numpy()[rows], return_inverse=True)
    pooled = embed(objective.network, sequences.take(communities), objective.pooling)
    inputs = torch.from_numpy(pooled[of_row]), torch.from_numpy(labels.covariate[rows])
    outputs = objective.heads(*inputs).detach().double()
    if task.kind == "regression":
        by_target = list((labels.shift[rows] + labels.scale * outputs.numpy()).T)
    else:
        by_target = [softmax(head.numpy(), axis=1) for head in outputs.split(labels.widths, dim=1)]
    details = {name: value for name, value in tuned.record.items() if name != "curve"}
    return Predictions(dict(zip(labels.targets, by_target, strict=True)), details)


def predict_splits(
    network: Backbone,
    task: Task,
    sequences: Sequences,
    settings: FineTuning,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> list[Predictions]:
    """Fine-tune a fresh copy of the network on each split, and predict its test rows."""
    return [
        predict_test_rows(
            finetune(deepcopy(network), split, sequences, settings, budget, seed, checkpoint),
            split,
            sequences,
        )
        for split in splits_of(task)
    ]
