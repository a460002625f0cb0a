"""Dropout whose masks belong to samples and not to batches.

On a CPU each sample draws from its own generator, so its masks are the same however a step is
divided among micro-batches and processes. Sixteen raw bits a value also cost far less than torch's
Bernoulli sampler. A GPU uses its own fused kernels, which are seeded once a step.
"""

import math

import numpy as np
import torch
from torch import Tensor


class Dropout:
    def __init__(self, rate: float, seeds: np.ndarray) -> None:
        """``seeds`` is (samples,)."""
        self.rate = rate
        self._generators = [np.random.SFC64(seed) for seed in seeds.tolist()]
        self._threshold = round(rate * 2**16)
        self._scale = np.float32(2**16 / (2**16 - self._threshold))

    def mask(self, sample: int, shape: tuple[int, ...]) -> Tensor:
        """Zero for a dropped value and 1 / (1 - rate) for a kept one."""
        return self._scaled(self._bits(sample, math.prod(shape))).view(shape)

    def rows(self, states: Tensor, lengths: list[int]) -> Tensor:
        """Drop values of (tokens, width) states whose rows belong to samples of these lengths."""
        width = states.shape[1]
        bits = [self._bits(sample, length * width) for sample, length in enumerate(lengths)]
        return states * self._scaled(np.concatenate(bits)).view_as(states).to(states.dtype)

    def _bits(self, sample: int, count: int) -> np.ndarray:
        return self._generators[sample].random_raw(-(-count // 4)).view(np.uint16)[:count]

    def _scaled(self, bits: np.ndarray) -> Tensor:
        return torch.from_numpy(np.multiply(bits >= self._threshold, self._scale))
