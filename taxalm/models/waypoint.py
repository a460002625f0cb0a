"""Read a published Waypoint folder. Its bundled tokenizer code is never run."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from taxalm.errors import TaxalmError
from taxalm.files import read_json, reading
from taxalm.models.folder import LanguageModel, load_network
from taxalm.tokens.encoding import Encoding

REVISIONS = {
    "outpost-bio/Waypoint-6m": "2f14877d9ed09b7354dbd205bd426d94da3d616c",
    "outpost-bio/Waypoint-45m": "1664ab5ec88b4bdf571f2512968f99dc222ce0ac",
    "outpost-bio/Waypoint-170m": "eb7d87184a73d5c0475379c408c7412cd0514678",
}
STATISTICS = "token_std_means.parquet"


def load_waypoint(folder: Path) -> LanguageModel:
    if not (folder / STATISTICS).exists():
        raise TaxalmError(
            f"{folder} has no {STATISTICS}, so samples cannot be ordered as the model learned "
            "them. Copy that file from the published checkpoint."
        )
    vocabulary = read_json(folder / "vocab.json")
    tokens = sorted(vocabulary, key=vocabulary.get)
    if [vocabulary[token] for token in tokens] != list(range(len(tokens))):
        raise TaxalmError(f"{folder / 'vocab.json'} has gaps in its ids. Copy it again.")
    with reading(folder / STATISTICS, pa.ArrowException, OSError, KeyError):
        statistics = pd.read_parquet(folder / STATISTICS)[["mean", "std"]].reindex(tokens)
    settings = read_json(folder / "tokenizer_config.json")
    encoding = Encoding(
        tokens,
        statistics["mean"].fillna(0).to_numpy(float),
        statistics["std"].fillna(np.inf).to_numpy(float),  # its code gives these a z-score of 0
        rank=settings.get("rank"),
        scheme="waypoint",
        fallback=settings.get("fallback_to_higher_rank", False),
    )
    return LanguageModel(load_network(folder, len(tokens)), encoding)
