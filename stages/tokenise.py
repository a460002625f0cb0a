"""Tokenise the pretraining partition, and count the whole corpus's tokens (Table 5)."""

from pathlib import Path

import numpy as np

from stages.common import run
from taxalm.files import atomic, write_json
from taxalm.profiles.parquet import iter_profiles
from taxalm.profiles.partition import PARTS
from taxalm.profiles.taxonomy import Rank
from taxalm.tokens.encode import encode
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import Sequences, save_sequences
from taxalm.tokens.taxa import count_tokens


def main() -> None:
    encoding = load_encoding(Path("data/vocab"))
    lengths: dict[Rank, list[np.ndarray]] = {"genus": [], "species": []}
    with atomic(Path("data/tokens/corpus")) as out:
        for part in PARTS:
            encoded = []
            for chunk in iter_profiles(Path(f"data/split/{part}.parquet")):
                for rank, counts in lengths.items():
                    counts.append(count_tokens(chunk, rank))
                if part != "benchmark":
                    encoded.append(encode(chunk, encoding))
            if encoded:
                save_sequences(out / f"{part}.safetensors", Sequences.join(encoded))
        histograms = {rank: np.bincount(np.hstack(lengths[rank])).tolist() for rank in lengths}
        write_json(out / "statistics.json", {"vocabulary": len(encoding), "lengths": histograms})


if __name__ == "__main__":
    run(main)
