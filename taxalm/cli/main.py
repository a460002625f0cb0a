"""The `taxalm` command. Commands import the library when they run, so that --help is instant."""

import atexit
import gc
import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from taxalm import __version__
from taxalm.cli import annotate, fit, language, predict, reads, tables
from taxalm.cli.common import printable
from taxalm.errors import TaxalmError

_LISTS = ("--target", "--covariate", "--leave-out")

app = typer.Typer(
    help="Language models of the microbiome: from your own table to predictions.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    tables.convert,
    tables.inspect,
    annotate.annotate,
    language.pretrain,
    language.embed,
    fit.fit,
    fit.evaluate,
    predict.predict,
    predict.explain,
    language.generate,
    language.benchmark,
):
    app.command()(command)
app.add_typer(reads.app, name="reads")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"taxalm {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def _spread_lists(words: list[str]) -> list[str]:
    """An option takes one value, so `--target a b` becomes `--target a --target b`."""
    spread: list[str] = []
    for word in words:
        option = spread[-2] if len(spread) > 1 else None
        if option in _LISTS and not word.startswith("-") and not Path(word).is_file():
            spread.append(option)
        spread.append(word)
    return spread


def _refuse_repeats(words: list[str]) -> None:
    """The parser would keep the last value of a repeated option, and drop the others unsaid."""
    command: Any = typer.main.get_command(app)
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    parser = command.make_parser(typer.Context(command, resilient_parsing=True))
    given = parser.parse_args(list(words))[2]
    for option in given:
        if given.count(option) > 1 and not option.multiple:
            names = " or ".join([*option.opts, *option.secondary_opts])
            raise TaxalmError(f"{names} is given {given.count(option)} times. Give it once.")


def main() -> None:
    gc.set_threshold(100_000)  # importing torch makes a million objects, and no garbage
    atexit.register(gc.freeze)  # or Python searches them all for cycles as it exits
    handler, log = logging.StreamHandler(), logging.getLogger("taxalm")
    handler.setFormatter(_Plain())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        words = _spread_lists(sys.argv[1:])
        _refuse_repeats(words)
        app(words, prog_name="taxalm")
    except (TaxalmError, OSError) as error:
        sys.exit(printable(f"error: {error}"))
    finally:
        log.removeHandler(handler)
