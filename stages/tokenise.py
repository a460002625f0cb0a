"""Tokenise the training and validation samples of the corpus, once for all models."""

from pathlib import Path

from stages.common import run
from taxalm.files import atomic
from taxalm.profiles.parquet import iter_profiles
from taxalm.tokens.encode import encode
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import Sequences, save_sequences


def main() -> None:
    encoding = load_encoding(Path("data/vocab"))
    with atomic(Path("data/tokens/corpus")) as out:
        for part in ("train", "validation"):
            chunks = iter_profiles(Path(f"data/split/{part}.parquet"))
            sequences = Sequences.join(encode(chunk, encoding) for chunk in chunks)
            save_sequences(out / f"{part}.safetensors", sequences)


if __name__ == "__main__":
    run(main)
