"""Reference sequences with their lineages, from a taxonomy table or from the FASTA headers.

A header may hold the lineage after the id (SILVA, GTDB, Greengenes), after a last `|` (UNITE), in
`;tax=d:...,p:...` (SINTAX), or alone (DADA2).
"""

import re
from pathlib import Path

from taxalm.errors import TaxalmError, examples
from taxalm.formats.fastx import Record, read_records
from taxalm.formats.taxa import is_lineage
from taxalm.formats.taxonomy_file import read_taxonomy
from taxalm.profiles.taxonomy import (
    Lineage,
    is_kingdom,
    is_unranked_eukaryote,
    levels,
    parse_lineage,
)
from taxalm.reads.dna import encode
from taxalm.reads.reference import Reference

MAX_BASES = 1_000_000_000
MAX_LENGTH = 20_000  # a whole ribosomal operon is under half of this

_SINTAX = re.compile(r"(?:^|;)tax=([^;]*)")
_PREFIXED = re.compile(r"(?:^|[\s|;])((?:sk|[dk]|D_0)__.*)")
_ANNOTATIONS = re.compile(r" \[\w+=.*")  # GTDB's [location=...] [ssu_len=...]


def read_reference(path: Path, taxonomy: Path | None = None) -> tuple[Reference, list[str]]:
    """The sequences whose lineage names a taxon, and notes on the others."""
    table = read_taxonomy(taxonomy) if taxonomy else None
    texts, lineages, nameless, missing = [], [], [], []
    bases = unranked = 0
    seen: set[str] = set()
    for record in read_records(path):
        bases += len(record.bases)
        _check_size(path, record, bases)
        key = record.header if table and record.header in table else record.name
        written = _in_header(record) if table is None else table.get(key)
        if written is None:
            missing.append(record.name)
            continue
        if table is not None and key in seen:
            raise TaxalmError(
                f"{path} gives the id {key!r} to two sequences, so {taxonomy} "
                "cannot tell them apart. Make the ids unique."
            )
        seen.add(key)
        lineage = _parse(written, taxonomy or path)
        unranked += is_unranked_eukaryote(written)
        if any(lineage) and record.bases:
            texts.append(record.bases)
            lineages.append(lineage)
        else:
            nameless.append(record.name)
    if missing:
        lack = (
            f"are not in the first column of {taxonomy}"
            if taxonomy
            else "have no lineage in their header"
        )
        remedy = "Add their lineages" if taxonomy else "Give a table of lineages with --taxonomy"
        raise TaxalmError(
            f"{path}: {len(missing):,} sequences {lack}: {examples(missing)}. {remedy}, or "
            "remove them."
        )
    if not texts:
        raise TaxalmError(f"{path} holds no sequence with a named taxon. Give a reference FASTA.")
    notes = [f"Read {len(texts):,} reference sequences of {len(set(lineages)):,} lineages."]
    if nameless:
        notes.append(
            f"Left out {len(nameless):,} with no named taxon or no bases: {examples(nameless)}."
        )
    if unranked:
        notes.append(f"{unranked:,} eukaryotes stop at the domain, for want of rank prefixes.")
    if table is not None and (unused := len(table) - len(seen)) > 0:
        notes.append(f"{unused:,} ids of {taxonomy} have no sequence in {path}.")
    return Reference(encode(texts), lineages), notes


def _check_size(path: Path, record: Record, bases: int) -> None:
    if len(record.bases) > MAX_LENGTH:
        raise TaxalmError(
            f"{path}: {record.name!r} has {len(record.bases):,} bases, and a reference sequence "
            f"may have {MAX_LENGTH:,}. Give marker genes, not genomes."
        )
    if bases > MAX_BASES:
        raise TaxalmError(
            f"{path} holds over {MAX_BASES:,} bases, the limit for a reference. Dereplicate it, "
            "or cut it to the region that was sequenced."
        )


def _in_header(record: Record) -> str | None:
    header = _ANNOTATIONS.sub("", record.header)
    if found := _SINTAX.search(header):
        return ";".join(part.replace(":", "__", 1) for part in re.split(r",(?=\w:)", found[1]))
    if found := _PREFIXED.search(header):
        return found[1]
    if is_kingdom(levels(header)[0]):
        return header
    description = header.removeprefix(record.name).strip()
    # "Penicillium sp. ITS region; from TYPE material" has a semicolon too.
    top = levels(description)[0]
    return (
        description
        if is_lineage(description) and " " not in top.removesuffix(" organisms")
        else None
    )


def _parse(written: str, source: Path) -> Lineage:
    try:
        *above, species = parse_lineage(written)
    except TaxalmError as error:
        raise TaxalmError(f"{source}: {error}") from error
    # DAIRYdb calls an unknown species of Blautia `Blautia_Species`.
    return (*above, None if species and species.endswith("_Species") else species)
