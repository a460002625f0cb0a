"""Draw the pretraining fragments of one of `reads.encoders` from the genomes."""

from pathlib import Path

from stages.common import param, run, write_report
from taxalm.arrays import save_arrays
from taxalm.files import atomic
from taxalm.reads.metaberta.corpus import draw_fragments, hold_out, spectra
from taxalm.reads.metaberta.design import Design, variant
from taxalm.tokens.sequences import save_sequences


def main(name: str) -> None:
    design, count = variant(name, param("reads.encoder", Design), param("reads.fragments", int))
    folder = Path("data/raw/reads") / param("reads.name", str) / "genomes"
    genomes = sorted(folder.glob("[!.]*"))
    fragments = draw_fragments(genomes, design.length, count, param("seed", int))
    training, validation = hold_out(fragments)
    with atomic(Path("data/reads/corpus") / name) as draft:
        save_sequences(draft / "train.safetensors", training)
        save_sequences(draft / "validation.safetensors", validation)
        save_arrays(draft / "spectra.safetensors", spectra(fragments))
        note = f"Drew {len(fragments):,} fragments of {design.length} bases"
        write_report(draft, [f"{note} from {len(genomes):,} genomes."], fragments=len(fragments))


if __name__ == "__main__":
    run(main)
