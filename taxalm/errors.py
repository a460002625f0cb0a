"""The one exception that taxalm raises for input it cannot use."""

from collections.abc import Sequence


class TaxalmError(ValueError):
    """A problem that the user can mend: the message names the file, the value and the remedy."""


def examples(names: Sequence[str], shown: int = 3) -> str:
    """``'a', 'b', 'c' and 4 more``, for messages."""
    listed = ", ".join(
        repr(name if len(name) <= 80 else name[:77] + "...") for name in names[:shown]
    )
    return f"{listed} and {len(names) - shown:,} more" if len(names) > shown else listed
