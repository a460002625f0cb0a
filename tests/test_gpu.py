"""What only a GPU can show. `python -m benchmarks.gpu` checks the same and times it."""

import numpy as np
import pytest
import torch

from benchmarks import atlas_shape
from benchmarks.gpu import CHECKED, CHECKS, DROPOUTS, gradient_error, state_error
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.sizes import SIZES
from taxalm.training.pretrain_gpt2 import Corpus, NextToken
from taxalm.training.recipes import RECIPES
from taxalm.training.step import Stepper

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("size", CHECKED)
@pytest.mark.parametrize(("precision", "compiled", "limit"), CHECKS)
def test_gradients_equal_the_cpus(monkeypatch, precision, compiled, limit, size):
    monkeypatch.setenv("TAXALM_PRECISION", precision)
    assert gradient_error(torch.device("cuda"), precision, compiled, size) < limit


@pytest.mark.parametrize("size", CHECKED)
@pytest.mark.parametrize(("rate", "limit"), DROPOUTS)
def test_predictions_and_dropout_equal_the_cpus(monkeypatch, rate, limit, size):
    monkeypatch.setenv("TAXALM_PRECISION", "auto")
    assert state_error(torch.device("cuda"), size, rate) < limit


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_step_never_waits_for_the_device(monkeypatch, recipe):
    monkeypatch.setenv("TAXALM_PRECISION", "bf16")
    objective = NextToken(new_gpt2(SIZES["tiny"], atlas_shape.VOCABULARY, seed=0))
    stepper, corpus = (
        Stepper(objective, RECIPES[recipe].pretrain, 0),
        Corpus(atlas_shape.sequences(1)),
    )
    first = stepper.step(corpus, np.arange(32), 0, 1.0)
    torch.cuda.set_sync_debug_mode("error")
    try:
        second = stepper.step(corpus, np.arange(32), 1, 1.0)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert second < first
