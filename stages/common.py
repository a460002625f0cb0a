"""What every stage does: read its sections of params.yaml, and fail in one line."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import yaml
from pydantic import TypeAdapter, ValidationError

from taxalm.errors import TaxalmError
from taxalm.files import reading, write_json

# Importing torch or scikit-learn makes millions of objects that live to the end. Searching them for
# garbage, during the imports and again at exit, would take about a second of each stage.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

T = TypeVar("T")
Limit = cast(type[float], float | None)  # null is no limit
OptionalText = cast(type[str], str | None)
PARAMS = Path("params.yaml")


def param(key: str, kind: type[T], content: bytes | None = None) -> T:
    """The value at a dotted key of params.yaml, checked against a type or a dataclass.

    ``content`` is another revision of the file, to be read instead.
    """
    with reading(PARAMS, yaml.YAMLError):
        value = yaml.safe_load(content or PARAMS.read_bytes())
    for name in key.split("."):
        if not isinstance(value, dict) or name not in value:
            raise TaxalmError(f"{PARAMS} has no {key!r}. Run `python -m stages.compose`.")
        value = value[name]
    try:
        return TypeAdapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            where = ".".join([key, *map(str, fault["loc"])])
            if fault["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
                faults.append(f"{where} is not a parameter")
            elif fault["type"] == "missing":
                faults.append(f"{where} is missing")
            elif fault["type"] == "value_error":
                faults.append(f"{where}: {fault['ctx']['error']}".rstrip("."))
            else:
                faults.append(f"{where} is {fault['input']!r} ({fault['msg'].lower()})")
        raise TaxalmError(f"{PARAMS}: {'; '.join(faults)}. conf/ lists every parameter.") from error


def write_report(folder: Path, notes: list[str], **counts: int) -> None:
    """Say what a stage dropped and why, and keep it for the report."""
    print(*notes, sep="\n")
    write_json(folder / "report.json", {**counts, "notes": notes})


def write_metrics(name: str, **values: object) -> None:
    """Write metrics/stages/NAME.json, for `dvc metrics diff`."""
    rounded = {key: round(x, 4) if isinstance(x, float) else x for key, x in values.items()}
    # `dvc push` leaves out files that git tracks, and another machine would then rerun the stage.
    # It does take the copy in data/, which has the same hash and so stands in for both.
    for folder in ("metrics/stages", "data/metrics"):
        write_json(Path(folder, f"{name}.json"), rounded)


def run(main: Callable[..., None]) -> None:
    """Call a stage with the words of its command line."""
    names = main.__code__.co_varnames[: main.__code__.co_argcount]
    required = len(names) - len(main.__defaults__ or ())
    if not required <= len(sys.argv) - 1 <= len(names) or "--help" in sys.argv:
        script = sys.modules[main.__module__]
        words = [name.upper() for name in names[:required]]
        words += [f"[{name.upper()}]" for name in names[required:]]
        usage = " ".join([f"stages.{Path(sys.argv[0]).stem}", *words])
        sys.exit(f"usage: python -m {usage}\n\n{script.__doc__}")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("taxalm").setLevel(logging.INFO)
    try:
        main(*sys.argv[1:])
    except (TaxalmError, OSError) as error:
        sys.exit(f"error: {error}")
