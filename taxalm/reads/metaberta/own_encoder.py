"""An encoder for a user's reference, which `taxalm reads embed` then applies to reads."""

from pathlib import Path

from taxalm.errors import TaxalmError
from taxalm.files import cache_folder
from taxalm.profiles.taxonomy import RANKS
from taxalm.reads.metaberta.design import Design
from taxalm.reads.metaberta.embedding import open_encoder
from taxalm.reads.metaberta.encoder import Encoder, save_encoder
from taxalm.reads.metaberta.finetuning import Views, finetune
from taxalm.reads.reference import Reference
from taxalm.reads.taxa import taxon_codes
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.settings import Budget, Optimisation

# conf/reads/common.yaml holds the same for the pipeline.
SETTINGS = Optimisation(
    optimiser="muon",
    learning_rate=1e-2,
    rate_width=128,
    weight_decay=0.03,
    dropout=0.0,
    batch_size=128,
    warmup_steps=50,
    decay_share=0.7,
    max_epochs=40,
    eval_every=1,
    eval_unit="epochs",
    patience=40,
)


def train_encoder(
    folder: Path, reference: Reference, start: Path | None, steps: int, seed: int
) -> None:
    """Fine-tune on both strands, down to genus. A killed run resumes."""
    encoder = open_encoder(start) if start else Encoder(Design(), seed)
    if not isinstance(encoder, Encoder):
        raise TaxalmError(f"{start} is a DNABERT, which is only used frozen. Leave out --from.")
    codes = taxon_codes(reference.lineages)[:, : RANKS.index("genus") + 1]
    views, budget = Views(either_strand=True), Budget(steps=steps)
    with Checkpoint(cache_folder() / "checkpoints") as checkpoint:
        finetune(encoder, reference.dna, codes, views, SETTINGS, budget, seed, checkpoint)
        save_encoder(folder, encoder)
