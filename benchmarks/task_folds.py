"""One of the pipeline's tasks, cross-validated over all its rows: fine-tuning beside the forest.

Scores are R² or macro-F1 of the pooled predictions, averaged over the task's targets.
"""

from argparse import ArgumentParser
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, r2_score
from sklearn.model_selection import GroupKFold

from taxalm.evaluation.forest import paper_forest
from taxalm.evaluation.task import COMMUNITY, GROUP, SPLIT, Task, load_task, load_task_profiles
from taxalm.models.architecture import PACKAGED
from taxalm.models.backbone import Backbone
from taxalm.models.locate import open_model
from taxalm.models.untrained import new_network
from taxalm.profiles.groups import split_groups
from taxalm.profiles.parquet import read_profiles
from taxalm.profiles.table import SAMPLE, STUDY
from taxalm.tokens.encode import encode
from taxalm.tokens.sequences import Sequences
from taxalm.tokens.taxa import token_table
from taxalm.training.finetuning import finetune, predict_test_rows
from taxalm.training.recipes import RECIPES
from taxalm.training.settings import Budget

_TREES = 100


def by_forest(task: Task, features: np.ndarray) -> pd.DataFrame:
    test = task.positions("test")
    found = pd.DataFrame(index=test)
    for target in task.targets:
        labels = task.rows[target].drop(test).dropna()
        forest = paper_forest(task.kind, 0, _TREES).fit(features[labels.index], labels)
        found[target] = forest.predict(features[test])
    return found


def by_network(task: Task, network: Backbone, sequences: Sequences, budget: Budget) -> pd.DataFrame:
    tuned = finetune(deepcopy(network), task, sequences, RECIPES["default"].finetune, budget, 0)
    found = predict_test_rows(tuned, task, sequences).outputs
    if task.kind == "classification":
        found = {name: np.array(task.levels(name))[found[name].argmax(axis=1)] for name in found}
    return pd.DataFrame(found, index=task.positions("test"))


def score(task: Task, found: pd.DataFrame) -> float:
    truths = [task.rows[target].dropna() for target in task.targets]
    pairs = [(truth, found[truth.name][truth.index]) for truth in truths if truth.nunique() > 1]
    if task.kind == "regression":
        return float(np.mean([r2_score(*pair) for pair in pairs]))
    return float(np.mean([f1_score(a, b, labels=a.unique(), average="macro") for a, b in pairs]))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, help="such as data/tasks/metabolite")
    parser.add_argument("--model", default=PACKAGED)
    parser.add_argument("--studies", type=Path, help="keep the studies of this corpus file whole")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--flops", type=float, help="for each fine-tuning")
    options = parser.parse_args()
    task, profiles = load_task(options.task), load_task_profiles(options.task)
    model, rows = open_model(options.model, match_names=True), task.rows
    sequences = encode(profiles, model.encoding)
    features = token_table(profiles, "genus")[0].astype(np.float32).toarray()[rows[COMMUNITY]]
    if task.covariate:
        features = np.hstack([features, pd.get_dummies(rows[task.covariate])])
    units = rows[GROUP]
    if options.studies:
        study_of = read_profiles(options.studies).metadata.set_index(SAMPLE)[STUDY]
        units = rows[COMMUNITY].map(profiles.metadata[SAMPLE].map(study_of))
    networks = {
        "pretrained": model.network,
        "scratch": new_network(model.network.architecture, model.encoding, 0),
    }

    found: dict[str, list[pd.DataFrame]] = {name: [] for name in [*networks, "forest"]}
    for train, _ in GroupKFold(options.folds, shuffle=True, random_state=0).split(
        rows, None, units
    ):
        split = np.full(len(rows), "test", dtype=object)
        split[train] = split_groups(rows[GROUP][train], {"train": 0.9, "validation": 0.1}, 0)
        fold = replace(task, rows=rows.assign(**{SPLIT: split}))
        found["forest"].append(by_forest(fold, features))
        for name, network in networks.items():
            found[name].append(by_network(fold, network, sequences, Budget(options.flops)))
    print(f"{len(rows):,} rows in {units.nunique():,} groups")
    for name, parts in found.items():
        print(f"{name}: {score(task, pd.concat(parts)):.3f}")


if __name__ == "__main__":
    main()
