"""Options and steps that several commands share."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from taxalm.errors import TaxalmError

if TYPE_CHECKING:
    from taxalm.profiles.table import Profiles

Tables = Annotated[
    list[Path], Argument(metavar="TABLE", help="Abundance tables in any supported format.")
]
Taxonomy = Annotated[Path | None, Option(help="The taxonomy file for a table of OTU or ASV ids.")]
Metadata = Annotated[
    Path | None, Option(help="A sample sheet (TSV, CSV, Excel or R) with a row for each sample.")
]
Model = Annotated[
    str,
    Option(
        help="The language model: set-base, mgm, a taxalm or Waypoint folder, or a Hugging Face id."
    ),
]
OutputTable = Annotated[
    Path, Option("--output", "-o", help="The table to write: .tsv, .csv, .xlsx or .parquet.")
]
Fitted = Annotated[Path, Option(help="The output folder of `taxalm fit`, or a Hugging Face id.")]
Group = Annotated[
    str | None,
    Option(help="A column that marks samples which are not independent, such as subject or cage."),
]
Pooling = Annotated[
    Literal["mean", "eos"],
    Option(help="Embed a sample as the mean of its tokens, or as its last token."),
]
Recipe = Annotated[
    Literal["default", "paper"],
    Option(help="The optimiser and learning-rate schedule: the default, or the Waypoint paper's."),
]
MatchNames = Annotated[
    bool,
    Option(
        "--match-names/--exact-names",
        help="Match taxa that the model does not know by spelling, synonym or nearest ancestor. "
        "`taxalm inspect` lists the matches.",
    ),
]
NamesDmp = Annotated[
    Path | None, Option(help="NCBI Taxonomy's names.dmp, as a source of further synonyms.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")]
MaxSteps = Annotated[int | None, Option(min=1, help="Stop training after this many steps.")]


def printable(text: str) -> str:
    """Escape the control characters in a user's text, so that the terminal does not act on them."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def say(*lines: str) -> None:
    """Print results, on standard output."""
    for line in lines:
        print(printable(line))


def note(*lines: str) -> None:
    """Print what was done, on standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def command_line() -> str:
    """Give the command as the user typed it, for a report to state."""
    return shlex.join(["taxalm", *sys.argv[1:]])


def read_samples(
    tables: Sequence[Path],
    taxonomy: Path | None,
    metadata: Path | None = None,
    not_taxa: Sequence[str] = (),
) -> "Profiles":
    """Read and join the samples, and print the line with which a command opens.

    ``not_taxa`` names the columns that the command has a role for, which are always metadata.
    """
    from taxalm.formats.samples import load_samples

    reading = load_samples(tables, metadata, taxonomy, not_taxa)
    note(reading.summary)
    return reading.profiles


def metadata_source(tables: Sequence[Path], metadata: Path | None) -> str:
    """Name the file to blame in an error about a metadata column."""
    return str(metadata) if metadata else f"{tables[0]} (no --metadata was given)"


def spare_inputs(output: Path | None, inputs: Iterable[Path | str | None]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    for given in (Path(name) for name in inputs if name):
        if output and given.exists() and given.resolve().is_relative_to(output.resolve()):
            raise TaxalmError(f"Writing {output} would replace {given}. Choose another name.")
