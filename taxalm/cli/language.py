"""Commands about a language model itself."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from taxalm.cli.common import (
    Group,
    MatchNames,
    MaxSteps,
    Metadata,
    Model,
    NamesDmp,
    OutputTable,
    Pooling,
    Recipe,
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
from taxalm.models.sizes import SIZES

_RECORD = "training.json"


def pretrain(
    tables: Tables,
    output: Annotated[Path, Option("--output", "-o", help="The folder to save the model in.")],
    size: Annotated[
        str | None, Option(help=f"The model size: {', '.join(SIZES)}. [default: tiny]")
    ] = None,
    recipe: Recipe = "default",
    start: Annotated[str | None, Option("--from", help="Continue training this model.")] = None,
    max_steps: MaxSteps = None,
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    label: Annotated[
        str | None,
        Option(help="A metadata column of classes that `taxalm generate` can condition on."),
    ] = None,
    group: Group = None,
    min_taxa: Annotated[int, Option(min=1, help="Drop samples with fewer taxa than this.")] = 10,
    seed: Seed = 0,
) -> None:
    """Pretrain a language model on your own samples.

    To resume an interrupted run, give the same command again.
    """
    from taxalm.files import cache_folder, write_json
    from taxalm.models.card import model_card
    from taxalm.models.folder import FILES, OPTIONAL_FILES, save_model
    from taxalm.models.hardware import keep_freed_memory
    from taxalm.outputs import check_replaceable, output_folder
    from taxalm.predictors.storage import starting_model
    from taxalm.profiles.quality import Thresholds
    from taxalm.training.checkpoint import Checkpoint
    from taxalm.training.own_corpus import pretrain_on
    from taxalm.training.processes import join_processes
    from taxalm.training.recipes import RECIPES
    from taxalm.training.settings import Budget

    if size and start:
        raise TaxalmError(f"{start} already has a size. Give --size or --from, not both.")
    if size and size not in SIZES:
        raise TaxalmError(f"There is no size {size!r}. Choose among {', '.join(SIZES)}.")
    spare_inputs(output, [*tables, taxonomy, metadata, start])
    check_replaceable(output, [*FILES, _RECORD], OPTIONAL_FILES)
    profiles = read_samples(tables, taxonomy, metadata, [name for name in (label, group) if name])
    keep_freed_memory()
    with Checkpoint(cache_folder() / "checkpoints") as checkpoint:
        model, record = pretrain_on(
            profiles,
            starting_model(start, RECIPES[recipe].match_names) if start else SIZES[size or "tiny"],
            RECIPES[recipe].pretrain,
            Budget(steps=max_steps),
            thresholds=Thresholds(min_taxa=min_taxa),
            group=group,
            label=label,
            source=metadata_source(tables, metadata),
            seed=seed,
            checkpoint=checkpoint,
        )
        if join_processes().is_main_process:
            data = f"It was trained on the user's own table of {len(profiles):,} samples"
            data += ", starting from another model." if start else "."
            settings = {"recipe": recipe, **asdict(RECIPES[recipe].pretrain), "seed": seed}
            card = model_card(model.network.architecture, model.encoding, data, settings, record)
            with output_folder(output) as draft:
                save_model(draft, model, card)
                write_json(draft / _RECORD, record)
            say(f"Validation loss {record['val_loss']:.3f} at step {record['best_step']:,}.")
            note(f"Wrote {output}.")


def embed(
    tables: Tables,
    output: OutputTable,
    model: Model = PACKAGED,
    pooling: Pooling = "mean",
    match_names: MatchNames = True,
    names_dmp: NamesDmp = None,
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    plot: Annotated[
        Path | None, Option(help="Plot the first two principal components: .png, .svg or .pdf.")
    ] = None,
    colour: Annotated[
        str | None, Option("--colour", "--color", help="The metadata column that colours the plot.")
    ] = None,
) -> None:
    """Write an embedding vector for each sample."""
    import pandas as pd

    from taxalm.formats.writing import check_output, write_table
    from taxalm.models.hardware import keep_freed_memory
    from taxalm.models.locate import open_model
    from taxalm.models.vectors import sample_vectors
    from taxalm.profiles.table import SAMPLE
    from taxalm.tasks.columns import column_of

    check_output(output)
    spare_inputs(output, [*tables, taxonomy, metadata, names_dmp])
    if colour and not plot:
        raise TaxalmError("--colour needs a plot to colour. Add --plot pca.png.")
    if plot:
        from taxalm.reports.plots import plot_embedding, plot_format

        plot_format(plot)
    profiles = read_samples(tables, taxonomy, metadata, [colour] if colour else [])
    colours = column_of(profiles, colour, metadata_source(tables, metadata)) if colour else None
    language_model = open_model(model, match_names, names_dmp)
    keep_freed_memory()
    vectors = sample_vectors(language_model, profiles, pooling, str(tables[0]))
    table = pd.DataFrame(vectors).add_prefix("dim_")
    table.insert(0, SAMPLE, profiles.ids)
    write_table(output, table)
    note(f"Wrote {output}.")
    if plot:
        plot_embedding(plot, vectors, colours)


def generate(
    count: Annotated[
        int,
        Option("--count", "-n", min=1, max=100_000, help="The number of communities to generate."),
    ],
    model: Annotated[
        str, Option(help="A GPT-2 model: mgm, a folder, or a Hugging Face id.")
    ] = "mgm",
    label: Annotated[
        str | None, Option(help="The class to generate, for a model pretrained with --label.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The table to write. [default: TSV on standard output]"),
    ] = None,
    compare: Annotated[
        Path | None, Option(help="A table of real samples to compare them with.")
    ] = None,
    taxonomy: Taxonomy = None,
    seed: Seed = 0,
) -> None:
    """Generate synthetic communities from a language model."""
    from taxalm.formats.frames import to_frame
    from taxalm.formats.writing import as_delimited, check_output, write_table
    from taxalm.models import generate as synthesis
    from taxalm.models.locate import open_model
    from taxalm.profiles.parquet import write_profiles

    if output:
        check_output(output)
        spare_inputs(output, [compare, taxonomy])
    real = read_samples([compare], taxonomy) if compare else None
    language_model = open_model(model)
    synthetic = synthesis.generate(language_model, count, label, seed)
    if output and output.suffix.lower() == ".parquet":
        write_profiles(output, [synthetic])
    else:
        table = to_frame(synthetic).T.rename_axis("taxonomy").reset_index()
        if output:
            write_table(output, table)
        else:
            say(as_delimited(table, "\t").removesuffix("\n"))
    if real:
        found = synthesis.compare(synthetic, real, language_model.encoding)
        note(
            f"Median richness: {found['synthetic_richness']:g} synthetic, "
            f"{found['real_richness']:g} real. Correlation of prevalence: "
            f"{found['prevalence_correlation']:.3f}."
        )


def benchmark(
    model: Model = PACKAGED,
    tasks: Annotated[
        Path | None,
        Option(help="A folder of tasks from the pipeline. [default: data/tasks, or else Compass]"),
    ] = None,
    recipe: Recipe = "default",
    max_steps: MaxSteps = None,
    flops: Annotated[
        float | None, Option(help="The training budget for each task, in FLOPs.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the scores to this table.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Fine-tune and score a language model on the benchmark tasks."""
    from taxalm.formats.writing import check_output, write_table
    from taxalm.models.hardware import keep_freed_memory
    from taxalm.predictors.storage import starting_model
    from taxalm.training.benchmark import find_tasks, run_benchmark
    from taxalm.training.recipes import RECIPES
    from taxalm.training.settings import Budget

    if output:
        check_output(output)
    budget = Budget(flops=flops, steps=max_steps)
    folder = find_tasks(tasks)
    language_model = starting_model(model, RECIPES[recipe].match_names)
    keep_freed_memory()
    table, notes = run_benchmark(language_model, folder, RECIPES[recipe].finetune, budget, seed)
    say(table.drop(columns="data").to_string(index=False, float_format="{:.3f}".format), *notes)
    if output:
        write_table(output, table)
