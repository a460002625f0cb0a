"""What every reader returns."""

from dataclasses import dataclass, field

import pandas as pd
from scipy import sparse


@dataclass
class Table:
    """A file's abundances as they are written, each read counted once.

    Attributes:
        counts: (samples, features).
        features: the names that a taxonomy file would list.
        lineages: one a feature; None if the file has none.
        metadata: one row a sample, without the ids.
    """

    format: str
    counts: sparse.csr_array
    ids: list[str]
    features: list[str]
    lineages: list[str] | None
    notes: list[str] = field(default_factory=list)
    metadata: pd.DataFrame | None = None
