"""The peers: the authors' waypoint-bio 1.0.2, and plain transformers used with care."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
import torch
from transformers import GPT2Config
from waypoint_bio.tokenizer import TaxonomicTokenizer

from taxalm.models.architecture import Architecture
from taxalm.models.hardware import autocast, best_device
from taxalm.profiles.table import Profiles
from taxalm.tokens.encoding import CONTEXT, Encoding
from taxalm.tokens.sequences import Sequences


def rows_of(profiles: Profiles) -> pd.DataFrame:
    matrix, lineages = profiles.abundances, np.array(profiles.lineages, dtype=object)
    columns = {"Taxa": lineages[matrix.indices], "Relative Abundances": matrix.data}
    return pd.DataFrame({name: np.split(columns[name], matrix.indptr[1:-1]) for name in columns})


def tokenizer_of(encoding: Encoding) -> tuple[TaxonomicTokenizer, pd.DataFrame]:
    """Its tokenizer and statistics, on our vocabulary."""
    vocabulary = {token: number for number, token in enumerate(encoding.tokens)}
    tokenizer = TaxonomicTokenizer(vocabulary, rank="genus", fallback_to_higher_rank=True)
    return tokenizer, pd.DataFrame({"mean": encoding.mean, "std": encoding.std}, encoding.tokens)


def config_of(size: Architecture, vocabulary: int) -> GPT2Config:
    shape = {"n_layer": size.layers, "n_embd": size.hidden, "n_head": size.heads}
    ids = {"vocab_size": vocabulary, "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    return GPT2Config.from_dict({"n_positions": CONTEXT, **shape, **ids})


def padded(sequences: Sequences, length: int | None = None) -> torch.Tensor:
    """(samples, length or the longest's) ids, with zeros on the right."""
    real = np.arange(length or sequences.lengths.max()) < sequences.lengths[:, None]
    ids = np.zeros(real.shape, dtype=np.int64)
    ids[real] = sequences.ids
    return torch.from_numpy(ids)


def seconds_a_step(
    model: torch.nn.Module, batches: Sequence[Sequence[dict[str, Any]]], mixed: bool = False
) -> float:
    """The step of transformers' Trainer, over each batch's parts. The first is a warm-up.

    ``mixed`` gives it the precision that taxalm trains in. The authors' trainer has fp32.
    """
    device = best_device()
    optimiser = torch.optim.AdamW(model.to(device).train().parameters(), 1e-3, fused=True)
    ends = []
    for batch in batches:
        for part in batch:
            with autocast(device, training=True) if mixed else nullcontext():
                loss = model(**{name: values.to(device) for name, values in part.items()})["loss"]
            loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        loss.item()
        ends.append(time.perf_counter())
    return float(np.diff(ends).mean())
