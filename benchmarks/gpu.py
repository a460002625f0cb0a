"""Check the GPU path against the CPU, time all nine sizes, and project the paper's study."""

import os
import sys
from dataclasses import replace

import numpy as np
import torch

from benchmarks import atlas_shape, pretraining
from benchmarks.measure import isolated, matrix_peak
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.hardware import autocast
from taxalm.models.layout import make_batch
from taxalm.models.set import SetEncoder
from taxalm.models.sizes import SIZES
from taxalm.training.objective import Objective
from taxalm.training.pretrain_gpt2 import Corpus, NextToken
from taxalm.training.pretrain_set import Reconstruction, SetExamples
from taxalm.training.recipes import RECIPES

STEPS_AN_EPOCH = atlas_shape.SAMPLES * 0.9 * 0.9 / 32
# Two passes an epoch over a validation set a ninth as large, each a third of the cost of training.
VALIDATION_OVERHEAD = 1 + 2 / 9 / 3
# Precision, compilation, and the relative error of the gradient that they may cause.
CHECKS = [("fp32", False, 1e-3), ("bf16", False, 0.05), ("bf16", True, 0.05)]
DROPOUTS = [(0.0, 1e-3), (0.1, 0.03)]  # a rate, and the error of the states that is allowed at it
CHECKED = ["6m", "set-base"]


def gradient_error(device: torch.device, precision: str, compiled: bool, size: str) -> float:
    """The relative distance of one batch's gradient from that of the CPU in fp32."""
    gradients: list[torch.Tensor] = []
    for place, arithmetic in ((torch.device("cpu"), "fp32"), (device, precision)):
        os.environ["TAXALM_PRECISION"] = arithmetic
        objective, examples = _objective(size)
        objective.to(place)
        if compiled and gradients:
            objective.compile_parts()
        with autocast(place, training=True):
            loss = objective(examples.collate(np.arange(32), place, 0, None))
        loss.backward()
        parts = [
            weight.grad.flatten() for weight in objective.parameters() if weight.grad is not None
        ]
        gradients.append(torch.cat(parts).cpu())
    return float((gradients[1] - gradients[0]).norm() / gradients[0].norm())


@torch.no_grad()
def state_error(device: torch.device, size: str, rate: float) -> float:
    """Without dropout, the relative distance of predicted states from the CPU's.

    Masks differ between devices, so with dropout it compares how far each moves the states.
    """
    os.environ["TAXALM_PRECISION"] = "auto"
    objective, examples = _objective(size)

    def states(place: torch.device, rate: float) -> torch.Tensor:
        with autocast(place, training=rate > 0):
            batch = make_batch(examples.sequences, place, rate, np.arange(32))
            return objective.network.to(place)(batch).float().cpu()

    cpu = torch.device("cpu")
    plain = states(cpu, 0)
    moved = (states(device, rate) - plain).norm()
    return float(
        abs(moved / (states(cpu, rate) - plain).norm() - 1) if rate else moved / plain.norm()
    )


def _objective(size: str) -> tuple[Objective, Corpus | SetExamples]:
    sequences = atlas_shape.sequences(1)
    if SIZES[size].kind == "gpt2":
        return NextToken(new_gpt2(SIZES[size], atlas_shape.VOCABULARY, seed=0)), Corpus(sequences)
    shares = np.random.default_rng(0).random(len(sequences.ids), dtype=np.float32)
    sequences = replace(sequences, abundances=shares)
    torch.manual_seed(0)
    network = SetEncoder(SIZES[size], torch.arange(atlas_shape.VOCABULARY)[:, None] + 1)
    return Reconstruction(network, sequences, seed=0), SetExamples(sequences)


def _check(what: str, error: float, limit: float) -> None:
    print(f"{what} off by {error:.1e} of the CPU's")
    if not error < limit:
        sys.exit(f"That is over the limit of {limit}.")


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This needs a CUDA GPU, and torch finds none.")
    print(torch.cuda.get_device_name())
    gpu = torch.device("cuda")
    for size in CHECKED:
        for precision, compiled, limit in CHECKS:
            error, _ = isolated(gradient_error, gpu, precision, compiled, size)
            _check(f"{size}, {precision}{', compiled' * compiled}: gradient", error, limit)
        for rate, limit in DROPOUTS:
            _check(
                f"{size}, dropout {rate}: states", isolated(state_error, gpu, size, rate)[0], limit
            )

    peak, hours = matrix_peak(half=True), 0.0
    epochs = RECIPES["paper"].pretrain.max_epochs
    print(f"bf16 matrix peak: {peak / 1e12:,.0f} TFLOP/s. Hours are projected for {epochs} epochs.")
    for size in [name for name in SIZES if SIZES[name].kind == "gpt2" and name != "tiny"]:
        seconds, _ = isolated(pretraining.ours, size, 200, "bf16", True)
        run = seconds * STEPS_AN_EPOCH * epochs * VALIDATION_OVERHEAD / 3600
        hours += run
        print(
            f"{size}: {pretraining.TOKENS / seconds:,.0f} tokens/s, "
            f"{pretraining.step_flops(size) / seconds / peak:.0%} of the peak, {run:.1f} hours"
        )
    print(f"All nine, with no early stop: {hours:.1f} hours")


if __name__ == "__main__":
    main()
