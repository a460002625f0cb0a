"""A dictionary of taxon names, from the kingdom to the genus, each with its rank and parent.

``names.parquet`` holds ranked names such as ``g__Blautia`` and the row of each one's parent.
``scripts/build_names.py`` builds it from NCBI Taxonomy, and adds the names of GTDB, SILVA, RDP and
Greengenes that public tables use. A name has NCBI's parent where NCBI has the name. Of two names
that differ only in rank, the one that a bare name more likely means comes first.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

# A virus is named after its host, which is not its ancestor.
_FIRST_WORD = re.compile(r"(?!.*_(?:virus|phage)(?:_|$))(?:Candidatus_|Ca\._)?\[?([A-Z][a-z]{2,})")


class _Dictionary(NamedTuple):
    names: list[str]
    parents: list[int]  # -1 for a kingdom
    row_of: dict[str, int]


def find(name: str) -> list[str]:
    """The taxa with this bare name, the likeliest first.

    >>> find("Actinobacteria")
    ['p__Actinobacteria', 'c__Actinobacteria']
    """
    row_of = _load().row_of
    found = [ranked for rank in "kpcofg" if (ranked := f"{rank}__{name}") in row_of]
    return sorted(found, key=row_of.__getitem__)


def find_leading(name: str) -> str | None:
    """The taxon that a longer name starts with, as in ``Prevotella_9`` or ``Blautia_obeum``."""
    word = _FIRST_WORD.match(name)
    found = word and (find(word[1]) or find(f"Candidatus_{word[1]}"))
    return found[0] if found else None


def ancestors(ranked: str) -> list[str]:
    """Look up the taxa above a ranked name.

    Parameters
    ----------
    ranked : str
        A name with its rank prefix. A species, or a database's variant of a genus such as
        ``g__Prevotella_9``, is placed by its first word.

    Returns
    -------
    list of str
        Ranked names from the kingdom down; empty if the name is unknown.

    Examples
    --------
    >>> ancestors("g__Blautia")
    ['k__Bacteria', 'p__Bacillota', 'c__Clostridia', 'o__Lachnospirales', 'f__Lachnospiraceae']
    """
    names, parents, row_of = _load()
    # The same name at another rank serves too, since SILVA repeats a family's name as its genus.
    known = [ranked] if ranked in row_of else find(ranked[3:])
    row = row_of.get(known[0] if known else find_leading(ranked[3:]) or "", -1)
    path = []
    while row >= 0:
        path.append(names[row])
        row = parents[row]
    # Brackets say that a species is not of the genus that it is named after, only of its phylum.
    lowest = "c" if not known and ranked[3:].startswith("[") and ranked[0] in "gs" else ranked[0]
    depth = "kpcofgs".index
    return [name for name in reversed(path) if depth(name[0]) < depth(lowest)]


def respell(name: str) -> str | None:
    """The name that differs from this one only in case and punctuation, if there is one."""
    return _spellings().get(_letters(name))


@cache
def _load() -> _Dictionary:
    table = pq.ParquetFile(Path(__file__).with_name("names.parquet")).read(use_threads=False)
    names = table["name"].to_numpy().tolist()
    parents = table["parent"].fill_null(-1).to_numpy().tolist()
    return _Dictionary(names, parents, dict(zip(names, range(len(names)), strict=True)))


@cache
def _spellings() -> dict[str, str]:
    return {_letters(ranked[3:]): ranked[3:] for ranked in reversed(_load().names)}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())
