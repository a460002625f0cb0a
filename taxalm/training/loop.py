"""The one training loop: shuffling, schedule, early stopping, progress and resuming.

A step's batch and dropout follow from the seed and the step's number alone. So a checkpoint needs
no generator state, and a resumed run ends with the weights of an unbroken one.
"""

import logging
import math
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from taxalm.errors import TaxalmError
from taxalm.models.hardware import describe_hardware, threads_for
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.epochs import Epochs, epoch_size
from taxalm.training.objective import Examples, Objective
from taxalm.training.settings import Budget, Optimisation, Schedule, make_schedule
from taxalm.training.step import Stepper

# Compiling takes about half a minute. On an H100 it saves 1.4 ms a step at 6m and 2.1 ms at 45m, so
# a shorter run would lose by it.
_STEPS_WORTH_COMPILING = 20_000

log = logging.getLogger(__name__)


@dataclass
class Progress:
    steps: int = 0
    tokens: int = 0
    best_step: int = 0
    val_loss: float = math.inf  # at the best step
    bad_evaluations: int = 0  # evaluations since the best
    curve: list[dict[str, float]] = field(default_factory=list)


def train(
    objective: Objective,
    training: Examples,
    validation: Examples,
    settings: Optimisation,
    budget: Budget,
    seed: int,
    checkpoint: Checkpoint | None = None,
    title: str = "Training",
    draws: np.ndarray | None = None,
) -> dict[str, Any]:
    """Leave the objective on the device with its best weights, and return a record of the run.

    With a ``checkpoint``, a killed run continues when it is started again. ``draws`` holds each
    training example's expected count in an epoch, which is otherwise one.
    """
    schedule = schedule_run(objective, training, validation, settings, budget, draws)
    epochs = Epochs(len(training.lengths), schedule.batch_size, seed, draws)
    compiled = schedule.steps >= _STEPS_WORTH_COMPILING
    run = _Run(Stepper(objective, settings, seed, compiled), title)
    if checkpoint:
        about = repr((type(objective), objective.network.architecture, settings, schedule, seed))
        data = [*training.arrays(), *validation.arrays()]
        if draws is not None:
            data.append(draws)
        if saved := checkpoint.open(about, [_checksums(objective), *data]):
            run.restore(saved)
    with threads_for(schedule.flops_per_step):
        hardware = describe_hardware(run.stepper.device)
        is_main = run.stepper.processes.is_main_process
        progress = run.progress
        with tqdm(
            desc=f"{title} ({hardware})",
            total=schedule.steps,
            initial=progress.steps,
            unit="step",
            mininterval=1,
            disable=None if is_main else True,
        ) as bar:
            while progress.steps < schedule.steps and progress.bad_evaluations < settings.patience:
                run.learn(training, epochs.batch_at(progress.steps), schedule)
                if progress.steps % schedule.eval_steps == 0 or progress.steps == schedule.steps:
                    run.evaluate(validation)
                    bar.set_postfix(best_val_loss=f"{progress.val_loss:.4f}", refresh=False)
                if checkpoint and is_main:
                    checkpoint.save_if_due(run.state)
                bar.update()

    run.stepper.release_graphs()
    objective.load_state_dict(run.best_weights)
    return {
        "parameters": objective.network.architecture.parameters,
        "hardware": hardware,
        "batch_size": schedule.batch_size,
        "epochs": progress.steps / schedule.steps_per_epoch,
        "budget_limited": schedule.budget_limited and progress.steps == schedule.steps,
        "smoke_test": schedule.smoke_test,
        **{name: value for name, value in asdict(progress).items() if name != "bad_evaluations"},
    }


def schedule_run(
    objective: Objective,
    training: Examples,
    validation: Examples,
    settings: Optimisation,
    budget: Budget,
    draws: np.ndarray | None = None,
) -> Schedule:
    lengths = training.lengths.astype(float)
    mean = float(np.average(lengths, weights=draws))
    mean_square = float(np.average(lengths**2, weights=draws))
    return make_schedule(
        settings,
        budget,
        examples=epoch_size(len(lengths), draws),
        validation_examples=len(validation.lengths),
        tokens_per_example=mean,
        flops_per_example=objective.network.architecture.training_flops(
            mean, mean_square, objective.outputs
        ),
    )


def _checksums(objective: Objective) -> np.ndarray:
    """Sum the bits of each tensor where it is, which tells weights apart without copying them."""
    tensors = objective.state_dict().values()
    sums = [tensor.flatten().view(torch.int32).sum() for tensor in tensors]
    return torch.stack(sums).cpu().numpy()


def copy_weights(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The copy stays on the module's device, so the host does not wait for it."""
    return {name: tensor.clone() for name, tensor in module.state_dict().items()}


class _Run:
    """All that changes during training."""

    def __init__(self, stepper: Stepper, title: str) -> None:
        self.stepper = stepper
        self.title = title
        self.progress = Progress()
        self.best_weights: dict[str, torch.Tensor] = {}
        self.loss_since_evaluation = torch.zeros((), device=stepper.device)

    def learn(self, training: Examples, chosen: np.ndarray, schedule: Schedule) -> None:
        step = self.progress.steps
        loss = self.stepper.step(training, chosen, step, schedule.rate_factor(step))
        self.loss_since_evaluation += loss
        self.progress.steps += 1
        self.progress.tokens += int(training.lengths[chosen].sum())

    def evaluate(self, validation: Examples) -> None:
        progress = self.progress
        loss = self.stepper.evaluate(validation)
        steps = progress.steps - (progress.curve[-1]["step"] if progress.curve else 0)
        train_loss = self.loss_since_evaluation.item() / steps
        self.loss_since_evaluation.zero_()
        if not math.isfinite(loss + train_loss):
            raise TaxalmError(
                f"{self.title} diverged: the loss is {loss + train_loss} at step {progress.steps}. "
                "Lower the learning rate."
            )
        point = {"step": progress.steps, "tokens": progress.tokens}
        progress.curve.append({**point, "train_loss": train_loss, "val_loss": loss})
        progress.bad_evaluations += 1
        if loss < progress.val_loss:
            progress.val_loss = loss
            progress.best_step = progress.steps
            progress.bad_evaluations = 0
            self.best_weights = copy_weights(self.stepper.objective)

    def state(self) -> dict[str, Any]:
        return {
            "weights": self.stepper.objective.state_dict(),
            "optimisers": [optimiser.state for optimiser in self.stepper.optimisers],
            "best_weights": self.best_weights,
            "loss": self.loss_since_evaluation,
            "progress": asdict(self.progress),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.stepper.objective.load_state_dict(state["weights"])
        for optimiser, saved in zip(self.stepper.optimisers, state["optimisers"], strict=True):
            for tensor, values in zip(optimiser.state, saved, strict=True):
                tensor.copy_(values)
        self.best_weights = state["best_weights"]
        self.loss_since_evaluation.copy_(state["loss"])
        self.progress = Progress(**state["progress"])
        log.info("%s resumes after step %d.", self.title, self.progress.steps)
