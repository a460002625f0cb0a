"""Small real objects for tests."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.models.architecture import Architecture
from taxalm.profiles.table import Profiles
from taxalm.tokens.sequences import Sequences
from taxalm.training.finetuning import FineTuning
from taxalm.training.settings import Optimisation

SMALL = Architecture(layers=2, hidden=16, heads=2)
SETTINGS = Optimisation(
    optimiser="adamw",
    learning_rate=1e-2,
    rate_width=None,
    weight_decay=1e-3,
    dropout=0.1,
    batch_size=8,
    warmup_steps=2,
    decay_share=1.0,
    max_epochs=3,
    eval_every=1,
    eval_unit="epochs",
    patience=5,
)


def tuning(**changes):
    base = FineTuning(
        **vars(SETTINGS),
        min_steps_per_epoch=1,
        pooling="eos",
        batch_by="row",
        centre_by_covariate=False,
        interaction=False,
    )
    return replace(base, **changes)


def profiles_of(samples, published=False, **metadata):
    """From one {lineage: abundance} a sample, with the values as given."""
    table = pd.DataFrame(samples, dtype=float).fillna(0)
    ids = [f"s{number}" for number in range(len(table))]
    return Profiles(
        sparse.csr_array(table.to_numpy()),
        list(table.columns),
        pd.DataFrame({"Sample": ids, **metadata}),
        published,
    )


def as_dicts(profiles):
    table = pd.DataFrame(profiles.abundances.toarray(), columns=profiles.lineages)
    return [row[row != 0].to_dict() for _, row in table.iterrows()]


def random_sequences(samples, seed=0, vocabulary=30, longest=12):
    """Each counts up from a random taxon, so there is something to learn."""
    rng = np.random.default_rng(seed)
    runs = (rng.integers(100) + np.arange(rng.integers(1, longest)) for _ in range(samples))
    return Sequences.from_lists([[2, *(5 + run % (vocabulary - 5)), 3] for run in runs])
