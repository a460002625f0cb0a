"""How soon recipe=default reaches the validation loss of recipe=paper, on the pipeline's corpus."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import isolated, timed
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.sizes import SIZES
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import load_sequences
from taxalm.training.pretraining import pretrain
from taxalm.training.recipes import RECIPES
from taxalm.training.settings import Budget


def run(recipe: str, epochs: int) -> tuple[float, float]:
    """The best validation loss of a schedule of this length, and the seconds that it took."""
    network = new_gpt2(SIZES["tiny"], len(load_encoding(Path("data/vocab"))), seed=0)
    training = load_sequences(Path("data/tokens/corpus/train.safetensors"))
    validation = load_sequences(Path("data/tokens/corpus/validation.safetensors"))
    settings = replace(RECIPES[recipe].pretrain, max_epochs=epochs)
    record, seconds = timed(lambda: pretrain(network, training, validation, settings, Budget(), 0))
    print(
        f"{recipe}, {epochs} epochs: loss {record['val_loss']:.4f} in {seconds:.0f} s", flush=True
    )
    return record["val_loss"], seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, nargs="+", default=[3, 4, 6, 8, 12], help="To try.")
    options = parser.parse_args()
    (goal, paper_seconds), _ = isolated(run, "paper", 20)
    for epochs in options.epochs:
        (loss, seconds), _ = isolated(run, "default", epochs)
        if loss <= goal:
            print(f"Reached {paper_seconds / seconds:.1f}x sooner")
            return
    print("Not reached")


if __name__ == "__main__":
    main()
