"""Pretrain one of `reads.encoders` by masking k-mers."""

from pathlib import Path

from stages.common import Limit, param, run
from stages.launch import checkpoint_folder, relaunch
from taxalm.files import atomic, write_json
from taxalm.reads.metaberta.design import Design, variant
from taxalm.reads.metaberta.encoder import Encoder, save_encoder
from taxalm.reads.metaberta.masking import Masking, pretrain
from taxalm.tokens.sequences import load_sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.settings import Budget, Optimisation
from taxalm.training.step import join_processes


def main(name: str) -> None:
    design, _ = variant(name, param("reads.encoder", Design), 0)
    masking, settings = param("reads.masking", Masking), param("reads.pretrain", Optimisation)
    budget, seed = Budget(tokens=param("reads.budget.pretrain_tokens", Limit)), param("seed", int)
    relaunch("stages.reads_pretrain")

    training = load_sequences(Path(f"data/reads/corpus/{name}/train.safetensors"))
    held = load_sequences(Path(f"data/reads/corpus/{name}/validation.safetensors"))
    encoder = Encoder(design, seed)
    with Checkpoint(checkpoint_folder()) as checkpoint:
        record = pretrain(encoder, training, held, masking, settings, budget, seed, checkpoint)
        if join_processes().is_main_process:
            with atomic(Path("models/reads") / name) as draft:
                save_encoder(draft, encoder)
                write_json(draft / "training.json", record)


if __name__ == "__main__":
    run(main)
