"""Commands that learn from labels, and those that use what was learned."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from taxalm.cli.common import (
    Fitted,
    Group,
    MatchNames,
    Metadata,
    Model,
    NamesDmp,
    Pooling,
    Seed,
    Tables,
    Taxonomy,
    metadata_source,
    note,
    read_samples,
    say,
    spare_inputs,
)
from taxalm.errors import TaxalmError
from taxalm.models.architecture import PACKAGED

if TYPE_CHECKING:
    import pandas as pd

    from taxalm.predictors.predictor import Predictor
    from taxalm.profiles.table import Profiles

_PREDICTIONS, _REPORT, _SCORES = _VALIDATION = "cv_predictions.tsv", "report.html", "scores.json"
_OVERALL, _BY_SAMPLE, _PLOT = _EXPLANATION = "taxa.tsv", "samples.tsv", "taxa.png"


def fit(
    tables: Tables,
    target: Annotated[list[str], Option(help="The metadata columns to predict, one or more.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder for the model and report.")],
    metadata: Metadata = None,
    taxonomy: Taxonomy = None,
    group: Group = None,
    fold_column: Annotated[str | None, Option(help="A column that gives the folds.")] = None,
    covariate: Annotated[str | None, Option(help="A category to predict from as well.")] = None,
    model: Model = PACKAGED,
    task: Annotated[
        Literal["classification", "regression"] | None, Option(help="[default: from the values]")
    ] = None,
    method: Annotated[
        Literal["blend", "probe", "finetune", "lora"],
        Option(help="blend joins a probe with trees and a linear model on log abundances."),
    ] = "blend",
    pooling: Pooling = "mean",
    match_names: MatchNames = True,
    names_dmp: NamesDmp = None,
    seed: Seed = 0,
) -> None:
    """Cross-validate beside a random forest, then fit on all samples."""
    from taxalm.evaluation.labelled import ask, given_folds
    from taxalm.files import atomic, check_replaceable, write_json
    from taxalm.formats.writing import write_table
    from taxalm.models.locate import open_model
    from taxalm.predictors.cross_validation import cross_validate
    from taxalm.predictors.fitting import Learner
    from taxalm.predictors.storage import FILES, save_predictor
    from taxalm.reports.fit.page import write_fit_report
    from taxalm.reports.fit.summary import describe_fit

    spare_inputs(output, [*tables, taxonomy, metadata, model, names_dmp])
    check_replaceable(output, [*FILES, *_VALIDATION])
    profiles, source = read_samples(tables, taxonomy, metadata), metadata_source(tables, metadata)
    question = ask(profiles, target, source, task, group, covariate)
    folds = given_folds(profiles, fold_column, group, source) if fold_column else None
    learner = Learner(open_model(model, match_names, names_dmp), method, pooling, seed)
    validated = cross_validate(learner, profiles, question, folds)
    report = describe_fit(validated, profiles, question, Path(model).name, group, fold_column)
    with atomic(output) as draft:
        save_predictor(draft, validated.predictor)
        write_table(draft / _PREDICTIONS, validated.table)
        scores = write_fit_report(draft / _REPORT, report)
        write_json(draft / _SCORES, scores)
    note(*report.notes, f"Wrote {output}; read {output / _REPORT}.")
    for name, found in scores.items():
        say(f"{name}: {found['verdict']} {found.get('language_model', '')}".rstrip())


def predict(
    tables: Tables,
    model: Fitted,
    output: Annotated[Path, Option("--output", "-o", help=".tsv, .csv, .xlsx or .parquet")],
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    confidence: Annotated[
        float | None,
        Option(
            min=0.5, max=0.999, help="Add the classes, or the range, that hold the truth so often."
        ),
    ] = None,
) -> None:
    """Predict new samples with a fitted model."""
    from taxalm.formats.writing import check_output, write_table

    check_output(output)
    spare_inputs(output, [*tables, taxonomy, metadata])
    *_, table = _predict(tables, model, taxonomy, metadata, confidence)
    write_table(output, table)
    note(f"Wrote {output}.")


def explain(
    tables: Tables,
    model: Fitted,
    output: Annotated[Path, Option("--output", "-o", help="A folder.")] = Path("explanation"),
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    taxa: Annotated[int, Option(min=0, help="How many taxa to try; 0 for all.")] = 50,
) -> None:
    """Show which taxa drive the predictions, for each sample and overall."""
    from taxalm.files import atomic, check_replaceable
    from taxalm.formats.writing import write_table
    from taxalm.predictors import explain as occlusion
    from taxalm.predictors.predictor import WITHHELD
    from taxalm.reports.plots import plot_drivers

    spare_inputs(output, [*tables, taxonomy, metadata, model])
    check_replaceable(output, _EXPLANATION)
    predictor, profiles, covariate, table = _predict(tables, model, taxonomy, metadata)
    kept = ~table["flag"].isin(WITHHELD).to_numpy()
    levels = None if covariate is None else covariate[kept]
    found = occlusion.explain(predictor, profiles.take(kept), levels, taxa)
    with atomic(output) as draft:
        write_table(draft / _OVERALL, found.overall)
        write_table(draft / _BY_SAMPLE, found.by_sample)
        plot_drivers(draft / _PLOT, found.overall)
    say(
        found.overall.groupby("target")
        .head(10)
        .to_string(index=False, float_format="{:.3g}".format)
    )
    note(f"Tried {found.overall['taxon'].nunique():,} of {found.taxa:,} taxa. Wrote {output}.")


def _predict(
    tables: list[Path],
    model: Path,
    taxonomy: Path | None,
    metadata: Path | None,
    confidence: float | None = None,
) -> "tuple[Predictor, Profiles, pd.Series | None, pd.DataFrame]":
    from taxalm.evaluation.labelled import column_of
    from taxalm.predictors.predictor import WITHHELD, flag_notes
    from taxalm.predictors.storage import load_predictor

    predictor, profiles = load_predictor(model), read_samples(tables, taxonomy, metadata)
    source = metadata_source(tables, metadata)
    covariate = column_of(profiles, predictor.covariate, source) if predictor.covariate else None
    table = predictor.predict(profiles, covariate, confidence)
    if table["flag"].isin(WITHHELD).all():
        raise TaxalmError(
            f"No sample of {tables[0]} can be predicted. {' '.join(flag_notes(table))} Compare the "
            "table with the training one by `taxalm inspect`, and check any covariate's spelling."
        )
    note(*flag_notes(table))
    return predictor, profiles, covariate, table
