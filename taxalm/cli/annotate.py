"""The command that describes samples by what public studies have shown."""

from pathlib import Path
from typing import Annotated

from typer import Option

from taxalm.cli.common import (
    Metadata,
    OutputTable,
    Tables,
    Taxonomy,
    command_line,
    metadata_source,
    note,
    read_samples,
    say,
    spare_inputs,
)
from taxalm.errors import TaxalmError


def annotate(
    tables: Tables,
    output: OutputTable,
    report: Annotated[Path | None, Option(help="Also write this HTML report.")] = None,
    taxonomy: Taxonomy = None,
    metadata: Metadata = None,
    group: Annotated[
        str | None, Option(help="The column of subjects, to look for swapped samples.")
    ] = None,
    expect: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="The column of sample types. Samples of another habitat than their type's are "
            "flagged.",
        ),
    ] = None,
    blanks: Annotated[
        str | None,
        Option(metavar="COLUMN=VALUE", help="The negative controls, to find contaminants."),
    ] = None,
    contaminants: Annotated[
        Path | None, Option(help="Write the likely contaminants to this table. Needs --blanks.")
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(
            help="Keep the samples that meet every condition, such as 'site=rectum' "
            "'diagnosis=CD,control' or 'age>=18'."
        ),
    ] = None,
    colour: Annotated[
        list[str] | None,
        Option("--colour", "--color", help="A column by which to colour the report's ordination."),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        Option(help="A public study to exclude from the signatures' training data."),
    ] = None,
    assume_gut: Annotated[
        bool,
        Option(
            "--assume-gut", help="Score signatures whatever a sample's predicted habitat and age."
        ),
    ] = False,
) -> None:
    """Predict habitats, flag outliers and score disease signatures."""
    from taxalm.api.annotate import metadata_columns, read_design
    from taxalm.files import write_bytes
    from taxalm.formats.writing import write_table
    from taxalm.reference.annotation import annotate_profiles
    from taxalm.reference.packaged import packaged
    from taxalm.reports.annotate.summary import summary_lines
    from taxalm.tasks.columns import column_of

    if contaminants and not blanks:
        raise TaxalmError("--contaminants needs negative controls. Add --blanks COLUMN=VALUE.")
    if colour and not report:
        raise TaxalmError("--colour needs a report to colour. Add --report report.html.")
    _check_outputs(output, contaminants, report, [*tables, taxonomy, metadata])
    columns = [*metadata_columns(group, expect, blanks, where), *(colour or [])]
    if metadata and not columns and not report:
        raise TaxalmError(
            f"No option uses {metadata}. Name a column of it with --group, --expect, --blanks or "
            "--where."
        )

    profiles = read_samples(tables, taxonomy, metadata, columns)
    source = metadata_source(tables, metadata)
    kept, design = read_design(profiles, source, group, expect, blanks, where)
    profiles = profiles.take(kept)
    colours = [column_of(profiles, name, source) for name in colour or []]
    annotation = annotate_profiles(profiles, packaged(), design, leave_out or (), assume_gut)

    write_table(output, annotation.table)
    if contaminants and annotation.contaminants is not None:
        write_table(contaminants, annotation.contaminants)
    if report:
        from taxalm.reports.annotate.page import annotation_page

        page = annotation_page(annotation, profiles, colours, packaged(), command_line())
        write_bytes(report, page)
    say(*summary_lines(annotation, packaged()))
    written = " and ".join(str(path) for path in (output, contaminants, report) if path)
    note(*annotation.notes, f"Wrote {written}.")


def _check_outputs(
    output: Path, contaminants: Path | None, report: Path | None, inputs: list[Path | None]
) -> None:
    """Refuse bad output names before any work is done."""
    from taxalm.formats.writing import check_output

    check_output(output)
    if contaminants:
        check_output(contaminants)
        if contaminants.resolve() == output.resolve():
            raise TaxalmError(f"--output and --contaminants both name {output}. Change one.")
    if report and (report.suffix.lower() not in (".html", ".htm") or report.is_dir()):
        raise TaxalmError(
            f"The report cannot be written to {report}. Give a file that ends in .html."
        )
    for path in (output, contaminants, report):
        spare_inputs(path, inputs)
