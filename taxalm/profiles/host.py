"""Reads of the host and its organelles, which are no part of the microbial community."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import pandas as pd

from taxalm.profiles.names import ancestors
from taxalm.profiles.table import Profiles
from taxalm.profiles.taxonomy import ranked_names

HostKind = Literal["host", "chloroplast", "mitochondria"]

_ORGANELLES: dict[str, HostKind] = {
    "chloroplast": "chloroplast",
    "mitochondria": "mitochondria",
    "eukaryota:plas": "chloroplast",  # PR2
    "eukaryota:mito": "mitochondria",
}
# Chordates and land plants. Other animals and algae are often the community that is surveyed.
_HOST_PHYLA = {"p__Chordata", "p__Vertebrata", "p__Streptophyta", "p__Phragmoplastophyta"}
_MICROBES = {"k__Bacteria", "k__Archaea", "k__Viruses", "k__Fungi"}


def host_kinds(lineages: Sequence[str]) -> list[HostKind | None]:
    """Tell which lineages are host, chloroplast or mitochondrial.

    Parameters
    ----------
    lineages : sequence of str
        Lineages in any spelling.

    Returns
    -------
    list
        The kind of each lineage, or None for a member of the community.

    Examples
    --------
    >>> host_kinds(["Homo sapiens", "d__Bacteria; o__Chloroplast", "Blautia"])
    ['host', 'chloroplast', None]
    """
    return [_kind(ranked_names(text)) for text in lineages]


def host_shares(profiles: Profiles) -> pd.DataFrame:
    """Measure each sample's share of host, chloroplast and mitochondrial reads.

    Parameters
    ----------
    profiles : Profiles

    Returns
    -------
    pandas.DataFrame
        One row a sample and one column a kind, as shares of the sample's classified reads.
    """
    kinds = np.array(host_kinds(profiles.lineages), dtype=object)
    totals = profiles.abundances.sum(axis=1)
    totals = np.where(totals != 0, totals, 1)
    return pd.DataFrame(
        {kind: profiles.abundances @ (kinds == kind) / totals for kind in get_args(HostKind)}
    )


def _kind(names: list[str]) -> HostKind | None:
    for name in names:
        if organelle := _ORGANELLES.get(name[3:].lower()):
            return organelle
    if not names or names[0] in _MICROBES:
        return None
    if not any(name.startswith("p__") for name in names):
        names = ancestors(names[-1])
    return "host" if _HOST_PHYLA.intersection(names) else None
