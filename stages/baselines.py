"""Predict one task's test rows with the linear and random forest baselines."""

from pathlib import Path

from stages.common import param, run
from taxalm.errors import TaxalmError
from taxalm.evaluation.baselines import BaselineSettings, run_baselines
from taxalm.evaluation.predictions import save_predictions
from taxalm.evaluation.task import load_task, load_task_profiles
from taxalm.files import atomic
from taxalm.tokens.encoding import load_encoding


def main(task: str, seed: str) -> None:
    if not seed.isdecimal():
        raise TaxalmError(f"The seed is {seed!r}. Give a whole number, zero or more.")
    settings = param("baselines", BaselineSettings)
    folder = Path("data/tasks", task)
    encoding = load_encoding(Path("data/vocab"))
    results = run_baselines(
        load_task(folder), load_task_profiles(folder), encoding, settings, int(seed)
    )
    with atomic(Path("results/baselines", f"{task}-{seed}")) as draft:
        for method, predictions in results.items():
            save_predictions(draft / f"{method}.safetensors", predictions)


if __name__ == "__main__":
    run(main)
