"""Fine-tune a model on one task and predict its test rows. TOKENS is the tasks' token folder."""

from pathlib import Path

from stages.common import Limit, param, run
from stages.launch import checkpoint_folder, relaunch
from taxalm.errors import TaxalmError
from taxalm.evaluation.predictions import save_predictions
from taxalm.evaluation.task import load_task
from taxalm.files import read_json
from taxalm.models.architecture import Architecture
from taxalm.models.backbone import Backbone
from taxalm.models.folder import load_model
from taxalm.models.untrained import new_network
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import load_sequences
from taxalm.training.checkpoint import Checkpoint
from taxalm.training.finetuning import finetune, predict_test_rows
from taxalm.training.settings import Budget, FineTuning
from taxalm.training.step import join_processes


def initial_network(folder: Path, seed: int) -> Backbone:
    if folder.name == "pretrained":
        return load_model(folder).network
    if folder.name != "scratch":
        raise TaxalmError(f"study.inits has {folder.name!r}. Use pretrained or scratch.")
    architecture = Architecture(**read_json(folder / "architecture.json"))
    return new_network(architecture, load_encoding(folder), seed)


def main(model: str, init: str, task: str, seed: str, tokens: str) -> None:
    settings = param("finetune", FineTuning)
    budget = Budget(param("budget.finetune_flops", Limit))
    relaunch("stages.finetune")

    network = initial_network(Path("models") / model / init, int(seed))
    rows = load_task(Path("data/tasks") / task)
    sequences = load_sequences(Path(tokens) / f"{task}.safetensors")
    with Checkpoint(checkpoint_folder()) as checkpoint:
        tuned = finetune(network, rows, sequences, settings, budget, int(seed), checkpoint)
        if join_processes().is_main_process:
            out = Path(f"results/finetune/{model}-{init}-{task}-{seed}.safetensors")
            save_predictions(out, predict_test_rows(tuned, rows, sequences))


if __name__ == "__main__":
    run(main)
