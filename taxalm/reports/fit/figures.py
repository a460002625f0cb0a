"""Pictures of out-of-fold predictions. Each function returns a PNG."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from sklearn.metrics import roc_curve

from taxalm.reports.figures import BLUE, GREY, label, legend, palette, panels, render, styled

MOST_CLASSES = 20  # in a confusion matrix
MOST_CURVES = 8
CALIBRATION_BINS = 8


@styled()
def confusion(truth: np.ndarray, predicted: np.ndarray, classes: Sequence[str]) -> bytes:
    """Counts, shaded by their share of the true class. The rarest of many classes are pooled."""
    kept = np.sort(_commonest(truth, len(classes), MOST_CLASSES))
    names = [label(classes[code], 26) for code in kept] + ["(others)"] * (len(kept) < len(classes))
    cell_of = np.full(len(classes), len(kept))
    cell_of[kept] = np.arange(len(kept))
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (cell_of[truth], cell_of[predicted]), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    side = 1.7 + 0.34 * len(names) + 0.07 * max(map(len, names))
    figure, (axes,) = panels(1, 1, side, side)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(counts):
        ink = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=ink, size=8)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Predicted", ylabel="True")
    return render(figure)


@styled()
def roc_and_calibration(
    truth: np.ndarray, outputs: Mapping[str, np.ndarray], classes: Sequence[str]
) -> bytes:
    """``outputs`` holds the model's probabilities, then the forest's."""
    figure, (roc, calibration) = panels(2, 2, 8.5, 4.4)
    model = next(iter(outputs.values()))
    if model.shape[1] == 2:
        curves = [(name, truth == 1, values[:, 1]) for name, values in outputs.items()]
        colours = [BLUE, GREY]
        roc.set_title(f"ROC for {label(classes[1], 30)}")
    else:
        codes = _commonest(truth[truth < model.shape[1]], model.shape[1], MOST_CURVES)
        curves = [(classes[code], truth == code, model[:, code]) for code in codes]
        colours = palette(len(curves))
        which = "each class" if len(codes) == model.shape[1] else "the commonest classes"
        roc.set_title(f"The model's ROC: {which} against the rest")
    names = []
    for (name, positive, scores), colour in zip(curves, colours, strict=True):
        if positive.any():
            roc.plot(*roc_curve(positive, scores)[:2], color=colour)
            names.append(label(name, 24))
    legend(roc, roc.lines[:], names, loc="lower right", fontsize=8)
    roc.set(xlabel="False positive rate", ylabel="True positive rate")

    for values, colour in zip(outputs.values(), (BLUE, GREY), strict=True):
        confidence, right = values.max(axis=1), values.argmax(axis=1) == truth
        # Edges at quantiles give bins of about equal size, and never part equal confidences.
        steps = np.linspace(0, 1, np.clip(len(truth) // 15, 1, CALIBRATION_BINS) + 1)[1:-1]
        bins = np.unique(
            np.digitize(confidence, np.quantile(confidence, steps)), return_inverse=True
        )[1]
        sizes = np.bincount(bins)
        x, y = np.bincount(bins, confidence) / sizes, np.bincount(bins, right) / sizes
        calibration.plot(x, y, "o-", color=colour, markersize=4)
    legend(calibration, calibration.lines[:], list(outputs), loc="lower right", fontsize=8)
    calibration.set(
        title="Calibration", xlabel="Probability of the predicted class", ylabel="Share correct"
    )
    for axes in (roc, calibration):
        _diagonal(axes, 0, 1)
    return render(figure)


@styled()
def predicted_against_true(truth: np.ndarray, outputs: Mapping[str, np.ndarray]) -> bytes:
    figure, axes = panels(len(outputs), 2, 8.5, 4.2, share_y=True)
    values = np.concatenate([truth, *outputs.values()])
    for panel, (name, predicted), colour in zip(axes, outputs.items(), (BLUE, GREY), strict=True):
        panel.scatter(truth, predicted, s=10, alpha=0.5, color=colour, linewidths=0)
        _diagonal(panel, values.min(), values.max())
        panel.set(title=name, xlabel="True")
    axes[0].set_ylabel("Predicted")
    return render(figure)


@styled()
def coverage(shares: Mapping[str, np.ndarray]) -> bytes:
    figure, axes = panels(len(shares), 2, 8.5, 2.6, share_y=True)
    for panel, (name, values) in zip(axes, shares.items(), strict=True):
        panel.hist(np.clip(values, 0, 1), bins=40, range=(0, 1), color=BLUE)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        panel.set_xlabel(name)
    axes[0].set_ylabel("Samples")
    return render(figure)


def _commonest(truth: np.ndarray, classes: int, limit: int) -> np.ndarray:
    return np.argsort(-np.bincount(truth, minlength=classes), kind="stable")[:limit]


def _diagonal(axes: Axes, low: float, high: float) -> None:
    axes.plot([low, high], [low, high], ":", color=GREY, linewidth=1)
