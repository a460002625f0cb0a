"""Probabilities that hold in a study that the network has never seen.

The network's own probabilities do not hold there. A multinomial logistic model corrects them.
It was fitted on held-out labs and held-out kinds of sample, and it weighs four things for each
kind: what the network says of the sample and of similar samples in the same table, how near the
sample lies to public samples of that kind, how well it matches that kind's typical taxa, and how
often that kind's predictions have held.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from taxalm.reference.kinds import HABITAT_OF, UNKNOWN
from taxalm.reference.taxa import Communities

MIN_TABLE = 10  # samples; in a smaller table each sample is judged alone
_MOST_VOTERS = 500  # A larger table's samples are compared with this many of them.
_CHUNK = 2048  # samples whose similarities are in memory at once
_LEAST_PROBABILITY = 1e-4
_COSINE_SCALE = 5  # This gives cosines about the spread of the log probabilities.
_USUAL_COSINE = 0.65  # Centring the cosines on this lets the fit converge in few steps.
_IS_OTHER = np.array([habitat == UNKNOWN for habitat in HABITAT_OF.values()])


@dataclass(frozen=True, eq=False)
class Calibration:
    """The fitted model: a slope for each of `predictors`, and an intercept for each kind."""

    slopes: list[float]
    intercepts: list[float]

    def __call__(self, predictors: np.ndarray) -> np.ndarray:
        """Give the (samples, kinds) probabilities."""
        return softmax(predictors @ np.array(self.slopes) + self.intercepts, axis=1)


def predictors(
    close: np.ndarray,
    wide: np.ndarray,
    similarities: np.ndarray,
    matches: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """Arrange the evidence for each kind as a (samples, kinds, predictors) array.

    Parameters
    ----------
    close, wide : numpy.ndarray of shape (samples, kinds)
        The network's probabilities after `share_evidence`. For a sample that is judged alone, both
        are its own.
    similarities, matches : numpy.ndarray of shape (samples, kinds)
        The cosines with the nearest public samples and the nearest community type of each kind.
    lengths : numpy.ndarray of shape (samples,)
        The length of the hidden layer, relative to its typical length. A long vector makes the
        network confident whether or not it is right.
    """
    log_close = np.log(close.clip(_LEAST_PROBABILITY))
    columns = [
        log_close,
        np.log(wide.clip(_LEAST_PROBABILITY)),
        log_close * np.log(lengths.clip(0.1))[:, None],
        _COSINE_SCALE * similarities,
        _COSINE_SCALE * matches,
        # The last three let "none of the habitats" gain when no public sample or type is near.
        _COSINE_SCALE * (similarities.max(axis=1, keepdims=True) - _USUAL_COSINE) * _IS_OTHER,
        _COSINE_SCALE * (matches.max(axis=1, keepdims=True) - _USUAL_COSINE) * _IS_OTHER,
        np.broadcast_to(_IS_OTHER, close.shape),
    ]
    return np.stack(columns, axis=2, dtype=np.float32)


def share_evidence(
    communities: Communities, probabilities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Average the (samples, kinds) probabilities over the similar samples of one table.

    Samples of one table that resemble each other are nearly always from one habitat, and the
    network errs less on their mean. A sample that resembles no other keeps its own probabilities.

    Returns
    -------
    close, wide : numpy.ndarray of shape (samples, kinds)
        Two weighted means. The first counts samples with a cosine above a half. The second counts
        all samples, by the square of their cosine.
    """
    count = len(communities)
    # Voters are spread over the order of confidence, so that the order of the rows does not matter.
    order = np.argsort(probabilities.max(axis=1), kind="stable")
    voters = order[np.unique(np.linspace(0, count - 1, _MOST_VOTERS).astype(int))]
    directions = communities.directions()
    shared = np.flatnonzero(directions[voters].sum(axis=0))
    directions = directions[:, shared]
    known, votes = directions[voters].toarray().T, probabilities[voters]

    close, wide = probabilities.copy(), probabilities.copy()
    for start in range(0, count, _CHUNK):
        rows = np.arange(start, min(start + _CHUNK, count))
        cosines = directions[rows] @ known
        cosines[rows[:, None] == voters] = 0  # A sample's own vote is the one added below.
        for means, weights in ((close, (2 * cosines - 1).clip(0)), (wide, cosines**2)):
            means[rows] = (means[rows] + weights @ votes) / (1 + weights.sum(axis=1))[:, None]
    return close, wide
