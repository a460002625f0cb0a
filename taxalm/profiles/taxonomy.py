"""Lineages in any common spelling, parsed into seven ranks, and the token that each resolves to.

A level's rank comes from its prefix (``g__``) where it has one, else from its depth (SILVA's
``D_5__``, mothur, NCBI). A name on its own is a genus, unless its form says otherwise.
"""

import re
from functools import lru_cache
from typing import Literal, get_args

from taxalm.errors import TaxalmError

Rank = Literal["kingdom", "phylum", "class", "order", "family", "genus", "species"]
RANKS: tuple[Rank, ...] = get_args(Rank)
Lineage = tuple[str | None, ...]  # one entry a rank, in the order of RANKS

_KINGDOM, _ORDER, _FAMILY, _GENUS, _SPECIES = 0, 3, 4, 5, 6
_DEPTH_OF_PREFIX = {rank[0]: depth for depth, rank in enumerate(RANKS)}
_EUKARYOTES = {"Eukaryota", "Eukarya"}
_KINGDOMS = _EUKARYOTES | {
    *("Bacteria", "Archaea", "Viruses", "Viroids", "Chloroplast", "Mitochondria"),
    *("Fungi", "Metazoa", "Animalia", "Viridiplantae", "Plantae", "Protista", "Chromista"),
}
_CACHED = 1 << 18

# R turns the separator of a lineage into a dot when it makes a column name of it.
_SEPARATOR = re.compile(r"[;|]\s*|[.,\s]{1,2}(?=(?:sk|[dkpcofgst]|D_\d+)__)")
_PREFIX = re.compile(r"(?:([A-Za-z]{1,3}|D_\d+)__)+")
_CONFIDENCE = re.compile(r"(?:\([\d.]+\)){1,3}$")
_PLACEHOLDER = re.compile(
    r"""(?:^|[_\W])(?:uncultured|unclassified|unidentified|unknown|unassigned|unusigned|undef
        |undefined|unannotated|metagenome|noname|environmental_samples?|ambiguous_taxa)(?:$|[_\W])
    | ^(?!.*family_).*incertae_sedis$
    | ^(?:|-|na|n/a|nan|none|null|others?|root|bacterium|no_blast_hit|spp?\.?|un_[kpcofg]_.*)$
    | _(?:spp?\.?|bacterium|archaeon|(?-i:ph|cl|or|fa|ge))$""",
    re.IGNORECASE | re.VERBOSE,
)
# NCBI's full lineages hold clades between the ranks, and kingdoms below a prokaryotic domain.
_NCBI_ROOT = "cellular organisms"
_NCBI_CLADE = re.compile(r" (?:group|subgroup|complex|clade|subdivisions)$")
_BINOMIAL = re.compile(
    r"(?!Candidatus_[a-z]|.*(?:virus|phage)(?:_|$))"
    r"((?:Candidatus_)?\[?[A-Z][a-z]+\]?(?:_[A-Z])?)_(?!sensu_)[a-z]{2,}"
)
_NAMED_PLACEHOLDER = re.compile(
    r"[A-Z][a-z]{1,40}(?:(?:aceae|ales)(?![a-z])|(?=[ _]spp?\.?$))|Bacteria|Archaea"
)
_NOT_A_SPECIES = re.compile(r"_(?:group|clade|cluster|lineage)$")


@lru_cache(_CACHED)
def parse_lineage(text: str) -> Lineage:
    """The name at each rank, or None where the rank is missing, empty or a placeholder.

    >>> parse_lineage("d__Bacteria;p__Firmicutes;c__;o__;f__uncultured;g__Blautia;s__obeum")
    ('Bacteria', 'Firmicutes', None, None, None, 'Blautia', 'Blautia_obeum')

    Raises:
        TaxalmError: the lineage has no rank prefixes, and its depth does not determine rank.
    """
    parts = levels(text)
    prefixes = [_prefix(part) for part in parts]
    if len(parts) == 1 and not name_of(parts[0]):
        names = _named_in_placeholder(parts[0])
    elif any(prefix and not prefix.startswith("D_") for prefix in prefixes):
        names = _by_prefix(prefixes, [name_of(part) for part in parts])
    elif len(parts) == 1 and not prefixes[0]:
        names = _by_form(name_of(parts[0]))
    else:
        names = _by_depth(text, parts)
    return _complete_species(names)


def spell(lineage: Lineage) -> str:
    """``k__Bacteria; p__Firmicutes; g__Blautia``; empty if no rank is named."""
    return "; ".join(
        f"{rank[0]}__{name}" for rank, name in zip(RANKS, lineage, strict=True) if name
    )


def ranked_names(text: str) -> list[str]:
    """The names of a lineage from the top: ``["k__Bacteria", "p__Firmicutes", "g__Blautia"]``."""
    spelled = spell(parse_lineage(text))
    return spelled.split("; ") if spelled else []


@lru_cache(_CACHED)
def token_of(text: str, rank: Rank) -> str | None:
    """The lineage's name at ``rank`` (``g__Blautia``), else at the nearest named rank above."""
    lineage = parse_lineage(text)
    for depth in range(RANKS.index(rank), -1, -1):
        if lineage[depth]:
            return f"{RANKS[depth][0]}__{lineage[depth]}"
    return None


def levels(text: str) -> list[str]:
    """The levels of a lineage as they are written, from the top."""
    return [part.strip() for part in _SEPARATOR.split(text.strip().rstrip(";| "))]


@lru_cache(_CACHED)
def name_of(level: str) -> str | None:
    """One level's name without its prefix, quotes or confidence; None for a placeholder."""
    name = level.replace('"', "").strip()
    if prefix := _PREFIX.match(name):
        name = name[prefix.end() :]
    name = re.sub(r"[\s;|_]+", "_", _CONFIDENCE.sub("", name)).strip("_")
    # MGnify's Greengenes tables drop the space.
    name = re.sub(r"^Candidatus(?=[A-Z])", "Candidatus_", name)
    return None if _PLACEHOLDER.search(name) else name


def is_kingdom(name: str | None) -> bool:
    return name in _KINGDOMS


def is_unranked_eukaryote(text: str) -> bool:
    """Whether levels below Eukaryota are lost in parsing, for want of rank prefixes."""
    lineage = parse_lineage(text)
    if lineage[_KINGDOM] not in _EUKARYOTES or any(lineage[1:]):
        return False
    named = [part for part in levels(text) if name_of(part) and part != _NCBI_ROOT]
    return any(_prefix(part)[:2] in ("", "D_") for part in named[1:])


def _prefix(level: str) -> str:
    match = _PREFIX.match(level.lstrip('"'))
    return match[1] if match else ""


def _by_prefix(prefixes: list[str], found: list[str | None]) -> list[str | None]:
    names: list[str | None] = [None] * len(RANKS)
    tops = []
    for prefix, name in zip(map(str.lower, prefixes), found, strict=True):
        if name and (prefix in ("d", "sk", "k") or (not prefix and is_kingdom(name))):
            tops.append(name)
        elif name and prefix in _DEPTH_OF_PREFIX:
            names[_DEPTH_OF_PREFIX[prefix]] = name
    if tops:
        names[_KINGDOM] = tops[-1] if tops[0] in _EUKARYOTES else tops[0]
    return names


def _by_form(name: str | None) -> list[str | None]:
    names: list[str | None] = [None] * len(RANKS)
    if name is None or name == name_of(_NCBI_ROOT):
        return names
    if is_kingdom(name):
        names[_KINGDOM] = name
    elif name.endswith(("ales", "aceae")):
        names[_ORDER if name.endswith("ales") else _FAMILY] = name
    elif _BINOMIAL.match(name) and not _NOT_A_SPECIES.search(name):
        names[_SPECIES] = name
    else:
        names[_GENUS] = name
    return names


def _named_in_placeholder(level: str) -> list[str | None]:
    """With no lineage above it, ``Blautia sp.`` still tells a genus, and others a higher rank."""
    match = _NAMED_PLACEHOLDER.search(level)
    return _by_form(name_of(match[0]) if match else None)


def _by_depth(text: str, parts: list[str]) -> list[str | None]:
    ncbi = _NCBI_ROOT in parts[:2]
    parts = [
        part
        for part in parts
        if part.lower() not in ("root", _NCBI_ROOT) and not (ncbi and _NCBI_CLADE.search(part))
    ]
    names = [name_of(part) for part in parts]
    while names and names[-1] is None:
        names.pop()
    if not names:
        return [None] * len(RANKS)
    if len(names) > 1 and names[0] in ("Bacteria", "Archaea") and (names[1] or "").endswith("ati"):
        del names[1]

    family, order = (_first_ending(names, suffix) for suffix in ("aceae", "ales"))
    missing_above: int | None
    if numbered := _prefix(parts[0]):
        missing_above = int(numbered.removeprefix("D_"))
    elif names[0] is None or is_kingdom(names[0]):
        # A family out of place betrays extra or missing levels, unless it only repeats its order.
        aligned = family in (None, _FAMILY) or order == _ORDER or names[0] in _EUKARYOTES
        missing_above = 0 if aligned else None
    elif family is not None or order is not None:
        missing_above = _FAMILY - family if family is not None else _ORDER - (order or 0)
    else:
        missing_above = None
    if ncbi and family == _FAMILY:
        names = names[: len(RANKS)]  # what follows the species is a strain
    if missing_above is None or not 0 <= missing_above <= len(RANKS) - len(names):
        raise TaxalmError(
            f"The depth of a name does not tell its rank in the lineage {text!r}. Use the seven "
            "ranks from kingdom to species, or mark each name's rank (k__, p__, ... g__, s__)."
        )
    if names[0] in _EUKARYOTES:
        names = names[:1]  # SILVA and NCBI put any number of clades above a eukaryote's phylum
    return [*[None] * missing_above, *names, *[None] * len(RANKS)][: len(RANKS)]


def _first_ending(names: list[str | None], suffix: str) -> int | None:
    return next((at for at, name in enumerate(names) if name and name.endswith(suffix)), None)


def _complete_species(names: list[str | None]) -> Lineage:
    genus, species = names[_GENUS], names[_SPECIES]
    if species and species[0].islower():
        if genus and not species.startswith(genus):
            names[_SPECIES] = f"{genus}_{species}"
        elif "_" not in species:
            names[_SPECIES] = None  # an epithet means nothing without its genus
    elif species and not any(names[:_SPECIES]) and (binomial := _BINOMIAL.match(species)):
        above = _by_form(binomial[1])
        names = [*above[:_SPECIES], species]
    return tuple(names)
