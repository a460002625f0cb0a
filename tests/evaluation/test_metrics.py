import numpy as np
import pytest
from sklearn import metrics as reference

from taxalm.evaluation import metrics
from taxalm.evaluation.ranking import Curve, mean_areas


def test_label_metrics_match_values_worked_out_by_hand():
    truth, predicted = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 3, 0])
    # F1: 4/6, 2/4, 0, and 0 for the class that is only predicted. Recall: 2/3, 1/2, 0.
    assert metrics.macro_f1(truth, predicted) == pytest.approx(7 / 24)
    assert metrics.balanced_accuracy(truth, predicted) == pytest.approx(7 / 18)


def test_areas_match_values_worked_out_by_hand():
    truth, positive = np.array([0, 0, 1, 1]), np.array([0.1, 0.4, 0.35, 0.8])
    probabilities = np.column_stack([1 - positive, positive])
    assert mean_areas(truth, probabilities)[0] == pytest.approx(3 / 4)
    assert mean_areas(truth, probabilities)[1] == pytest.approx((1 + 2 / 3) / 2)


def test_r2_is_raw_until_clamped_and_ignores_a_large_offset():
    truth = np.array([1.0, 2.0, 3.0])
    assert metrics.r2(truth, np.array([1.0, 2.0, 4.0])) == pytest.approx(0.5)
    assert metrics.r2(truth + 1e9, truth[::-1] + 1e9) == pytest.approx(-3)
    assert metrics.clamp(-3.0) == 0
    assert np.isnan(metrics.r2(np.full(3, 0.1), truth))


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_metrics_match_scikit_learn_with_tied_probabilities(classes):
    rng = np.random.default_rng(classes)
    truth = rng.integers(classes, size=200)
    votes = rng.integers(1, 5, (200, classes)) + np.eye(classes)[truth]
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    predicted = probabilities.argmax(axis=1)
    assert metrics.macro_f1(truth, predicted) == pytest.approx(
        reference.f1_score(truth, predicted, average="macro")
    )
    assert metrics.balanced_accuracy(truth, predicted) == pytest.approx(
        reference.balanced_accuracy_score(truth, predicted)
    )
    scores = probabilities[:, 1] if classes == 2 else probabilities
    assert mean_areas(truth, probabilities)[0] == pytest.approx(
        reference.roc_auc_score(truth, scores, multi_class="ovo")
    )
    assert Curve(
        truth == 1, probabilities[:, 1], np.ones((1, 200))
    ).average_precision() == pytest.approx(
        reference.average_precision_score(truth == 1, probabilities[:, 1])
    )
    assert metrics.r2(truth, votes[:, 0]) == pytest.approx(reference.r2_score(truth, votes[:, 0]))


def test_areas_average_over_the_pairs_of_classes_that_occur():
    truth = np.array([0, 1, 3])
    probabilities = np.array([[0.5, 0.1, 0, 0.4], [0.1, 0.6, 0, 0.3], [0.6, 0.2, 0, 0.2]])
    # Of the six ordered pairs, (0, 3), (3, 0) and (3, 1) are ranked wrongly.
    assert mean_areas(truth, probabilities)[0] == pytest.approx(3 / 6)
    # The later class's share is the higher in pairs (0, 1) and (1, 3), and the lower in (0, 3).
    assert mean_areas(truth, probabilities)[1] == pytest.approx((1 + 1 + 1 / 2) / 3)
    assert np.isnan(mean_areas(truth[:1], probabilities[:1])[0])
    assert np.isnan(mean_areas(truth[:1], probabilities[:1])[1])
