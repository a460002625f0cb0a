"""Which of a table's row or column names are taxa, and the lineage that each one stands for."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache

from taxalm.profiles.names import find, find_leading, respell
from taxalm.profiles.taxonomy import (
    RANKS,
    is_kingdom,
    levels,
    name_of,
    parse_lineage,
    with_ancestors,
)

FEATURE_ID = re.compile(r"(?i)(z?otu|asv|esv|denovo)[ _.-]?\d+|[0-9a-f]{32}|[acgtn]{30,}")

_LONGEST_NAME = 250
_PREFIXED = re.compile(r'"?(?:sk|[dkpcofgst]|D_\d+)__|[dk]:["A-Z]')
_SEVERAL_LEVELS = re.compile(r'[^;|]*[A-Za-z)"]\s*[;|]\s*["\[A-Za-z_]')
_LATIN = re.compile(
    r"(?:[pcofgs]_)?\[?[A-Z][a-z]{2,}"
    r"(?:a|ae|[aiuy]s|um|ens|(?:id|od|c|et|al|ut|gen|p)es|(?:bact|ast|if|ig)er|[aeiy]x|io)(?![^\W_])"
)
# Databases give uncultured taxa codes such as UCG-005, and viruses and symbionts plain words.
_INFORMAL = re.compile(
    r"(?:UCG|CAG|UBA|GGB|SGB|GCA|RUG|ZOR)\W?\d|^\d{2,}-\d"
    r"|\d\S*[ _](?:\w+[ _])?(?:group|clade|cluster)$"
    r"|(?i:virus|phage(?!s)|bacterium|archaeon|symbiont|candidat(?:us|e.division)|^possible.genus)"
)
# Words for what is measured on a sample, many of which would pass for Latin.
_MEASURE = re.compile(
    r"""(?<![a-z])(?:age|sex|gender|bmi|status|diagnosis|ratio|index|score|load|cfu|q?pcr|positive
        |infection|detected|carriage|dominan(?:t|ce)|enterotype
        |depth|library|diversity|richness|evenness|shannon|simpson|chao1?
        |subjects?|patients?|samples?|days?|weeks?|months?|years?|reads|counts|batch|fold)(?![a-z])
    | ^(?:alpha|beta|gamma|delta)(?!.*bacter)(?![a-z])
    | ^(?:area|data|series|class|species|genus|phylum|ileum|ca?ecum|rectum|vagina|saliva|serum
        |plasma|fa?eces|urea|ammonia|ammonium|calcium|sodium|potassium|magnesium|selenium|cadmium
        |phosphorus|order|diabetes|asthma|eczema|diarrho?ea
        |nausea|adenoma|carcinoma|sepsis|formula|triglycerides|\w*cytes|\w+itis|\w+osis
        |\w+emia|[a-z]*id)(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
_RANK_WORD = re.compile(rf"({'|'.join(RANKS)})[ _.:]+(.+)", re.IGNORECASE)
_ID_AFFIX = re.compile(
    r"(?i)^(?:z?otu|asv)[ _.-]?\d+[ _.:;-]+|[ _.:;(-]+(?:z?otu|asv)[ _.-]?\d+\)?$"
)


class _Kind(Enum):
    LINEAGE = auto()
    KNOWN = auto()  # in the dictionary
    UNCLASSIFIED = auto()
    NEW = auto()  # not in the dictionary, but formed like a taxon's name
    DOUBTFUL = auto()  # a code or several words
    OTHER = auto()


def is_lineage(text: str) -> bool:
    """Whether the text has a rank prefix or several levels with a known name, or is a kingdom."""
    if _PREFIXED.match(text) or is_kingdom(name_of(text)):
        return True
    return bool(_SEVERAL_LEVELS.match(text)) and any(parse_lineage(text))


def is_known(text: str) -> bool:
    """Whether the text is a lineage, or names a taxon of the dictionary."""
    return _kind(text) in (_Kind.LINEAGE, _Kind.KNOWN)


def is_measure(text: str) -> bool:
    """Whether the text names a common kind of metadata, such as ``age`` or ``Library size``."""
    return bool(_MEASURE.search(text))


def mostly_lineages(texts: Iterable[str]) -> bool:
    named = [text.strip() for text in texts if is_lineage(text) or name_of(text)]
    return 2 * sum(map(is_lineage, named)) >= len(named) > 0


def taxon_score(names: Sequence[str]) -> float:
    """How much a list looks like bare names of taxa: 0 if not at all, and at most 1."""
    named = [name for name in names[:1000] if name_of(name) and not FEATURE_ID.fullmatch(name)]
    known = list(filter(is_known, named))
    # Apis_1, Apis_2 and so on are samples, which repeat one word.
    distinct = len({re.sub(r"[\W\d_]+", "", name) for name in known})
    likely = len(known) + sum(_kind(name) is _Kind.NEW for name in named)
    if distinct >= 5 or (10 * distinct > len(named) and 2 * likely >= len(named)):
        return distinct / len(named)
    return 0.0


def name_taxa(features: Sequence[str]) -> bool:
    """Whether features are named by their taxa, or as unclassified, and not by ids."""
    unclassified = any(features) and not any(map(name_of, features))
    return unclassified or mostly_lineages(features) or taxon_score(features) > 0


def find_taxa(
    names: Sequence[str], not_taxa: Container[str] = (), titled: bool = False
) -> list[bool]:
    """Tell taxa and unclassified reads from metadata, among the names along one side of a table.

    A name that the dictionary lacks is a taxon only beside other bare names: either it is formed
    like a taxon's name, or it is a code that stands between two taxa or, with ``titled``,
    under the name of a rank.
    """
    kinds = [_Kind.OTHER if name in not_taxa else _kind(name) for name in names]
    taxa = {_Kind.LINEAGE, _Kind.KNOWN, _Kind.UNCLASSIFIED}
    spelled_out = sum(is_lineage(name) and not is_kingdom(name) for name in names)
    if spelled_out > kinds.count(_Kind.KNOWN):
        return [kind in taxa for kind in kinds]
    known = [at for at, kind in enumerate(kinds) if kind in (_Kind.KNOWN, _Kind.NEW)]
    inside = range(known[0], known[-1]) if known else ()
    return [
        kind in taxa
        or kind is _Kind.NEW
        or (kind is _Kind.DOUBTFUL and (titled or at in inside or bool(known and _is_genus(name))))
        for at, (name, kind) in enumerate(zip(names, kinds, strict=True))
    ]


def at_rank(prefix: str | None, name: str) -> str:
    """A bare name with the rank that is stated for it. A placeholder may tell a higher taxon."""
    if not prefix or is_lineage(name) or not name_of(name):
        return name
    return name if prefix == "s" and name.isalpha() else f"{prefix}__{name.strip()}"


def as_lineages(names: Sequence[str], prefix: str | None = None) -> list[str]:
    """Restore the spelling of bare names, and give them the rank of ``prefix`` if it is stated.

    Otherwise a name that is unknown, or known at two ranks, takes the rank of most of the others.
    """
    texts = [name if is_lineage(name) else _restore(name) for name in names]
    if prefix:
        return [at_rank(prefix, text) for text in texts]
    bare = {
        text: name
        for text in texts
        if not is_lineage(text) and levels(text) == [text] and (name := name_of(text))
    }
    options = {text: [found[0] for found in find(name)] for text, name in bare.items()}
    votes = Counter(ranks[0] for ranks in options.values() if len(ranks) == 1)
    usual, times = votes.most_common(1)[0] if votes else ("g", 0)
    if 4 * times < 3 * votes.total() or 2 * times < len(bare):
        return texts
    undecided = {
        text
        for text, ranks in options.items()
        if usual in ranks or (not ranks and parse_lineage(text)[RANKS.index("genus")] == bare[text])
    }
    return [f"{usual}__{text}" if text in undecided else text for text in texts]


def _is_genus(code: str) -> bool:
    """Whether the dictionary has this code for a genus. Sorting puts such codes at the edges."""
    return len(code) > 2 and f"g__{name_of(code)}" in find(name_of(code) or "")


@lru_cache(1 << 16)
def _kind(text: str) -> _Kind:
    if is_lineage(text):
        return _Kind.LINEAGE
    if len(text) > _LONGEST_NAME:
        return _Kind.OTHER
    name = _restore(text.strip())
    lineage = parse_lineage(name)
    if not any(lineage):
        return _Kind.UNCLASSIFIED
    if is_measure(name):
        return _Kind.OTHER
    # The dictionary also holds codes such as S1, which are more often the ids of samples.
    listed = with_ancestors(lineage)[0]
    if listed and re.search(r"[A-Z][a-z]{2,}(?![a-z]*\d)", name):
        return _Kind.KNOWN
    if (listed and len(name) > 5) or _LATIN.match(name) or _INFORMAL.search(name):
        return _Kind.NEW
    return _Kind.OTHER if name.isalpha() else _Kind.DOUBTFUL


@lru_cache(1 << 16)
def _restore(name: str) -> str:
    """Undo what R and people do to a name. A feature that kept its id has no name."""
    if FEATURE_ID.fullmatch(name):
        return ""
    bare = _ID_AFFIX.sub("", name)
    if (worded := _RANK_WORD.fullmatch(bare)) and find_leading(worded[2]):
        return f"{worded[1][0].lower()}__{worded[2]}"
    if bare[:1].isupper() and "." in bare and not re.search(r"[ \[-]|sp\.(_|$)", bare):
        # R's make.names writes a dot for any punctuation, and an X before a leading one.
        bare = re.sub(r"^X\.([A-Z][a-z]+)\.", r"[\1]", bare)
        if not bare.startswith("[") and (listed := respell(re.sub(r"^X(?=\d)", "", bare))):
            return listed
        bare = re.sub(r"(?<=[A-Z]{3})\.(?=\d{2})", "-", bare)
        joins_genera = all(f"g__{word}" in find(word) for word in bare.split("."))
        return bare.replace(".", "-" if joins_genera else "_")
    if bare.islower() or (bare.isupper() and not re.search(r"\d", bare)):
        bare = bare.capitalize()
    return bare if find_leading(bare) else name
