"""One optimiser step and one evaluation, on one device or many.

Every process holds the whole data and works out the same global batch, then computes its shard.
Nothing here reads a value back from the device during a step.
"""

from contextlib import nullcontext

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor, nn

from taxalm.models.hardware import autocast, best_device, micro_batches, send
from taxalm.training.objective import Examples, Objective
from taxalm.training.optimisers import make_optimisers
from taxalm.training.settings import Optimisation

MAX_GRADIENT_NORM = 1.0


def join_processes() -> Accelerator:
    """This process's place in a launch by torchrun or accelerate; alone if there was none."""
    return Accelerator(cpu=best_device().type == "cpu", mixed_precision="no")


class Stepper:
    def __init__(self, objective: Objective, settings: Optimisation, seed: int) -> None:
        self.accelerator = join_processes()
        self.device = self.accelerator.device
        self.objective = objective.to(self.device)
        self.optimisers = make_optimisers(objective, settings)
        self._replicated = self.accelerator.prepare_model(objective)
        self._settings = settings
        self._peak_rate = settings.peak_rate(objective.network.architecture.hidden)
        self._seed = seed

    def step(self, examples: Examples, chosen: np.ndarray, step: int, rate_factor: float) -> Tensor:
        """Learn from one global batch, and return its mean loss."""
        accelerator = self.accelerator
        generator = np.random.default_rng([self._seed, step, 1])
        seeds = generator.integers(2**62, size=len(chosen))
        if self.device.type == "cuda":
            torch.cuda.manual_seed(int(seeds[0]) + accelerator.process_index)
        scales = send(examples.loss_scales(chosen).astype(np.float32), self.device)

        shard = self._shard(examples.lengths[chosen])
        if not len(shard):
            # More processes than examples: this one must still join the exchange of gradients.
            shard, scales = np.zeros(1, dtype=int), torch.zeros_like(scales)
        total = torch.zeros((), device=self.device)
        parts = [
            shard[rows] for rows in micro_batches(examples.lengths[chosen[shard]], self.device)
        ]
        for part in parts:
            with nullcontext() if part is parts[-1] else accelerator.no_sync(self._replicated):
                with autocast(self.device, training=True):
                    batch = examples.collate(
                        chosen[part], self.device, self._settings.dropout, seeds[part]
                    )
                    loss = (self._replicated(batch) * scales).sum()
                # Gradients are averaged over processes, and these losses are parts of a sum.
                (loss * accelerator.num_processes).backward()
            total += loss.detach()

        nn.utils.clip_grad_norm_(self.objective.parameters(), MAX_GRADIENT_NORM)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = self._peak_rate * rate_factor
            optimiser.step()
            optimiser.zero_grad()
        return accelerator.reduce(total, "sum")

    @torch.no_grad()
    def evaluate(self, examples: Examples) -> float:
        everything = np.arange(len(examples.lengths))
        scales = send(examples.loss_scales(everything).astype(np.float32), self.device)
        shard = self._shard(examples.lengths)
        total = torch.zeros((), device=self.device)
        with autocast(self.device, training=True):
            for rows in micro_batches(examples.lengths[shard], self.device) if len(shard) else []:
                batch = examples.collate(shard[rows], self.device, 0.0, None)
                total += (self.objective(batch) * scales).sum()
        return self.accelerator.reduce(total, "sum").item()

    def _shard(self, lengths: np.ndarray) -> np.ndarray:
        """This process's examples. Dealing them out by length evens the load."""
        order = np.argsort(-lengths, kind="stable")
        return order[self.accelerator.process_index :: self.accelerator.num_processes]
