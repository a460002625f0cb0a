"""What the report of `taxalm fit` says of one cross-validation."""

import numpy as np
import pandas as pd

from taxalm.evaluation.labelled import Question
from taxalm.predictors.cross_validation import Validated
from taxalm.predictors.predictor import flag_notes
from taxalm.profiles.table import Profiles
from taxalm.reports.fit.page import FitReport, OutOfFold
from taxalm.tokens.coverage import measure_coverage

_METHODS = {
    "blend": "A blend of trees and a linear model on log abundances with a linear probe on {}",
    "probe": "A linear probe on {}",
    "finetune": "A full fine-tuning of {}",
    "lora": "A LoRA fine-tuning of {}",
}


def describe_fit(
    validated: Validated,
    profiles: Profiles,
    question: Question,
    model: str,
    group: str | None,
    fold_column: str | None,
) -> FitReport:
    predictor = validated.predictor
    folds = f"{validated.folds} stratified folds" + (
        f" that keep each {group} whole" if group else ""
    )
    if fold_column:
        folds = f"the {validated.folds} folds of the column {fold_column}"
    targets = [_target(validated, name, labels) for name, labels in question.labels.items()]
    notes = [*validated.notes, *flag_notes(validated.table)]
    if not group and not fold_column:
        notes.append(
            "Samples were taken to be independent. If a subject or a study gave several, name that "
            "column with --group, or the scores are too high."
        )
    coverage = measure_coverage(profiles, predictor.model.encoding)
    return FitReport(
        f"{_METHODS[predictor.method].format(model)}, cross-validated in {folds}.",
        profiles.ids,
        targets,
        coverage.by_sample()["coverage_taxa"].to_numpy(),
        coverage.abundance,
        coverage.unmatched["samples"],
        question.groups if question.groups.duplicated().any() else None,
        notes,
    )


def _target(validated: Validated, name: str, truth: pd.Series) -> OutOfFold:
    classes = validated.predictor.heads[name].classes
    call, *probabilities = validated.predictor.columns(name)

    def read(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return table[probabilities or call].to_numpy(float), table[call].to_numpy()

    outputs, calls = read(validated.table)
    forest = validated.forest[name][:, slice(None) if classes else 0]
    without = validated.without_language_model
    ablated = None if without is None else read(without)
    return OutOfFold(name, truth, classes, outputs, forest, calls, ablated)
