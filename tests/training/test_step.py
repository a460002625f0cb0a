"""A training step reads nothing back from the device, which is what lets a GPU replay it.

These tests need no GPU. They run on torch's meta device, whose tensors have shapes and no values,
so any read raises an error.
"""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import torch

from taxalm.models import hardware
from taxalm.training import processes, step
from taxalm.training.step import Stepper
from tests.support import SETTINGS
from tests.training.objectives import OBJECTIVES, next_token


@pytest.fixture(autouse=True)
def meta_device(monkeypatch):
    monkeypatch.setattr(processes, "best_device", lambda: torch.device("meta"))
    monkeypatch.setitem(hardware._MICRO_BATCH_TOKENS, "meta", 32_768)
    monkeypatch.setattr(step, "StepGraphs", Uncaptured)
    # The meta device has neither AdamW's fused kernel nor autocast.
    monkeypatch.setattr(torch, "_fused_adamw_", lambda *tensors, **settings: None)
    monkeypatch.setattr(torch, "autocast", lambda *device, **settings: nullcontext())


class Uncaptured:
    """Calls the function that a GPU would capture."""

    calls = 0

    def run(self, whole_step, *inputs):
        self.calls += 1
        return whole_step(*inputs)


@pytest.mark.parametrize("build", OBJECTIVES)
def test_a_step_reads_no_value(build):
    objective, examples = build()
    stepper = Stepper(objective, replace(SETTINGS, optimiser="muon", dropout=0.1), seed=0)
    loss = stepper.step(examples, np.arange(8), step=0, rate_factor=1.0)
    assert loss.is_meta
    assert stepper.graphs.calls == 1


@pytest.mark.parametrize("read", [torch.Tensor.item, torch.Tensor.cpu, torch.nonzero, bool])
def test_a_read_would_be_noticed(read):
    objective, examples = next_token()
    objective.register_forward_hook(lambda _, __, loss: read(loss.sum()))
    with pytest.raises((RuntimeError, NotImplementedError), match=r"(?i)meta|data-independent"):
        Stepper(objective, SETTINGS, seed=0).step(examples, np.arange(8), step=0, rate_factor=1.0)
