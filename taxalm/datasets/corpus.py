"""What every source hands over: corpus tables with one set of metadata columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from taxalm.errors import TaxalmError
from taxalm.files import atomic, write_json
from taxalm.profiles.parquet import write_profiles
from taxalm.profiles.table import (
    COLLECTION,
    CORPUS_COLUMNS,
    RUN,
    SAMPLE,
    UNCLASSIFIED,
    Profiles,
)


def as_corpus(profiles: Profiles, table: str, columns: Mapping[str, Any]) -> Profiles:
    """Replace the metadata by ``columns``, each a constant or one value a sample.

    Ids repeat between tables, so ``Sample`` becomes ``<table>:<id>`` and the id becomes the run.
    """
    ids = profiles.metadata[SAMPLE]
    metadata = pd.DataFrame({SAMPLE: f"{table}:" + ids, RUN: ids, **columns})
    metadata[UNCLASSIFIED] = profiles.metadata.get(UNCLASSIFIED)
    return profiles.with_metadata(metadata)


def write_corpus(folder: Path, tables: Iterable[Profiles], notes: list[str]) -> None:
    """Stream tables into ``corpus.parquet``, and describe them in ``report.json``.

    ``notes`` is read last, so that ``tables`` can add to it on the way.
    """
    collections: Counter[str] = Counter()
    seen: set[str] = set()
    shares: list[float] = []

    def uniform() -> Iterator[Profiles]:
        for table in tables:
            for sample in table.ids:
                if sample in seen:
                    raise TaxalmError(f"Sample {sample!r} occurs twice. List each table once.")
                seen.add(sample)
            collections.update(table.metadata[COLLECTION])
            if UNCLASSIFIED in table.metadata:
                shares.extend(table.metadata[UNCLASSIFIED].dropna())
            metadata = table.metadata.reindex(columns=CORPUS_COLUMNS)
            yield table.with_metadata(metadata.astype("str"))

    with atomic(folder) as draft:
        report = {
            "samples": write_profiles(draft / "corpus.parquet", uniform()),
            "collections": dict(collections),
            "unclassified_share": round(sum(shares) / len(shares), 6) if shares else None,
            "notes": notes,
        }
        write_json(draft / "report.json", report)
