"""Check the GPU path against the CPU, time all nine sizes, and project the paper's study."""

import os
import sys

import numpy as np
import torch

from benchmarks import atlas_shape, pretraining
from benchmarks.measure import isolated, matrix_peak
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.hardware import autocast
from taxalm.models.sizes import SIZES
from taxalm.training.pretrain_gpt2 import Corpus, NextToken
from taxalm.training.recipes import RECIPES

STEPS_AN_EPOCH = atlas_shape.SAMPLES * 0.9 * 0.9 / 32
# Two passes an epoch over a validation set a ninth as large, each a third of the cost of training.
VALIDATION_OVERHEAD = 1 + 2 / 9 / 3
# Precision, compilation, and the relative error of the gradient that they may cause.
CHECKS = [("fp32", False, 1e-3), ("bf16", False, 0.05), ("bf16", True, 0.05)]


def gradient_error(device: torch.device, precision: str, compiled: bool) -> float:
    """The relative distance of one batch's gradient from that of the CPU in fp32."""
    gradients: list[torch.Tensor] = []
    for place, arithmetic in ((torch.device("cpu"), "fp32"), (device, precision)):
        os.environ["TAXALM_PRECISION"] = arithmetic
        objective = NextToken(new_gpt2(SIZES["6m"], atlas_shape.VOCABULARY, seed=0)).to(place)
        if compiled and gradients:
            objective.compile_parts()
        with autocast(place, training=True):
            loss = objective(
                Corpus(atlas_shape.sequences(1)).collate(np.arange(32), place, 0, None)
            )
        loss.backward()
        parts = [
            weight.grad.flatten() for weight in objective.parameters() if weight.grad is not None
        ]
        gradients.append(torch.cat(parts).cpu())
    return float((gradients[1] - gradients[0]).norm() / gradients[0].norm())


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This needs a CUDA GPU, and torch finds none.")
    print(torch.cuda.get_device_name())
    for precision, compiled, limit in CHECKS:
        error, _ = isolated(gradient_error, torch.device("cuda"), precision, compiled)
        print(f"{precision}{', compiled' * compiled}: gradient off by {error:.1e} of the CPU's")
        if not error < limit:
            sys.exit(f"That is over the limit of {limit}.")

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
