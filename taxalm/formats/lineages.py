"""Where a sheet keeps its lineages: in one column, or in one column a rank."""

import re
from collections.abc import Iterable, Mapping, Sequence

from taxalm.formats.numbers import is_number
from taxalm.formats.sheet import Sheet, key_of
from taxalm.profiles.taxonomy import RANKS, is_kingdom, name_of

_PREFIX_OF_RANK = {"domain": "d", "superkingdom": "d"} | {rank: rank[0] for rank in RANKS}
_LINEAGE_KEYS = ("taxonomy", "consensuslineage", "lineage", "taxon", "taxa", "cladename")
_LINEAGE = re.compile(r'"?(?:sk|[dkpcofgst]|D_\d+)__|[^;|]*[A-Za-z)"]\s*[;|]\s*["\[A-Za-z_]')
_LATIN = re.compile(
    r"(?:Candidatus[ _])?\[?([A-Z][a-z]{2,}(?:a|ae|[aeiuny]s|um|er|x|o|on))(?![^\W_])"
)


def is_lineage(text: str) -> bool:
    """Whether the text has a rank prefix or several levels, or is a kingdom."""
    return bool(_LINEAGE.match(text)) or is_kingdom(name_of(text))


def mostly_lineages(texts: Iterable[str]) -> bool:
    named = [text.strip() for text in texts if is_lineage(text) or name_of(text)]
    return 2 * sum(map(is_lineage, named)) >= len(named) > 0


def latinity(names: Sequence[str]) -> float:
    """0 unless most names look like those of taxa; then the share with a genus of their own."""
    named = [name for name in names if name_of(name)]
    genera = [match[1] for name in named if (match := _LATIN.match(name.strip()))]
    # Feces_1, Feces_2, ... look Latin too, but repeat one word.
    varied = 10 * len(set(genera)) > len(named) or len(set(genera)) >= 10
    return len(set(genera)) / len(named) if varied and 2 * len(genera) >= len(named) else 0.0


def name_taxa(features: Sequence[str]) -> bool:
    """Whether features are named by their taxa, or as unclassified, and not by ids."""
    unclassified = any(features) and not any(map(name_of, features))
    return unclassified or mostly_lineages(features) or latinity(features) > 0


def prefix_of(column_name: str) -> str | None:
    """The rank prefix for a column called ``Genus``, ``Rank6`` or ``taxonomy6``."""
    key = key_of(column_name)
    if numbered := re.fullmatch(r"(?:rank|ta|taxonomy)([1-7])", key):
        return RANKS[int(numbered[1]) - 1][0]
    return _PREFIX_OF_RANK.get(key)


def ranked(prefix: str, name: str) -> str:
    """One level of a lineage, or nothing for a placeholder."""
    return f"{prefix}__{clean}" if (clean := name_of(name)) else ""


def join_columns(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """One lineage a row, from a lineage column or from rank columns, given by their names."""
    prefixes = [prefix_of(name) for name in columns]
    first = next(iter(columns.values()))
    if len(columns) == 1 and (not prefixes[0] or mostly_lineages(first)):
        return list(first)
    order = sorted(range(len(prefixes)), key=lambda at: "dkpcofgs".index(prefixes[at] or "d"))
    return [
        ";".join(filter(None, (ranked(prefixes[at] or "d", names[at]) for at in order)))
        for names in zip(*columns.values(), strict=True)
    ]


def lineage_columns(sheet: Sheet) -> list[int]:
    """The columns to give to ``join_columns``; none if nothing marks a column as taxonomic."""
    names = sheet.header.cells
    cells = [[row[at] for row in sheet.preview] for at in range(len(names))]
    textual = [at for at in range(len(names)) if not holds_numbers(cells[at])]
    ranks = [at for at in textual if prefix_of(names[at])]
    if len(ranks) > 1:
        return ranks
    named = [at for at in textual if sheet.keys[at] in _LINEAGE_KEYS]
    by_content = (at for at in [*named, *textual] if mostly_lineages(cells[at]))
    if (found := next(by_content, None)) is not None:
        return [found]
    return (ranks or [at for at in named if at > 0 or latinity(cells[at])])[:1]


def holds_numbers(cells: Sequence[str]) -> bool:
    """True from a fifth on, so that stray words among numbers are refused and not ignored."""
    filled = [cell for cell in cells if cell.strip()]
    return 5 * sum(map(is_number, filled)) >= len(filled) > 0
