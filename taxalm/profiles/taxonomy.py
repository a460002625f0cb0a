"""Lineages in any common spelling, parsed into seven ranks, and the token that each resolves to.

A rank that the text states (``g__``, ``g:``, SILVA's ``D_5__``) wins. Otherwise a name gets its
rank from the dictionary of names, and only then from its depth or its form.
"""

import re
from functools import lru_cache
from typing import Literal, get_args

from taxalm.profiles.names import ancestors, find, find_leading
from taxalm.profiles.placing import (
    BINOMIAL,
    EUKARYOTES,
    GENUS,
    KINGDOM,
    KINGDOMS,
    SPECIES,
    is_binomial,
    place,
    rank_by_suffix,
)

Rank = Literal["kingdom", "phylum", "class", "order", "family", "genus", "species"]
RANKS: tuple[Rank, ...] = get_args(Rank)
Lineage = tuple[str | None, ...]  # one entry a rank, in the order of RANKS

RANK_OF = {rank[0]: depth for depth, rank in enumerate(RANKS)}  # by the letter of its prefix
_CACHED = 1 << 18

# R turns the separator of a lineage into a dot when it makes a column name of it.
_SEPARATOR = re.compile(r"[;|]\s*|[.,\s]{1,2}(?=(?:sk|[dkpcofgst]|D_\d+)__)")
_PREFIX = re.compile(r"(?:([A-Za-z]{1,3}|D_\d+)__)+")
# SINTAX writes "d:Bacteria,p:Firmicutes", and people write "g_Blautia".
_SHORT_PREFIX = re.compile(r'(?:^|[;|,.]\s?)([dkpcofgs])[:_](?=["\[A-Za-z0-9])')
_STARTS_WITH_PREFIX = re.compile(r'"?(?:sk|[dkpcofgst]|D_\d+)__|[dk]:["A-Z]')
_SEVERAL_LEVELS = re.compile(r'[^;|]*[A-Za-z)"]\s*[;|]\s*["\[A-Za-z_]')
_CONFIDENCE = re.compile(r"(?:\([\d.]+\)){1,3}$")
_PLACEHOLDER = re.compile(
    r"""(?:^|[_\W])(?:uncultured|unclassified|unidentified|unknown|unassigned|unusigned|undef
        |undefined|unannotated|metagenome|noname|environmental_samples?|ambiguous_taxa)(?:$|[_\W])
    | ^(?!.*family_).*incertae_sedis$
    | ^(?:|-|na|n/a|nan|none|null|others?|root|bacterium|no_blast_hit|spp?\.?|un_[kpcofg]_.*)$
    | _(?:spp?\.?|bacterium|archaeon|(?-i:ph|cl|or|fa|ge))$""",
    re.IGNORECASE | re.VERBOSE,
)
# What profilers write for the reads that they could not name. With a rank prefix these stay names,
# because converted tables and fitted models hold them so.
_NO_NAME = re.compile(
    r"(?:unmapped|unaligned|unnamed|no_?hits?|not_assigned|cannot_be_assigned|belong_to_a"
    r"|no_taxonomy|remainder|cellular_organisms)(?:$|_)|-1$|.*_none$|taxonid:|(?-i:[kpcofgs])$",
    re.IGNORECASE,
)
# "marine bacterium X1" and "Escherichia phage T4" name no genus, and tell only their kingdom.
_INFORMAL_SPECIES = re.compile(
    r"^(?:[a-z]\S*?)?(bacterium|archaeon)(?:_|$)|_[a-z]*(virus|phage)(?:_|$)"
)
_KINGDOM_OF_WORD = {"bacterium": "Bacteria", "archaeon": "Archaea"}
_NCBI_CLADE = re.compile(r" (?:group|subgroup|complex|clade|subdivisions)$")
_NAME_IN_PLACEHOLDER = re.compile(r"(?:Candidatus[ _])?[A-Z][a-z]{2,40}(?![a-z])")


def parse_lineage(text: str) -> Lineage:
    """Give the name at each rank, or None where the rank is missing, empty or a placeholder.

    A level whose rank is not certain is left out, which ``is_cut_short`` reports.

    >>> parse_lineage("d__Bacteria;p__Firmicutes;c__;o__;f__uncultured;g__Blautia;s__obeum")
    ('Bacteria', 'Firmicutes', None, None, None, 'Blautia', 'Blautia_obeum')
    """
    return _parse_fully(text)[0]


def is_cut_short(text: str) -> bool:
    """Tell whether parsing loses the lowest names of a lineage, because their rank is unknown."""
    return _parse_fully(text)[1]


def with_ancestors(lineage: Lineage) -> Lineage:
    """Fill the ranks above the highest named one from the dictionary of names.

    >>> spell(with_ancestors(parse_lineage("Bacteroidales")))
    'k__Bacteria; p__Bacteroidota; c__Bacteroidia; o__Bacteroidales'
    """
    top = next((depth for depth, name in enumerate(lineage[:SPECIES]) if name), KINGDOM)
    if top == KINGDOM:
        return lineage
    above = {name[0]: name[3:] for name in ancestors(f"{RANKS[top][0]}__{lineage[top]}")}
    return (*(above.get(rank[0]) for rank in RANKS[:top]), *lineage[top:])


def spell(lineage: Lineage) -> str:
    """Write a lineage as ``k__Bacteria; g__Blautia``. The text is empty if no rank is named."""
    return "; ".join(
        f"{rank[0]}__{name}" for rank, name in zip(RANKS, lineage, strict=True) if name
    )


def ranked_names(text: str) -> list[str]:
    """List a lineage's names from the top, as in ``["k__Bacteria", "g__Blautia"]``."""
    spelled = spell(parse_lineage(text))
    return spelled.split("; ") if spelled else []


@lru_cache(_CACHED)
def token_of(text: str, rank: Rank) -> str | None:
    """Give the lineage's name at ``rank`` (``g__Blautia``), or at the nearest named rank above."""
    lineage = parse_lineage(text)
    for depth in range(RANKS.index(rank), -1, -1):
        if lineage[depth]:
            return f"{RANKS[depth][0]}__{lineage[depth]}"
    return None


def levels(text: str) -> list[str]:
    """Split a lineage into its levels as they are written, from the top."""
    text = text.strip().rstrip(";| ")
    if _SHORT_PREFIX.match(text):
        text = _SHORT_PREFIX.sub(r";\1__", text)[1:]
    return [part.strip() for part in _SEPARATOR.split(text)]


@lru_cache(_CACHED)
def name_of(level: str) -> str | None:
    """Give a level's name without its prefix, quotes or confidence, or None for a placeholder."""
    name = level.replace('"', "").strip()
    if prefix := _PREFIX.match(name):
        name = name[prefix.end() :]
    name = re.sub(r"[\s;|_]+", "_", _CONFIDENCE.sub("", name)).strip("_")
    # MGnify's Greengenes tables drop the space.
    name = re.sub(r"^Candidatus(?=[A-Z])", "Candidatus_", name)
    return None if _PLACEHOLDER.search(name) or (not prefix and _NO_NAME.match(name)) else name


def prefix_in(level: str) -> str:
    """Give the ``g`` of ``g__Blautia``. The text is empty if the level has no rank prefix."""
    match = _PREFIX.match(level.lstrip('"'))
    return match[1] if match else ""


def is_lineage(text: str) -> bool:
    """Tell whether the text is a kingdom, or has a rank prefix or levels with a known name."""
    if _STARTS_WITH_PREFIX.match(text) or is_kingdom(name_of(text)):
        return True
    return bool(_SEVERAL_LEVELS.match(text)) and any(parse_lineage(text))


def is_kingdom(name: str | None) -> bool:
    return name in KINGDOMS


@lru_cache(_CACHED)
def _parse_fully(text: str) -> tuple[Lineage, bool]:
    names, cut_short = _parse(text)
    return _complete_species(names), cut_short


def _parse(text: str) -> tuple[list[str | None], bool]:
    parts = levels(text)
    prefixes = [prefix_in(part) for part in parts]
    if len(parts) == 1 and not name_of(parts[0]):
        return _by_name(_named_in_placeholder(parts[0])), False
    if any(prefix and not prefix.startswith("D_") for prefix in prefixes):
        return _by_prefix(prefixes, [name_of(part) for part in parts]), False
    if len(parts) == 1 and not prefixes[0]:
        return _by_name(name_of(parts[0])), False
    return _by_depth(parts)


def _by_prefix(prefixes: list[str], found: list[str | None]) -> list[str | None]:
    names: list[str | None] = [None] * len(RANKS)
    tops = []
    for prefix, name in zip(map(str.lower, prefixes), found, strict=True):
        if name and (prefix in ("d", "sk", "k") or (not prefix and is_kingdom(name))):
            tops.append(name)
        elif name and prefix in RANK_OF:
            names[RANK_OF[prefix]] = name
    if tops:
        names[KINGDOM] = tops[-1] if tops[0] in EUKARYOTES else tops[0]
    return names


def _by_name(name: str | None) -> list[str | None]:
    """Place a name on its own. An unknown one is a genus, unless its form says otherwise."""
    names: list[str | None] = [None] * len(RANKS)
    if name is None:
        return names
    if informal := _INFORMAL_SPECIES.search(name):
        names[KINGDOM] = _KINGDOM_OF_WORD.get(informal[1] or informal[2], "Viruses")
        depth = SPECIES
    elif is_kingdom(name):
        depth = KINGDOM
    elif suffixed := rank_by_suffix(name):
        depth = suffixed
    elif is_binomial(name):
        depth = SPECIES
    else:
        depth = RANK_OF[(find(name) or ["g"])[0][0]]
    names[depth] = name
    return names


def _named_in_placeholder(level: str) -> str | None:
    """Find the taxon that ``Blautia sp.`` or ``unclassified Bacilli`` still tells on its own."""
    for match in _NAME_IN_PLACEHOLDER.finditer(level):
        name = name_of(match[0])
        if name and (rank_by_suffix(name) or re.fullmatch(r"[ _]spp?\.?", level[match.end() :])):
            return name
        if name and (known := find_leading(name)):
            return known[3:]
    return None


def _by_depth(parts: list[str]) -> tuple[list[str | None], bool]:
    # NCBI's full lineages hold clades between the ranks.
    ncbi = "cellular organisms" in parts[:2]
    parts = [
        part
        for part in parts
        if part.lower() not in ("root", "cellular organisms")
        and not (ncbi and _NCBI_CLADE.search(part))
    ]
    names = [name_of(part) for part in parts]
    while names and names[-1] is None:
        names.pop()
    if not names:
        return [None] * len(RANKS), False
    # NCBI has kingdoms below the prokaryotic domains, and EPI2ME a placeholder for them.
    if names[0] in ("Bacteria", "Archaea") and "".join(parts[1:2]).endswith(("ati", "_none")):
        del names[1:2]
    if (numbered := prefix_in(parts[0])) and names[0] not in EUKARYOTES:
        stated = [None] * min(int(numbered.removeprefix("D_")), len(RANKS)) + names
        if len(stated) <= len(RANKS):
            return stated + [None] * (len(RANKS) - len(stated)), False
    return place(names)


def _complete_species(names: list[str | None]) -> Lineage:
    genus, species = names[GENUS], names[SPECIES]
    if species and species[0].islower():
        if genus and not species.startswith(genus):
            names[SPECIES] = f"{genus}_{species}"
        elif "_" not in species:
            names[SPECIES] = None  # an epithet means nothing without its genus
    elif species and not any(names[:SPECIES]) and (binomial := BINOMIAL.match(species)):
        names = [*_by_name(binomial[1])[:SPECIES], species]
    return tuple(names)
