"""How much of a table a model's vocabulary knows.

A taxon that reaches the model only as one of its ancestors does not count as known.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.table import Profiles, entry_rows, sum_columns
from taxalm.profiles.taxonomy import token_of
from taxalm.tokens.encoding import Encoding
from taxalm.tokens.matching import Matcher
from taxalm.tokens.schemes import native_names, visible

_UNKNOWN = ("ancestor", "unmatched")


@dataclass(frozen=True, eq=False)
class Coverage:
    """Arrays are (samples,).

    Attributes:
        taxa, known_taxa: distinct taxa in each sample, and those that the model knows.
        abundance: the share of classified abundance in known taxa.
        usable: the sample gives the model a known taxon below the kingdom.
        matches: by taxon, its ``token``, ``how`` it matched, its mean ``abundance`` (largest
            first) and its ``samples``.
    """

    taxa: np.ndarray
    known_taxa: np.ndarray
    abundance: np.ndarray
    usable: np.ndarray
    matches: pd.DataFrame

    @property
    def unmatched(self) -> pd.DataFrame:
        return self.matches[self.matches["how"].isin(_UNKNOWN)]

    def by_sample(self) -> pd.DataFrame:
        share = self.known_taxa / np.maximum(self.taxa, 1)
        return pd.DataFrame({"coverage_taxa": share, "coverage_abundance": self.abundance})

    def totals(self) -> dict[str, int]:
        """A row of the paper's Table 2."""
        return {
            "unique_known": len(self.matches) - len(self.unmatched),
            "unique": len(self.matches),
            "total_known": int(self.known_taxa.sum()),
            "total": int(self.taxa.sum()),
        }


def measure_coverage(profiles: Profiles, encoding: Encoding) -> Coverage:
    by_lineage = _match_lineages(profiles.lineages, encoding)
    matrix, taxa = sum_columns(profiles.abundances, by_lineage["taxon"].tolist())
    matches = by_lineage.drop_duplicates("taxon").set_index("taxon").loc[taxa]
    matches["abundance"] = matrix.sum(axis=0) / len(profiles)
    matches["samples"] = np.bincount(matrix.indices, minlength=len(taxa))
    known = ~matches["how"].isin(_UNKNOWN).to_numpy()
    totals = matrix.sum(axis=1)
    return Coverage(
        taxa=np.diff(matrix.indptr),
        known_taxa=np.bincount(entry_rows(matrix)[known[matrix.indices]], minlength=len(profiles)),
        abundance=(matrix @ known) / np.where(totals != 0, totals, 1),
        usable=abs(visible(profiles, encoding)) @ _telling(by_lineage) > 0,
        matches=matches.query("samples > 0").sort_values(
            "abundance", ascending=False, kind="stable"
        ),
    )


def known_lineages(lineages: list[str], encoding: Encoding) -> np.ndarray:
    """(lineages,) whether each is a known taxon below the kingdom."""
    return _telling(_match_lineages(lineages, encoding))


def _match_lineages(lineages: list[str], encoding: Encoding) -> pd.DataFrame:
    matcher = Matcher(encoding)
    # A lineage that the scheme cannot name (MGM, with no genus) is an unknown taxon too.
    rows = [
        (name or token_of(lineage, "genus"), *matcher.match(name, lineage))
        for name, lineage in zip(native_names(lineages, encoding), lineages, strict=True)
    ]
    return pd.DataFrame(rows, columns=["taxon", "token", "how"], dtype=object)


def _telling(matches: pd.DataFrame) -> np.ndarray:
    kingdom = matches["taxon"].str.fullmatch(r"k__[^;]*", na=False)
    return (~matches["how"].isin(_UNKNOWN) & ~kingdom).to_numpy(bool, copy=True)
