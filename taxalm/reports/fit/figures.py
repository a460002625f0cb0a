"""Pictures of held-out predictions, each as an SVG with the numbers that it shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from sklearn.metrics import roc_curve

from taxalm.evaluation.held_out import HeldOut, calibration_points
from taxalm.reports.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    label,
    legend,
    palette,
    panels,
    render,
    styled,
)

MOST_CLASSES = 20  # in a confusion matrix
MOST_CURVES = 8
_MOST_VECTOR_POINTS = 3000  # more are embedded as an image, to keep the file small
_COLOURS = BLUE, GREY, ORANGE, GREEN
_FALSE_POSITIVE_RATES = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    caption: str
    svg: bytes
    numbers: pd.DataFrame


@styled()
def confusion(held_out: HeldOut, classes: Sequence[str]) -> Chart:
    """Counts, shaded by their share of the true class. The rarest of many classes are pooled."""
    kept = np.sort(_commonest(held_out.truth, len(classes), MOST_CLASSES))
    pooled = len(kept) < len(classes)
    names = [classes[code] for code in kept] + ["(others)"] * pooled
    cell_of = np.full(len(classes), len(kept))
    cell_of[kept] = np.arange(len(kept))
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (cell_of[held_out.truth], cell_of[held_out.calls]), 1)
    table = pd.DataFrame(counts, pd.Index(names, name="true"), names)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure = _heat_map(table, shares, "{:d}", "Predicted", "True", 0.34)
    caption = "The model's confusion matrix, shaded by share of the true class."
    caption += " The rarest classes are pooled." * pooled
    return _chart("confusion", caption, figure, table.add_prefix("predicted_").reset_index())


@styled()
def roc(methods: Mapping[str, HeldOut], classes: Sequence[str], positive: int | None) -> Chart:
    """``methods`` starts with the model. Without a positive class, its classes get a curve each."""
    figure, (axes,) = panels(1, 1, 4.6, 4.2)
    model = next(iter(methods.values()))
    if positive is None:
        known = model.outputs.shape[1]
        codes = _commonest(model.truth[model.truth < known], known, MOST_CURVES)
        curves = {classes[code]: _mean_curve(model, code) for code in codes}
        colours = palette(len(curves))
        axes.set_title(
            f"{'Each class' if len(codes) == known else 'The commonest classes'} against the rest"
        )
    else:
        curves = {name: _mean_curve(each, positive) for name, each in methods.items()}
        colours = list(_COLOURS)
        axes.set_title(f"Finding {label(classes[positive], 30)}")
    table = pd.DataFrame({name: curve for name, curve in curves.items() if curve is not None})
    for name, colour in zip(table, colours, strict=False):
        axes.plot([0, *_FALSE_POSITIVE_RATES], [0, *table[name]], color=colour)
    legend(axes, axes.lines[:], [label(name, 24) for name in table], loc="lower right", fontsize=8)
    axes.set(xlabel="False positive rate", ylabel="True positive rate")
    _diagonal(axes, 0, 1)
    table = table.add_prefix("true_positive_rate_").reindex(range(len(_FALSE_POSITIVE_RATES)))
    table.insert(0, "false_positive_rate", _FALSE_POSITIVE_RATES.round(3))
    averaged = ", averaged over folds" * (len(model.by_fold()) > 1)
    return _chart("roc", f"ROC curves{averaged}. The dotted line is chance.", figure, table)


@styled()
def calibration(
    methods: Mapping[str, HeldOut], classes: Sequence[str], positive: int | None
) -> Chart:
    figure, (axes,) = panels(1, 1, 4.6, 4.2)
    tables = []
    for (name, each), colour in zip(methods.items(), _COLOURS, strict=False):
        observed, probability = calibration_points(each, positive)
        axes.plot(probability, observed, "o-", color=colour, markersize=4)
        tables.append(
            pd.DataFrame({"method": name, "probability": probability, "observed": observed})
        )
    legend(axes, axes.lines[:], list(methods), loc="lower right", fontsize=8)
    which = "the likeliest class" if positive is None else label(classes[positive], 30)
    axes.set(
        title="Calibration", xlabel=f"Predicted probability of {which}", ylabel="Observed share"
    )
    _diagonal(axes, 0, 1)
    caption = "Samples in bins of equal size. On the dotted line, probabilities come true."
    return _chart("calibration", caption, figure, pd.concat(tables))


@styled()
def predicted_against_true(methods: Mapping[str, HeldOut], ids: Sequence[str]) -> Chart:
    figure, axes = panels(len(methods), 2, 4.3 * min(len(methods), 2), 4.2, share_y=True)
    truth = next(iter(methods.values())).truth
    table = pd.DataFrame({"true": truth, **{name: each.calls for name, each in methods.items()}})
    for panel, name, colour in zip(axes, methods, _COLOURS, strict=False):
        many = len(truth) > _MOST_VECTOR_POINTS
        panel.scatter(
            truth, table[name], s=10, alpha=0.5, color=colour, linewidths=0, rasterized=many
        )
        _diagonal(panel, table.min(axis=None), table.max(axis=None))
        panel.set(title=name, xlabel="True")
    axes[0].set_ylabel("Predicted")
    table.insert(0, "Sample", ids)
    return _chart("predictions", "Perfect predictions lie on the dotted line.", figure, table)


@styled()
def drivers(table: pd.DataFrame, shown: int) -> Chart:
    """Importance, coloured by direction, beside each class's mean abundance."""
    top = table[:shown]
    figure, (bars, dots) = panels(2, 2, 9, 1.1 + 0.24 * len(top), share_y=True)
    means = top.filter(regex="^mean_abundance_").rename(columns=lambda name: name.split("_", 2)[2])
    order = list(dict.fromkeys([*top["favours"], *means]))[:MOST_CURVES]
    colours = dict(zip(order, palette(len(order)), strict=True))
    rows = np.arange(len(top))
    bars.barh(rows, top["importance"], color=[colours.get(name, GREY) for name in top["favours"]])
    bars.set_yticks(rows, [label(taxon) for taxon in top["taxon"]])
    bars.set(xlabel="Importance", ylim=(len(top) - 0.4, -0.6))
    named = [name for name in order if name in means]
    for name in named:
        dots.plot(100 * means[name], rows, "o", color=colours[name], markersize=5, alpha=0.85)
    dots.set_xscale("symlog", linthresh=0.01)
    dots.set_xticks([0, 0.01, 0.1, 1, 10, 100], ["0", "0.01", "0.1", "1", "10", "100"], minor=False)
    dots.set(xlabel="Mean abundance (%)", xlim=(-0.002, 100))
    dots.grid(axis="y")
    legend(figure, dots.lines[:], named, loc="outside right upper", fontsize=8)
    caption = "The drivers. A bar has the colour of the class that more of the taxon points to."
    return _chart("drivers", caption, figure, table)


@styled()
def transfer(matrix: pd.DataFrame, metric: str, chance: float) -> Chart:
    shades = ((matrix - chance) / (1 - chance)).to_numpy()
    figure = _heat_map(matrix, shades, "{:.2f}", "Tested in", "Trained on", 0.5)
    caption = (
        f"{metric} of a model trained on one study. The diagonal is cross-validated within the "
        "study, and a blank cell has too little to learn from or to score."
    )
    return _chart("studies", caption, figure, matrix.reset_index())


@styled()
def coverage(shares: pd.DataFrame) -> Chart:
    """``shares`` has ``Sample`` and two columns from 0 to 1."""
    figure, axes = panels(2, 2, 8.5, 2.6, share_y=True)
    for panel, name in zip(axes, shares.columns[1:], strict=True):
        panel.stairs(*np.histogram(shares[name].clip(0, 1), 40, (0, 1)), fill=True, color=BLUE)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        panel.set_xlabel(name)
    axes[0].set_ylabel("Samples")
    return _chart("coverage", "How much of each sample the language model knows.", figure, shares)


def _chart(name: str, caption: str, figure: Figure, numbers: pd.DataFrame) -> Chart:
    with rc_context({"svg.fonttype": "none"}):  # so that the labels can be edited for a paper
        return Chart(name, caption, render(figure, kind="svg"), numbers)


def _heat_map(
    table: pd.DataFrame, shades: np.ndarray, form: str, across: str, down: str, cell: float
) -> Figure:
    names = [label(name, 26) for name in table.index]
    side = 1.7 + cell * len(names) + 0.07 * max(map(len, names))
    figure, (axes,) = panels(1, 1, side, side)
    axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1)
    values = table.to_numpy()
    for row, column in np.argwhere(np.nan_to_num(values)):
        ink = "white" if shades[row, column] > 0.55 else "black"
        text = form.format(values[row, column])
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, size=8)
    middles = np.arange(len(names)) + 0.5
    axes.set_xticks(middles, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(middles, names)
    axes.set(xlabel=across, ylabel=down, ylim=(len(names), 0))
    return figure


def _mean_curve(held_out: HeldOut, code: int) -> np.ndarray | None:
    """True positive rates, averaged over the folds that hold this class and another."""
    curves = []
    for rows in held_out.by_fold():
        positive = held_out.truth[rows] == code
        if 0 < positive.sum() < len(rows):
            false, true, _ = roc_curve(positive, held_out.outputs[rows, code])
            curves.append(np.interp(_FALSE_POSITIVE_RATES, false, true))
    return np.mean(curves, axis=0) if curves else None


def _commonest(truth: np.ndarray, classes: int, limit: int) -> np.ndarray:
    return np.argsort(-np.bincount(truth, minlength=classes), kind="stable")[:limit]


def _diagonal(axes: Axes, low: float, high: float) -> None:
    axes.plot([low, high], [low, high], ":", color=GREY, linewidth=1)
