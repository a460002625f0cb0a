"""Files of reads as tables: a row for each read, or counts for each sample."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd
from tqdm import tqdm

from taxalm.formats.fastx import Record
from taxalm.profiles.taxonomy import RANKS
from taxalm.reads.classifier.model import UNASSIGNED, ReadClassifier
from taxalm.reads.classifier.samples import Run

log = logging.getLogger(__name__)

READ, LINEAGE, CONFIDENCE = "Read", "Lineage", "Confidence"
CHUNK_BASES, CHUNK_READS = 1 << 24, 100_000  # copies within a chunk are classified once
_SIZE = re.compile(r";size=(\d+)(?:;|$)")  # of a read that USEARCH or VSEARCH has dereplicated


def chunks(records: Iterable[Record], most: int = CHUNK_READS) -> Iterator[list[Record]]:
    chunk, bases = [], 0
    for record in tqdm(records, unit=" reads", disable=None, leave=False, mininterval=1):
        chunk.append(record)
        bases += len(record.bases)
        if bases >= CHUNK_BASES or len(chunk) == most:
            yield chunk
            chunk, bases = [], 0
    if chunk:
        yield chunk


def classified(
    classifier: ReadClassifier, chunk: Sequence[Record], confidence: float
) -> pd.DataFrame:
    lineages, confidences = classifier.classify([record.bases for record in chunk], confidence)
    table = pd.DataFrame({READ: [record.name for record in chunk], LINEAGE: lineages}, dtype="str")
    return table.assign(**{CONFIDENCE: confidences.round(4)})


def profile(
    classifier: ReadClassifier, samples: Mapping[str, Sequence[Run]], confidence: float
) -> pd.DataFrame:
    """Counts, with a row for each lineage and a column for each sample. Unassigned comes last."""
    columns = {}
    for name, runs in samples.items():
        counts: Counter[str] = Counter({UNASSIGNED: 0})
        for chunk in chunks(record for run in runs for record in run.records()):
            lineages, _ = classifier.classify([record.bases for record in chunk], confidence)
            for record, lineage in zip(chunk, lineages, strict=True):
                counts[lineage] += int(size[1]) if (size := _SIZE.search(record.name)) else 1
        files = ", ".join(" + ".join(path.name for path in run.files) for run in runs)
        log.info("%s (%s): %s", name, files, tally(counts.total(), counts[UNASSIGNED]))
        columns[name] = pd.Series(counts)
    table = pd.DataFrame(columns).fillna(0).astype(int).rename(index=_padded)
    return table.loc[sorted(table.index, key=lambda lineage: (lineage == UNASSIGNED, lineage))]


def tally(reads: int, unassigned: int) -> str:
    if not reads:
        return "no reads."
    advice = " Is the reference of the gene that was sequenced?" if 2 * unassigned > reads else ""
    return f"{reads:,} reads, {unassigned / reads:.1%} unassigned.{advice}"


def _padded(lineage: str) -> str:
    """End with the empty ranks, so that no reader takes a short lineage for its clade's total."""
    if lineage == UNASSIGNED:
        return lineage
    prefixes = [f"{rank[0]}__" for rank in RANKS]
    return "; ".join([lineage, *prefixes[prefixes.index(lineage.split("; ")[-1][:3]) + 1 :]])
