"""Real tokens a second in pretraining under the paper's recipe, ours beside the authors'."""

import os
from argparse import ArgumentParser

import numpy as np
import torch

from benchmarks import atlas_shape
from benchmarks.measure import isolated, matrix_peak, timed
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.hardware import best_device, has_bf16, keep_freed_memory
from taxalm.models.sizes import SIZES
from taxalm.tokens.encoding import CONTEXT
from taxalm.training.pretrain_gpt2 import Corpus, NextToken
from taxalm.training.recipes import RECIPES
from taxalm.training.step import Stepper

# Every batch holds the same lengths in another order.
LENGTHS = atlas_shape.sequences(1).lengths - 1
TOKENS = int(LENGTHS.sum())


def step_flops(size: str) -> float:
    moments = float(LENGTHS.mean()), float((LENGTHS**2).mean())
    return len(LENGTHS) * SIZES[size].training_flops(*moments, atlas_shape.VOCABULARY)


def ours(size: str, steps: int, precision: str, compiled: bool = False) -> float:
    """Seconds a step, after two of warm-up."""
    os.environ["TAXALM_PRECISION"] = precision
    keep_freed_memory()
    objective = NextToken(new_gpt2(SIZES[size], atlas_shape.VOCABULARY, seed=0))
    stepper = Stepper(objective, RECIPES["paper"].pretrain, seed=0)
    if compiled:
        objective.compile_parts()
    corpus = Corpus(atlas_shape.sequences(steps + 2))

    def run(numbers: range) -> float:
        losses = [stepper.step(corpus, np.arange(32) + 32 * step, step, 1.0) for step in numbers]
        return losses[-1].item()  # waits for the device

    run(range(2))
    return timed(lambda: run(range(2, steps + 2)))[1] / steps


def theirs(size: str, steps: int) -> float:
    from transformers import GPT2LMHeadModel

    from benchmarks import peer

    sequences = atlas_shape.sequences(steps + 1)
    ids = torch.zeros(len(sequences), CONTEXT, dtype=torch.long)
    real = torch.from_numpy(np.arange(CONTEXT) < sequences.lengths[:, None])
    ids[real] = torch.from_numpy(sequences.ids).long()
    batches = [
        {"input_ids": part, "attention_mask": part > 0, "labels": part.masked_fill(part == 0, -100)}
        for part in ids.split(32)
    ]
    model = GPT2LMHeadModel(peer.config_of(SIZES[size], atlas_shape.VOCABULARY))
    return peer.seconds_a_step(model, batches)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="6m", choices=SIZES)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--peer-steps", type=int, default=2)
    options = parser.parse_args()

    peer_seconds, memory = isolated(theirs, options.size, options.peer_steps)
    print(f"waypoint-bio, fp32: {TOKENS / peer_seconds:,.0f} tokens/s, {memory:.1f} GB")
    for precision in ["fp32", "bf16"] if has_bf16(best_device()) else ["fp32"]:
        seconds, memory = isolated(ours, options.size, options.steps, precision)
        peak = matrix_peak(half=precision == "bf16")
        print(
            f"taxalm, {precision}: {TOKENS / seconds:,.0f} tokens/s, {memory:.1f} GB, "
            f"{peer_seconds / seconds:.1f}x; {step_flops(options.size) / seconds / peak:.0%} "
            f"of the matrix peak of {peak / 1e9:,.0f} GFLOP/s"
        )


if __name__ == "__main__":
    main()
