"""The report of `taxalm fit`: can this model be trusted on this question?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from taxalm.evaluation.bootstrap import Estimate
from taxalm.evaluation.scoring import FEW_GROUPS, TargetScore, label_codes, score_target
from taxalm.files import write_bytes
from taxalm.reports.fit import figures
from taxalm.reports.page import (
    Block,
    Notes,
    Picture,
    Row,
    Section,
    Table,
    count,
    number,
    render_page,
    with_interval,
)

MODEL, FOREST = "Model", "Random forest"
LISTED = 10  # rows in each table of the worst cases
OTHER_METRICS = {"balanced_accuracy": "Balanced accuracy", "roc_auc": "ROC AUC", "pr_auc": "PR AUC"}


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """One target's cross-validated predictions, with a row for each sample of the report.

    Attributes:
        truth: labels as text, or values. Missing where a sample has none.
        classes: the names of the outputs' columns; None for regression.
        model, forest: (samples, classes) probabilities or (samples,) values, from the same folds.
            NaN where there is no prediction.
        calls: (samples,) the model's predicted classes. By default, the most probable.
        ablated: ``model`` and ``calls`` of the same blend without its language model.
    """

    name: str
    truth: ArrayLike
    classes: Sequence[str] | None
    model: np.ndarray
    forest: np.ndarray
    calls: ArrayLike | None = None
    ablated: tuple[np.ndarray, ArrayLike] | None = None


@dataclass(frozen=True, eq=False)
class FitReport:
    """What the report shows.

    Attributes:
        description: a sentence on the model, the method and the folds.
        taxa_known, abundance_known: (samples,) the share that lies in the model's vocabulary.
        unmatched: by taxon outside the vocabulary, the number of samples that hold it.
        groups: (samples,) ids of the units that folds kept whole, such as subjects.
    """

    description: str
    samples: Sequence[str]
    targets: Sequence[OutOfFold]
    taxa_known: np.ndarray
    abundance_known: np.ndarray
    unmatched: pd.Series
    groups: ArrayLike | None = None
    notes: Sequence[str] = field(default_factory=list)


def write_fit_report(path: Path, report: FitReport) -> dict[str, dict[str, Any]]:
    """Write the page, and return each target's verdict and scores as JSON values."""
    summaries, sections = {}, []
    for target in report.targets:
        summary, blocks = _target(report, target)
        summaries[target.name] = summary
        sections.append(Section(f"Target: {target.name}", [summary["verdict"], *blocks]))
    sections.append(Section("Vocabulary coverage", _coverage(report)))
    if report.notes:
        sections.append(Section("Notes", [Notes(report.notes)]))
    write_bytes(path, render_page("Cross-validation report", report.description, [], sections))
    return summaries


def verdict(model: TargetScore, forest: TargetScore) -> str:
    """In plain words: does the model beat guessing, and does it beat the forest?"""
    if not model.score or not forest.score:
        return f"This target cannot be scored: {model.notes[0].partition(',')[0]}."
    metric = "R²" if "r2" in model.metrics else "Macro-F1"
    scores = (
        f"{metric} is {model.score}, against {forest.score.value:.3f} for the random forest and "
        f"{model.chance:.3f} for chance."
    )
    low, high = (model.score - forest.score).interval
    if np.isnan(low):
        return f"There are too few groups to judge the model. {scores}"
    if model.groups < FEW_GROUPS:
        scores += f" With only {model.groups} independent groups, take this as a hint."
    if not model.score.interval[0] > model.chance:
        other = "does" if forest.score.interval[0] > model.chance else "does not either"
        return (
            "The model does not clearly beat chance, so do not rely on its predictions. The "
            f"random forest {other}. {scores}"
        )
    if low > 0:
        return f"The model beats both chance and the random forest. {scores}"
    if high < 0:
        return f"The model beats chance, but the random forest does better. {scores}"
    return f"The model beats chance, and cannot be told apart from the random forest. {scores}"


def contribution(added: Estimate, groups: int) -> str:
    """In plain words: what the blend owes to its language model."""
    low, high = np.round(added.interval, 3)
    if np.isnan(low) or groups < FEW_GROUPS:
        return f"The language model changes the score by {added.value:+.3f} in these few groups."
    effect = "helps" if low > 0 else "does harm" if high < 0 else "makes no clear difference"
    return (
        f"The language model {effect} here: it changes the score by {added.value:+.3f} "
        f"({low:+.3f} to {high:+.3f})."
    )


def _metrics(result: TargetScore) -> dict[str, float]:
    return {name: round(x, 4) for name, x in result.metrics.items() if np.isfinite(x)}


def _target(report: FitReport, target: OutOfFold) -> tuple[dict[str, Any], list[Block]]:
    labels = pd.Series(target.truth)
    labelled = labels.notna().to_numpy()
    predicted = ~np.isnan(np.column_stack([target.model, target.forest])).any(axis=1)
    rows = np.flatnonzero(labelled & predicted)
    groups = None if report.groups is None else np.asarray(report.groups)[rows]
    outputs = {MODEL: target.model[rows], FOREST: target.forest[rows]}
    calls = {name: values.argmax(axis=1) for name, values in outputs.items() if target.classes}
    if target.classes and target.calls is not None:
        calls[MODEL] = label_codes(target.calls, target.classes)[0][rows]
    model, forest = (
        score_target(labels.iloc[rows], values, target.classes, groups, calls=calls.get(name))
        for name, values in outputs.items()
    )
    summary: dict[str, Any] = {"verdict": verdict(model, forest), "samples": len(rows)}
    for key, result in (("model", model), ("random_forest", forest)):
        summary[key] = _metrics(result)
    if not model.score or not forest.score:
        return summary, []

    notes = [f"{note[0].upper()}{note[1:]}." for note in model.notes]
    for missing, what in ((~labelled, "label"), (labelled & ~predicted, "prediction")):
        if missing.any():
            notes.append(f"Not scored for want of a {what}: {missing.sum():,} of {len(labels):,}.")
    others = {key: title for key, title in OTHER_METRICS.items() if key in model.metrics}
    table: list[Row] = [
        [name, with_interval(result.score), *(number(result.metrics[key]) for key in others)]
        for name, result in ((MODEL, model), (FOREST, forest))
    ]
    blank = [""] * len(others)
    table.append(["Model minus forest", with_interval(model.score - forest.score, "+.3f"), *blank])
    table.append(["Chance", number(model.chance), *blank])
    if target.ablated:
        values, said = target.ablated
        codes = label_codes(said, target.classes)[0][rows] if target.classes else None
        rest = score_target(labels.iloc[rows], values[rows], target.classes, groups, calls=codes)
        if rest.score:
            summary["without_language_model"] = _metrics(rest)
            summary["language_model"] = contribution(model.score - rest.score, model.groups)
            scores = (number(rest.metrics[key]) for key in others)
            table.insert(1, ["Without the language model", with_interval(rest.score), *scores])
            notes.insert(0, summary["language_model"])
    caption = (
        f"Scores on {len(rows):,} samples, each predicted by a model that had not seen it. Small "
        f"type gives 95% intervals from resampling {'samples' if groups is None else 'groups'}."
    )
    header = ["", "R²" if target.classes is None else "Macro-F1", *others.values()]
    blocks: list[Block] = [Table(caption, header, table), Notes(notes)]
    ids = [report.samples[row] for row in rows.tolist()]
    if target.classes is None:
        blocks += _regression(ids, labels.iloc[rows].to_numpy(float), outputs)
    else:
        truth, classes = label_codes(labels.iloc[rows], target.classes)
        blocks += _classification(ids, truth, classes, outputs, calls)
    return summary, blocks


def _classification(
    ids: list[str],
    truth: np.ndarray,
    classes: list[str],
    outputs: dict[str, np.ndarray],
    calls: dict[str, np.ndarray],
) -> list[Block]:
    confidence = outputs[MODEL][np.arange(len(truth)), calls[MODEL]]
    counts: list[Row] = [
        [
            classes[code],
            count(np.sum(truth == code)),
            *(number(np.mean(call[truth == code] == code), ".0%") for call in calls.values()),
        ]
        for code in np.unique(truth)
    ]
    wrong = np.flatnonzero(calls[MODEL] != truth)
    worst: list[Row] = [
        [ids[row], classes[truth[row]], classes[calls[MODEL][row]], number(confidence[row])]
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")][:LISTED]
    ]
    return [
        Table(
            "The classes, and how much of each was recognised.",
            ["Class", "Samples", *calls],
            counts,
        ),
        Picture(
            "The model's confusion matrix, shaded by share of the true class."
            + " The rarest classes are pooled." * (len(classes) > figures.MOST_CLASSES),
            figures.confusion(truth, calls[MODEL], classes),
        ),
        Picture(
            "Left: the dotted line is chance. Right: points below it mean overconfidence.",
            figures.roc_and_calibration(truth, outputs, classes),
        ),
        Table(
            "The model's most confident mistakes. Check these samples for a wrong label.",
            ["Sample", "True", "Predicted", "Probability"],
            worst,
        ),
    ]


def _regression(ids: list[str], truth: np.ndarray, outputs: dict[str, np.ndarray]) -> list[Block]:
    errors = np.abs(outputs[MODEL] - truth)
    worst: list[Row] = [
        [ids[row], number(truth[row], ".4g"), number(outputs[MODEL][row], ".4g")]
        for row in np.argsort(-errors, kind="stable")[:LISTED]
    ]
    return [
        Picture(
            f"Perfect predictions lie on the dotted line. The model is off by {errors.mean():.3g} "
            "on average.",
            figures.predicted_against_true(truth, outputs),
        ),
        Table("The model's largest errors.", ["Sample", "True", "Predicted"], worst),
    ]


def _coverage(report: FitReport) -> list[Block]:
    shares = {
        "Taxa known": np.nan_to_num(report.taxa_known),
        "Abundance known": np.nan_to_num(report.abundance_known),
    }
    least: list[Row] = [
        [report.samples[row], *(number(values[row], ".1%") for values in shares.values())]
        for row in np.argsort(shares["Abundance known"], kind="stable")[:LISTED]
        if shares["Taxa known"][row] < 1
    ]
    unmatched: list[Row] = [
        [str(taxon), count(samples)] for taxon, samples in report.unmatched.nlargest(LISTED).items()
    ]
    taxa, abundance = (np.median(values) for values in shares.values())
    return [
        f"The model tells apart only the taxa in its vocabulary. In the median sample these are "
        f"{taxa:.0%} of the taxa and {abundance:.0%} of the abundance.",
        Picture("How much of each sample the model knows.", figures.coverage(shares)),
        Table("The samples that it knows least.", ["Sample", *shares], least),
        Table("The commonest taxa that it does not know.", ["Taxon", "Samples"], unmatched),
    ]
