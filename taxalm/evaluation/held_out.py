"""Every metric of a user's held-out predictions, each with a bootstrap interval.

Two folds' models need not agree on what a probability of 0.6 means, least of all when each fold is
another study. So the metrics of ranking are taken within each fold, and then averaged.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Self

import numpy as np
from sklearn.calibration import calibration_curve

from taxalm.evaluation import metrics
from taxalm.evaluation.bootstrap import Estimate, bootstrap, times_drawn
from taxalm.evaluation.ranking import Curve, pair_areas

SENSITIVITY = "sensitivity_at_90_specificity"
TITLES = {
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
    "roc_auc": "ROC AUC",
    "pr_auc": "PR AUC",
    SENSITIVITY: "Sensitivity at 90% specificity",
    "brier": "Brier score",
    "calibration_error": "Calibration error",
    "r2": "R²",
    "mae": "Mean absolute error",
    "correlation": "Correlation",
}
_SEED = 0  # all methods share their resamples, so that differences are paired
_MOST_BINS, _ROWS_A_BIN = 8, 15
_MANY_CLASSES, _FEWER_RESAMPLES = 10, 200  # the areas take time for each pair of classes
_MOST_CELLS = 4_000_000  # of a (resamples, rows) array

Scores = dict[str, Estimate]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One method's predictions for labelled rows that it had not seen.

    Attributes:
        truth: (rows,) class codes, or values. A code past the last output is a class that the
            method never learned.
        outputs: (rows, classes) probabilities, or (rows, 1) values.
        calls: (rows,) the predicted class codes, or values.
        groups: (rows,) codes of the units that are resampled whole, such as subjects.
        folds: (rows,) codes of the model that made each prediction.
    """

    truth: np.ndarray
    outputs: np.ndarray
    calls: np.ndarray
    groups: np.ndarray
    folds: np.ndarray

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(cls))
        )

    @property
    def predicted(self) -> np.ndarray:
        """(rows,) false where the prediction was withheld."""
        return ~np.isnan(self.outputs[:, 0])

    @property
    def is_regression(self) -> bool:
        return self.outputs.shape[1] == 1

    @property
    def ranking_metric(self) -> str:
        return "correlation" if self.is_regression else "roc_auc"

    def by_fold(self) -> list[np.ndarray]:
        return [np.flatnonzero(self.folds == fold) for fold in np.unique(self.folds)]


def score_held_out(held_out: HeldOut, positive: int | None = None) -> Scores:
    """The metrics of ``TITLES`` that these rows define. ``positive`` is the code of the cases."""
    groups = np.unique(held_out.groups, return_inverse=True)[1]
    truth, calls, count = held_out.truth, held_out.calls, groups.max() + 1
    if held_out.is_regression:
        scores = {
            "r2": bootstrap(metrics.error_tallies(truth, calls, groups), metrics.r2_of, _SEED)
        }
    else:
        tallies = metrics.class_tallies(truth, calls, groups)
        scores = {
            "macro_f1": bootstrap(tallies, metrics.macro_f1_of, _SEED).centred(),
            "balanced_accuracy": bootstrap(tallies, metrics.balanced_accuracy_of, _SEED).centred(),
        }
    # The first row counts each group once, and so gives the score itself.
    drawn = np.vstack([np.ones(count, np.uint8), times_drawn(count, _SEED)])
    if held_out.outputs.shape[1] > _MANY_CLASSES:
        drawn = drawn[: 1 + _FEWER_RESAMPLES]
    parts = defaultdict(list)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a resample can leave a metric undefined
        for block in np.array_split(
            drawn, min(len(drawn) * len(truth) // _MOST_CELLS + 1, len(drawn))
        ):
            for name, values in _weighted(held_out, positive, block[:, groups] * 1.0).items():
                parts[name].append(values)
    for name, blocks in parts.items():
        value, *draws = np.concatenate(blocks)
        scores[name] = Estimate(float(value), np.where(count > 1, draws, np.nan))
    if "calibration_error" in scores:
        # Resampling adds noise to every bin, which can only raise a mean absolute gap.
        scores["calibration_error"] = scores["calibration_error"].centred()
    return {name: each for name, each in scores.items() if np.isfinite(each.value)}


def calibration_points(held_out: HeldOut, positive: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The observed share and the mean probability in each bin of about equal size."""
    happened, probability = _forecasts(held_out, positive)
    return calibration_curve(
        happened, probability, n_bins=_bins(len(happened)), strategy="quantile"
    )


def _weighted(
    held_out: HeldOut, positive: int | None, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """By metric, (resamples,) values from (resamples, rows) weights."""
    truth, outputs, total = held_out.truth, held_out.outputs, weights.sum(axis=1)
    folds = held_out.by_fold()
    if held_out.is_regression:
        correlations = [_correlation(truth[at], outputs[at, 0], weights[:, at]) for at in folds]
        return {
            "mae": weights @ np.abs(truth - outputs[:, 0]) / total,
            "correlation": np.nanmean(correlations, axis=0),
        }
    found = _areas(held_out, positive, weights)
    if positive is not None:
        curves = (
            Curve(truth[at] == positive, outputs[at, positive], weights[:, at]) for at in folds
        )
        found[SENSITIVITY] = np.nanmean([curve.sensitivity() for curve in curves], axis=0)
    # Halving the sum over classes gives the usual score for two, and a range of 0 to 1 for any.
    own = np.where(
        truth < outputs.shape[1], outputs[np.arange(len(truth)), truth % outputs.shape[1]], 0
    )
    found["brier"] = weights @ ((outputs**2).sum(axis=1) - 2 * own + 1) / 2 / total
    happened, probability = _forecasts(held_out, positive)
    edges = np.quantile(probability, np.linspace(0, 1, _bins(len(truth)) + 1)[1:-1])
    bins = np.searchsorted(edges, probability)[:, None] == np.arange(len(edges) + 1)
    gaps = weights @ (bins * (happened - probability)[:, None])
    found["calibration_error"] = np.abs(gaps).sum(axis=1) / total
    return found


def _areas(held_out: HeldOut, positive: int | None, weights: np.ndarray) -> dict[str, np.ndarray]:
    """Each pair of classes is averaged over the folds that hold both, and then the pairs are."""
    by_pair = defaultdict(list)
    for rows in held_out.by_fold():
        truth, outputs = held_out.truth[rows], held_out.outputs[rows]
        present = sorted(np.unique(truth[truth < outputs.shape[1]]), key=lambda c: c == positive)
        pairs = list(combinations(present, 2))
        for pair, areas in zip(
            pairs, pair_areas(truth, outputs, weights[:, rows], pairs), strict=True
        ):
            by_pair[pair].append(areas)
    if not by_pair:
        return {}
    roc, pr = np.nanmean([np.nanmean(areas, axis=0) for areas in by_pair.values()], axis=0)
    return {"roc_auc": roc, "pr_auc": pr}


def _correlation(truth: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    shares = weights / weights.sum(axis=1, keepdims=True)
    x, y = (each - (shares @ each)[:, None] for each in (truth - truth[0], values - values[0]))
    spread = np.sqrt((shares * x**2).sum(axis=1) * (shares * y**2).sum(axis=1))
    # Two points always correlate perfectly.
    defined = (spread > 0) & (np.count_nonzero(weights, axis=1) > 2)
    return np.where(defined, (shares * x * y).sum(axis=1) / spread, np.nan)


def _forecasts(held_out: HeldOut, positive: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row is of the positive class, else of its likeliest, and that probability."""
    outputs = held_out.outputs
    chosen = outputs.argmax(axis=1) if positive is None else np.full(len(outputs), positive)
    return held_out.truth == chosen, outputs[np.arange(len(outputs)), chosen].clip(0, 1)


def _bins(rows: int) -> int:
    return int(np.clip(rows // _ROWS_A_BIN, 1, _MOST_BINS))
