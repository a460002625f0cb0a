"""Commands that apply a fitted model to samples without labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from taxalm.cli.common import (
    Fitted,
    Metadata,
    OutputTable,
    Tables,
    Taxonomy,
    metadata_source,
    note,
    say,
    spare_inputs,
)
from taxalm.cli.fit import Controls

if TYPE_CHECKING:
    from taxalm.predictors.predictor import Predictor, Samples

_OVERALL = "taxa.tsv"
_BY_SAMPLE = "samples.tsv"
_PLOT = "taxa.png"


def predict(
    tables: Tables,
    model: Fitted,
    output: OutputTable,
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    confidence: Annotated[
        float | None,
        Option(
            min=0.5, max=0.999, help="Add prediction sets or intervals at this confidence level."
        ),
    ] = None,
    controls: Controls = None,
) -> None:
    """Predict new samples with a fitted model."""
    from taxalm.formats.writing import check_output, write_table

    check_output(output)
    spare_inputs(output, [*tables, taxonomy, metadata])
    predictor, samples = _read(tables, model, taxonomy, metadata, controls)
    write_table(output, predictor.table(samples, confidence))
    if not controls and all(len(head.classes or []) == 2 for head in predictor.heads.values()):
        note(
            "The threshold is that of the training data. For samples from another laboratory, set "
            "it on known controls with --controls."
        )
    note(f"Wrote {output}.")


def explain(
    tables: Tables,
    model: Fitted,
    output: Annotated[Path, Option("--output", "-o", help="A folder for the results.")] = Path(
        "explanation"
    ),
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    taxa: Annotated[int, Option(min=0, help="How many taxa to test; 0 for all.")] = 50,
) -> None:
    """Show which taxa drive a fitted model's predictions."""
    from taxalm.formats.writing import write_table
    from taxalm.outputs import check_replaceable, output_folder
    from taxalm.predictors.explain import choose_taxa
    from taxalm.predictors.explain import explain as find_effects
    from taxalm.reports.plots import plot_drivers

    spare_inputs(output, [*tables, taxonomy, metadata, model])
    check_replaceable(output, [_OVERALL, _BY_SAMPLE, _PLOT])
    predictor, samples = _read(tables, model, taxonomy, metadata)
    samples = samples.take(samples.served)
    tried, present = choose_taxa(predictor, samples, taxa)
    found = find_effects(predictor, samples, tried)
    with output_folder(output) as draft:
        write_table(draft / _OVERALL, found.overall)
        write_table(draft / _BY_SAMPLE, found.by_sample)
        plot_drivers(draft / _PLOT, found.overall)
    leading = found.overall.groupby("target").head(10)
    say(leading.to_string(index=False, float_format="{:.3g}".format))
    note(f"Tried {len(tried):,} of {present:,} taxa. Wrote {output}.")


def _read(
    tables: list[Path],
    model: Path,
    taxonomy: Path | None,
    metadata: Path | None,
    controls: list[str] | None = None,
) -> "tuple[Predictor, Samples]":
    from taxalm.formats.samples import load_samples
    from taxalm.predictors import cohort
    from taxalm.predictors.storage import load_predictor
    from taxalm.tasks.selection import mark_controls, parse_controls

    predictor, source = load_predictor(model), metadata_source(tables, metadata)
    conditions, control_ids = parse_controls(controls)
    columns = [*predictor.heads, *predictor.covariates.kinds, *(each.column for each in conditions)]
    reading = load_samples(tables, metadata, taxonomy, columns)
    note(reading.summary)
    profiles, files = reading.profiles, cohort.files_of(reading, reading.profiles)
    samples = cohort.read_cohort(predictor, profiles, source, str(tables[0]), files)
    if controls:
        known = mark_controls(profiles, conditions, control_ids, source)
        predictor = cohort.with_controls(predictor, samples, known)
    note(*cohort.cohort_notes(samples))
    return predictor, samples
