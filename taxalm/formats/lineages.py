"""Where a table keeps its lineages: in one column, or in one column a rank."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from taxalm.formats.numbers import holds_numbers
from taxalm.formats.sheet import Sheet, key_of
from taxalm.formats.taxa import as_lineages, at_rank, is_known, mostly_lineages, taxon_score
from taxalm.profiles.names import find
from taxalm.profiles.placing import is_binomial
from taxalm.profiles.taxonomy import RANKS, is_kingdom, name_of, prefix_in

_PREFIXES = "dkpcofgs"
_PREFIX_OF_RANK = {"domain": "d", "superkingdom": "d"} | {rank: rank[0] for rank in RANKS}
_PREFIX_OF_RANK |= {"phyla": "p", "families": "f", "genera": "g"}
_NUMBERED_RANK = re.compile(r"(?:rank|ta|tax|taxonomy|level|l)([1-7])")
_LINEAGE_KEY = re.compile(
    r"(consensus|full|gtdb)?(taxonomy|lineage|classification)|tax(on|a)?|(clade|taxon|tax)?name"
    r"|scientificname|organism"
)
_RANK_KEY = re.compile(r"(tax|taxon|taxonomy|taxonomic)?(rank|level|lvl)")
_SAMPLED = 200


def prefix_of(rank: str) -> str | None:
    """The prefix for a rank that is called ``Genus``, or ``G`` as in Kraken."""
    return rank.lower() if rank in set("DKPCOFGS") else _PREFIX_OF_RANK.get(key_of(rank))


def ranked(prefix: str | None, name: str) -> str:
    """One level of a lineage; nothing for a placeholder or another rank than the seven."""
    own = prefix_in(name.strip()).lower()
    prefix = own if own in set(_PREFIXES) else prefix
    clean = name_of(name)
    # NCBI's domains have been listed as unranked clades since 2025.
    prefix = prefix or ("d" if clean in ("Bacteria", "Archaea", "Eukaryota", "Viruses") else None)
    return f"{prefix}__{clean}" if prefix and clean else ""


def join_ranked(ranks: Sequence[str], names: Sequence[str]) -> str:
    """A lineage from its names and the rank that is stated for each."""
    return ";".join(filter(None, map(ranked, map(prefix_of, ranks), names)))


def join_columns(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """One lineage a row, from the columns that ``taxonomic_columns`` chose."""
    keys, values = list(map(key_of, columns)), list(columns.values())
    if keys[1:] == ["ranklineage"]:
        names, ranks = ([text.split(";") for text in column] for column in values)
        return list(map(join_ranked, ranks, names))
    if len(keys) == 2 and _RANK_KEY.fullmatch(keys[1]):
        pairs = zip(values[0], map(prefix_of, values[1]), strict=True)
        return [at_rank(rank, name) if rank or is_known(name) else "" for name, rank in pairs]
    if len(keys) == 1:
        prefix = _PREFIX_OF_RANK.get(keys[0])
        return as_lineages(values[0], prefix)
    prefixes = _column_ranks(columns)
    order = sorted(columns, key=lambda name: _PREFIXES.index(prefixes.get(name) or "s"))
    return [
        ";".join(filter(None, map(ranked, map(prefixes.get, order), names)))
        for names in zip(*map(columns.get, order), strict=True)
    ]


def taxonomic_columns(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Of some columns of text, those that hold the taxa; none if nothing marks one as such."""
    columns = {name: cells[:_SAMPLED] for name, cells in columns.items()}
    name_of_key = {key_of(name): name for name in columns}
    if {"lineage", "ranklineage"} <= name_of_key.keys():  # taxpasta
        return [name_of_key["lineage"], name_of_key["ranklineage"]]
    titled = [name for name in columns if key_of(name) in _PREFIX_OF_RANK]
    named = [name for name in columns if _LINEAGE_KEY.fullmatch(key_of(name))]
    whole = [name for name in [*named, *columns] if _holds_whole_lineages(columns[name])]
    if whole and len(titled) < 2:
        return whole[:1]
    ranks = _column_ranks({name: columns[name] for name in columns if name not in whole})
    if len(ranks) > 1:
        return list(ranks)
    single = [name for name in [*named, *columns] if mostly_lineages(columns[name])]
    # Families, classes and orders are not only those of taxonomy.
    titled = [
        name for name in titled if key_of(name) == "genus" or any(map(is_known, columns[name]))
    ]
    single = single or titled or [name for name in [*named, *columns] if taxon_score(columns[name])]
    stated = [name for key, name in name_of_key.items() if _RANK_KEY.fullmatch(key)]
    return single[:1] + stated[:1] if single else []


def lineage_columns(sheet: Sheet) -> list[int]:
    """The positions of a sheet's taxonomic columns, as told from its first rows."""
    textual = {
        name: at
        for at, name in enumerate(column_titles(sheet))
        if not holds_numbers(sheet.column(at))
    }
    chosen = taxonomic_columns({name: sheet.column(at) for name, at in textual.items()})
    return [textual[name] for name in chosen]


def column_titles(sheet: Sheet) -> list[str]:
    """The header's names, with a number for each blank one."""
    return [name or f"Column {at + 1}" for at, name in enumerate(sheet.header.cells)]


def _holds_whole_lineages(cells: Sequence[str]) -> bool:
    return mostly_lineages(cells) and any(re.search(r"[;|]|[.,] ?\w(__|:)", cell) for cell in cells)


def _column_ranks(columns: Mapping[str, Sequence[str]]) -> dict[str, str | None]:
    """The prefix of each column of one rank: by its title, else its names, else its number.

    It is None where only some cells state their own rank.
    """
    ranks: dict[str, str | None] = {
        name: _PREFIX_OF_RANK[key_of(name)] for name in columns if key_of(name) in _PREFIX_OF_RANK
    }
    for name, cells in columns.items():
        if name in ranks:
            continue
        numbered = _NUMBERED_RANK.fullmatch(key_of(name))
        if any(prefix_in(cell).lower() in set(_PREFIXES) for cell in cells[:_SAMPLED]):
            # A column that is not among the ranks may repeat one, or hold a whole lineage.
            if numbered or not {"g", "s"} <= set(ranks.values()):
                ranks[name] = None
        elif "g" not in ranks.values() or numbered or "s" not in ranks.values():
            by_number = RANKS[int(numbered[1]) - 1][0] if numbered else None
            prefix = _rank_of_names(cells[:_SAMPLED], by_number) or by_number
            if prefix and prefix not in ranks.values():
                ranks[name] = prefix
    return ranks


def _rank_of_names(cells: Sequence[str], likely: str | None) -> str | None:
    """The rank that most of these names have in the dictionary."""
    names = {name for name in map(name_of, cells) if name and not re.search(r"\d", name)}
    votes: Counter[str] = Counter()
    for name in filter(is_known, names):
        found = ["k"] if is_kingdom(name) else [known[0] for known in find(name)]
        found = found or ["s"] * is_binomial(name)
        votes.update([likely] if likely and likely in found else found[:1])
    return next((rank for rank, times in votes.most_common(1) if 2 * times > len(names)), None)
