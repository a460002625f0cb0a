"""One pipeline version's tables, byte for byte, with the analyses that describe their columns.

The output holds ``<study>/<alias>``, ``<study>/analyses.json`` and ``tables.json``, which lists
the tables and says what was skipped.
"""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from taxalm.datasets.mgnify.api import (
    Record,
    column_names,
    get_list,
    get_record,
    refuse_mass_loss,
    version_of,
)
from taxalm.files import atomic, read_json, write_bytes, write_json
from taxalm.sources.web import Absent, Client, Connection, Damaged, cache_path, cached

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    version: Literal["1.0", "2.0", "3.0", "4.0", "4.1", "5.0"]
    connection: Connection = field(default_factory=Connection)


@dataclass
class _Harvest:
    tables: list[Record] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def download_version(index: Path, folder: Path, settings: Download) -> None:
    listing, client = read_json(index / "studies.json"), Client(settings.connection)
    studies = [
        study | {"tables": tables}
        for study in listing["studies"]
        if (tables := [table for table in study["tables"] if table["version"] == settings.version])
    ]
    with atomic(folder) as draft:
        harvests = client.map(
            lambda study: _study(client, listing["api"], study, settings.version, draft),
            studies,
            f"pipeline {settings.version}",
        )
        tables = [table for harvest in harvests for table in harvest.tables]
        skipped = [reason for harvest in harvests for reason in harvest.skipped]
        refuse_mass_loss(skipped, len(tables) + len(skipped), "tables")
        notes = skipped + [note for harvest in harvests for note in harvest.notes]
        for note in notes:
            log.warning(note)
        write_json(draft / "tables.json", {"tables": tables, "notes": listing["skipped"] + notes})


def check_table(content: bytes) -> None:
    """MGnify gives no checksum, but a cut shows in the last line or in a row's width."""
    if not content.startswith((b"#SampleID\t", b"taxonomy\t")):
        raise ValueError("it does not begin like a taxonomy table")
    if not content.endswith(b"\n"):
        raise ValueError("its last line is unfinished")
    header, *rows = content.splitlines()
    if not rows or {row.count(b"\t") for row in rows if row} != {header.count(b"\t")}:
        raise ValueError("its rows are missing or differ in width")


def _study(client: Client, api: str, study: Record, version: str, folder: Path) -> _Harvest:
    harvest, accession = _Harvest(), study["accession"]
    columns: set[str] = set()
    for table in study["tables"]:
        skip = f"{table['alias']} of {accession} is skipped"
        if not table["url"]:
            harvest.skipped.append(f"{skip}: MGnify lists no address for it.")
            continue
        try:
            content = client.get(table["url"], check_table)
        except Absent:
            harvest.skipped.append(f"{skip}: the file server does not have it.")
        except Damaged as error:
            harvest.skipped.append(f"{skip}: {str(error).removesuffix(' Try again later.')}")
        else:
            write_bytes(folder / accession / table["alias"], content)
            columns.update(content[: content.index(b"\n")].decode(errors="replace").split("\t")[1:])
            harvest.tables.append({"study": accession, "biome": study["biome"], **table})
    if harvest.tables:
        analyses = _analyses(client, api, accession, harvest.notes)
        if columns - {name for analysis in analyses for name in column_names(analysis)}:
            for analysis in analyses:
                if version_of(analysis) == version and columns.isdisjoint(column_names(analysis)):
                    analysis["downloads"] = _files(client, api, analysis["accession"])
        write_json(folder / accession / "analyses.json", analyses)
    return harvest


def _analyses(client: Client, api: str, study: str, notes: list[str]) -> list[Record]:
    """Of every version, since a run's sample may be on record under another one only."""
    url = f"{api}/studies/{study}/analyses/"
    if (content := cached(url, json.loads)) is not None:
        return json.loads(content)
    try:
        analyses, missing = get_list(client, url)
    except Absent:
        notes.append(f"MGnify has no list of the analyses of {study}.")
        return []
    if missing:
        notes.append(f"MGnify keeps omitting {missing:,} of the analyses of {study}.")
    else:
        write_json(cache_path(url), analyses)
    return analyses


def _files(client: Client, api: str, analysis: str) -> list[Record]:
    """Old tables name some columns like the start of the analysis's own files, and no other way."""
    try:
        return get_record(client, f"{api}/analyses/{analysis}").get("downloads") or []
    except Absent:
        return []
