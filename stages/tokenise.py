"""Tokenise the training and validation samples of the corpus, once for all models."""

from pathlib import Path

from stages.common import param, run
from taxalm.files import atomic
from taxalm.profiles.parquet import iter_profiles, read_columns
from taxalm.profiles.weights import COLUMNS, even_draws
from taxalm.tokens.encode import encode
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import Sequences, save_sequences


def main() -> None:
    encoding = load_encoding(Path("data/vocab"))
    with atomic(Path("data/tokens/corpus")) as out:
        for part in ("train", "validation"):
            path = Path(f"data/split/{part}.parquet")
            sequences = Sequences.join(encode(chunk, encoding) for chunk in iter_profiles(path))
            if param("tokenise.even_draws", bool):
                # A repeat in validation is only a weight, while one in training is memorised.
                repeats = param("tokenise.repeats", bool) or part == "validation"
                sequences = sequences.take(even_draws(read_columns(path, COLUMNS), 0, repeats))
            save_sequences(out / f"{part}.safetensors", sequences)


if __name__ == "__main__":
    run(main)
