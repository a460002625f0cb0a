"""Save one of `reads.controls`: the base encoder before any training, or DNABERT."""

from pathlib import Path

from stages.common import param, run
from taxalm.errors import TaxalmError
from taxalm.reads.metaberta.design import Design
from taxalm.reads.metaberta.dnabert import Dnabert, Published
from taxalm.reads.metaberta.encoder import Encoder, save_encoder


def main(name: str) -> None:
    folder = Path("models/reads") / name
    if name == "untrained":
        save_encoder(folder, Encoder(param("reads.encoder", Design), param("seed", int)))
    elif name == "dnabert":
        published = param("reads.dnabert", Published)
        Dnabert(published.source, published.revision).save(folder)
    else:
        raise TaxalmError(f"There is no control {name!r}. Choose untrained or dnabert.")


if __name__ == "__main__":
    run(main)
