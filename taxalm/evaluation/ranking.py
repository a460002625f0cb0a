"""Scores of how well probabilities rank samples: ROC AUC, PR AUC and sensitivity.

``weights`` is (resamples, rows) and says how often a bootstrap resample holds each row. One sort
then serves a thousand resamples, which scikit-learn would score one call at a time.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

SPECIFICITY = 0.9


class Curve:
    """True and false positives, each (resamples, thresholds), as the threshold falls."""

    def __init__(self, positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> None:
        order = np.argsort(-scores, kind="stable")
        # Rows with equal scores pass the threshold together.
        ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
        weights = weights[:, order]
        self.hits = np.cumsum(weights * positive[order], axis=1)[:, ends]
        self.false = np.cumsum(weights, axis=1)[:, ends] - self.hits
        # A resample that lacks either class has no score.
        both = (self.hits[:, -1] > 0) & (self.false[:, -1] > 0)
        self._positives = np.where(both, self.hits[:, -1], np.nan)

    def roc_auc(self) -> np.ndarray:
        heights = self.hits - np.diff(self.hits, prepend=0) / 2
        area = (heights * np.diff(self.false, prepend=0)).sum(axis=1)
        return area / (self._positives * self.false[:, -1])

    def average_precision(self) -> np.ndarray:
        precision = self.hits / np.maximum(self.hits + self.false, 1)
        return (precision * np.diff(self.hits, prepend=0)).sum(axis=1) / self._positives

    def sensitivity(self) -> np.ndarray:
        """The most that any threshold reaches while its specificity is ``SPECIFICITY`` or more."""
        allowed = self.false <= (1 - SPECIFICITY) * self.false[:, -1:] + 1e-9
        return (self.hits * allowed).max(axis=1) / self._positives


def pair_areas(
    truth: np.ndarray,
    probabilities: np.ndarray,
    weights: np.ndarray,
    pairs: Iterable[tuple[int, int]],
) -> np.ndarray:
    """(pairs, 2, resamples): the ROC AUC and the PR AUC of each pair of classes in ``truth``.

    ROC AUC is Hand and Till's. For PR AUC a pair's second class is the positive one, and rows are
    ranked by its share of the pair's probability, as in the paper's benchmark.
    """
    members = {code: np.flatnonzero(truth == code) for code in np.unique(truth)}
    areas = []
    for pair in pairs:
        rows = np.concatenate([members[code] for code in pair])
        second, drawn = truth[rows] == pair[1], weights[:, rows]
        both = probabilities[rows[:, None], pair]
        total = both.sum(axis=1)
        share = np.divide(both[:, 1], total, out=np.full(len(rows), 0.5), where=total > 0)
        by_share = Curve(second, share, drawn)
        if probabilities.shape[1] == 2:
            roc = by_share.roc_auc()
        else:
            roc = Curve(~second, both[:, 0], drawn).roc_auc()
            roc = (roc + Curve(second, both[:, 1], drawn).roc_auc()) / 2
        areas.append([roc, by_share.average_precision()])
    return np.reshape(areas, (-1, 2, len(weights)))


def mean_areas(truth: np.ndarray, probabilities: np.ndarray) -> tuple[float, float]:
    """One-vs-one ROC AUC and PR AUC over the classes in ``truth``; NaN with fewer than two."""
    pairs = combinations(np.unique(truth), 2)
    areas = pair_areas(truth, probabilities, np.ones((1, len(truth))), pairs)
    roc, pr = areas.mean(axis=(0, 2)) if len(areas) else (np.nan, np.nan)
    return float(roc), float(pr)
