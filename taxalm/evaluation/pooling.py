"""Score a method on all the splits of a task.

Macro-F1 and R² come from the pooled predictions of the folds, where each row counts once. The
areas under the curves are means over folds, since two folds' probabilities do not compare.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from taxalm.evaluation.predictions import Predictions
from taxalm.evaluation.scoring import TaskScore, mean_of, score_task
from taxalm.evaluation.splits import splits_of
from taxalm.evaluation.task import SPLIT, Task


def score_splits(task: Task, predictions: list[Predictions]) -> TaskScore:
    folds = list(zip(splits_of(task), predictions, strict=True))
    scores = [score_task(*fold) for fold in folds]
    if len(folds) == 1:
        return scores[0]
    # The pooled task knows every class from its training rows, and tests the folds in order.
    tested = [split.rows.iloc[split.positions("test")] for split, _ in folds]
    rows = pd.concat([task.rows.assign(**{SPLIT: "train"}), *tested], ignore_index=True)
    whole, pooled = replace(task, rows=rows), Predictions({})
    for target in task.targets:
        outputs, calls = zip(*(_widened(*fold, target, whole) for fold in folds), strict=True)
        pooled.outputs[target] = np.concatenate(outputs)
        pooled.calls[target] = np.concatenate(calls)
    score = score_task(whole, pooled)
    for area in {"roc_auc", "pr_auc"} & set(score.metrics):
        score.metrics[area] = mean_of(each.metrics.get(area, np.nan) for each in scores)
    return score


def _widened(
    split: Task, predictions: Predictions, target: str, whole: Task
) -> tuple[np.ndarray, np.ndarray]:
    """A fold's outputs and calls over all the classes. Those that it never saw get zero."""
    rows, outputs = len(split.positions("test")), predictions.outputs.get(target)
    if whole.kind == "regression":
        return np.zeros(rows) if outputs is None else outputs, np.zeros(rows)
    wide = np.zeros((rows, len(whole.levels(target))))
    if outputs is None:  # no training row of this fold has a label
        return wide, np.zeros(rows, dtype=int)
    columns = pd.Index(whole.levels(target)).get_indexer(split.levels(target))
    wide[:, columns] = outputs
    return wide, columns[predictions.calls.get(target, outputs.argmax(axis=1))]
