"""`taxalm reads` on held-out sequences of one marker, beside `vsearch --sintax`, on one thread.

python -m benchmarks.reads SEQUENCES TAXONOMY RANK GENOMES

RANK is the marker's finest in `reads.markers`, so that the test fold is the pipeline's first.
GENOMES is a folder of FASTA files, for reads that are of no marker.
"""

import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from benchmarks.measure import timed
from taxalm.cli.reads import DEFAULT_CONFIDENCE
from taxalm.profiles.taxonomy import RANKS, Lineage, Rank, parse_lineage
from taxalm.reads.classifier.model import ReadClassifier
from taxalm.reads.classifier.samples import group_samples
from taxalm.reads.classifier.tables import profile
from taxalm.reads.comparison.markers import Protocol, build_marker
from taxalm.reads.comparison.simulation import write_fasta
from taxalm.reads.dna import cut, decode, encode, mutate, reverse_complement
from taxalm.reads.metaberta.corpus import draw_fragments
from taxalm.reads.reference import Reference
from taxalm.reads.reference_file import read_reference
from taxalm.reads.taxa import taxon_codes
from taxalm.tokens.sequences import Sequences

LENGTH, READS = 200, 10_000
FAMILY, GENUS = RANKS.index("family"), RANKS.index("genus")
CUTS = {"taxalm": (0, 0.5, DEFAULT_CONFIDENCE, 0.8), "sintax": (0, 0.5, 0.8)}
Calls = tuple[list[Lineage], np.ndarray]  # whole lineages, and (reads, ranks) confidences


class Comparison:
    """Both classifiers on one reference."""

    def __init__(self, folder: Path, reference: Reference) -> None:
        self.folder, self.reference = folder, reference
        self.classifier, seconds = timed(lambda: ReadClassifier.fit(reference))
        self.classifier.save(folder / "model")
        print(f"\nFitted {len(reference.dna):,} sequences in {seconds:.0f} s.")
        self.codes = taxon_codes(reference.lineages)[:, : GENUS + 1]
        header = "r{};tax=d:t{},p:t{},c:t{},o:t{},f:t{},g:t{};"
        headers = [header.format(row, *codes) for row, codes in enumerate(self.codes)]
        write_fasta(folder / "sintax.fasta", headers, reference.dna)

    def run(self, reads: Sequences, report_speed: bool = False) -> dict[str, Calls]:
        query, out = self.folder / "reads.fasta", self.folder / "out.tsv"
        write_fasta(query, [str(row) for row in range(len(reads))], reads)
        ours = ["-m", "taxalm", "reads", "classify", query, "--model", self.folder / "model"]
        theirs = ["--sintax", query, "--db", self.folder / "sintax.fasta", "--tabbedout", out]
        commands = {"taxalm": [sys.executable, *ours, "-o", out]} if report_speed else {}
        commands["sintax"] = ["vsearch", *theirs, "--threads", "1", "--randseed", "1"]
        for name, command in commands.items():
            wall, cpu = clock(command)
            if report_speed:
                print(f"{name}: {len(reads) / wall:,.0f} reads/s; {wall:.1f} s, {cpu:.1f} s of CPU")
        winners, confidences = self.classifier.place(reads)
        lineages = [self.classifier.lineages[winner] for winner in winners]
        return {"taxalm": (lineages, confidences), "sintax": self._sintax(out, len(reads))}

    def _sintax(self, out: Path, count: int) -> Calls:
        lineage_of = dict(zip(self.codes[:, GENUS], self.reference.lineages, strict=True))
        lineages: list[Lineage] = [(None,) * len(RANKS)] * count
        confidences = np.zeros((count, GENUS + 1))
        for line in out.read_text().splitlines():
            row, calls, *_ = line.split("\t")
            if found := re.findall(r":t(\d+)\(([\d.]+)\)", calls):
                lineages[int(row)] = lineage_of[int(found[GENUS][0])]
                confidences[int(row)] = [float(support) for _, support in found]
        return lineages, confidences


def clock(command: Sequence[object]) -> tuple[float, float]:
    """The wall and CPU seconds of a whole command, with its start and its loading."""
    words = list(map(str, command))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    _, wall = timed(lambda: subprocess.run(words, check=True, capture_output=True))
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def judge(results: dict[str, Calls], truth: list[Lineage]) -> None:
    """Shares of the reads with a name at a rank that get it right, and wrong. The rest get none."""
    rows = {}
    for name, (lineages, confidences) in results.items():
        for least in CUTS[name]:
            row, clean = {}, np.ones(len(truth), bool)
            for depth in range(GENUS + 1):
                known = np.array([names[depth] is not None for names in truth])
                called = np.array([names[depth] is not None for names in lineages])
                called &= confidences[:, depth] >= least
                pairs = zip(lineages, truth, strict=True)
                right = np.array([a[: depth + 1] == b[: depth + 1] for a, b in pairs])
                clean &= ~(known & called & ~right)
                if depth >= FAMILY:
                    row[f"{RANKS[depth]} right"] = (called & right)[known].mean()
                    row[f"{RANKS[depth]} wrong"] = (called & ~right)[known].mean()
            rows[name, least] = row | {"no wrong name": clean.mean()}
    print(pd.DataFrame(rows).T.round(3).to_string())


def windows(
    reference: Reference, sources: np.ndarray, length: int, rng: np.random.Generator
) -> Sequences:
    lengths = np.minimum(reference.dna.lengths[sources], length)
    starts = rng.integers(reference.dna.lengths[sources] - lengths + 1)
    return cut(reference.dna, sources, starts, lengths)


def distinct_reads(
    reference: Reference, count: int, rng: np.random.Generator
) -> tuple[Sequences, list[Lineage]]:
    """No two alike, so that dereplication saves nothing."""
    sources = rng.integers(len(reference.dna), size=2 * count)
    drawn = dict(zip(decode(windows(reference, sources, LENGTH, rng)), sources, strict=True))
    texts = list(drawn)[:count]
    return encode(texts), [reference.lineages[drawn[text]] for text in texts]


def mock(
    comparison: Comparison, held: Reference, length: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Bray-Curtis distances for 1,000 reads of 20 known genera, on either strand, with errors."""
    known = {names[: GENUS + 1] for names in comparison.reference.lineages if names[GENUS]}
    shuffled = rng.permutation(len(held.dna))
    members = {held.lineages[row][: GENUS + 1]: row for row in shuffled}
    chosen = [row for genus, row in members.items() if genus in known][:20]
    shares = rng.lognormal(size=len(chosen))
    sources = rng.choice(chosen, 1000, p=shares / shares.sum())
    reads = mutate(windows(held, sources, length, rng), np.full(len(sources), 0.005), rng)
    forward, backward = map(reads.take, np.array_split(np.arange(len(reads)), 2))
    path = comparison.folder / "mock.fasta"
    reads = Sequences.join([forward, reverse_complement(backward)])
    write_fasta(path, list(map(str, range(len(reads)))), reads)
    distances: dict[float, dict[str, float]] = {}
    for least in (DEFAULT_CONFIDENCE, 0):
        counts = profile(comparison.classifier, group_samples([path]), least)["mock"]
        for depth in (FAMILY, GENUS):
            mixed = Counter(held.lineages[source][: depth + 1] for source in sources)
            found: Counter[Lineage] = Counter()
            for text, count in counts.items():
                found[parse_lineage(text)[: depth + 1]] += count
            # A read that stops above the rank counts against the profile.
            shared = (mixed & found).total() / len(sources)
            distances.setdefault(least, {})[RANKS[depth]] = 1 - shared
    return pd.DataFrame(distances)


def main(sequences: str, taxonomy: str, rank: str, genomes: str) -> None:
    reference, _ = read_reference(Path(sequences), Path(taxonomy))
    marker, _ = build_marker(reference, [cast(Rank, rank)], Protocol())
    tested, rng = marker.folds == 0, np.random.default_rng(1)
    held = marker.reference.take(np.flatnonzero(tested))
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(Path(folder), marker.reference.take(np.flatnonzero(~tested)))
        reads, truth = distinct_reads(held, READS, rng)
        print(f"{len(reads):,} distinct reads of held-out sequences")
        judge(comparison.run(reads, report_speed=True), truth)

        for length in (LENGTH, marker.reference.dna.lengths.max()):
            print(f"\nFive mock communities, reads of up to {length} bases, by --confidence")
            distances = pd.concat([mock(comparison, held, length, rng) for _ in range(5)])
            print(distances.groupby(level=0).mean().round(3))

        for length in (50, LENGTH):
            strays = draw_fragments(sorted(Path(genomes).iterdir()), length, 3000, 0)
            for name, (_, confidences) in comparison.run(strays).items():
                named = (confidences[:, 0] >= CUTS[name][2]).mean()
                print(f"{name} at {CUTS[name][2]} names {named:.2%} of {length}-base genome reads")

        genera = taxon_codes(marker.reference.lineages)[:, GENUS]
        named = np.array([names[GENUS] is not None for names in marker.reference.lineages])
        novel = (rng.random(genera.max() + 1) < 0.2)[genera] & named
        comparison = Comparison(
            Path(folder), marker.reference.take(np.flatnonzero(~tested & ~novel))
        )
        rows = np.flatnonzero(tested & novel)
        reads, truth = distinct_reads(marker.reference.take(rows), 2000, rng)
        print(f"{len(reads):,} reads of {len(set(genera[rows]))} genera that the reference lacks")
        judge(comparison.run(reads), truth)


if __name__ == "__main__":
    main(*sys.argv[1:])
