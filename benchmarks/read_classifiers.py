"""`taxalm reads`, `vsearch --sintax` and Kraken 2 behind one interface, each on one thread."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taxalm.profiles.taxonomy import RANKS, Lineage
from taxalm.reads.classifier.voting import GENUS
from taxalm.reads.comparison.simulation import write_fasta
from taxalm.reads.reference import Reference
from taxalm.reads.taxa import taxon_codes

Calls = tuple[list[Lineage], np.ndarray]  # whole lineages, and (reads, ranks) confidences
TAXALM = (sys.executable, "-m", "taxalm", "reads")
_NO_NAME = (None,) * len(RANKS)
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("NUMBA", "OMP", "OPENBLAS")}
# A child's peak memory starts at its parent's, so a small process stands between the two.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3])
"""


class Cost(NamedTuple):
    seconds: float  # of CPU
    gigabytes: float  # resident at the peak, with the pages of mapped files


def run(*command: object) -> Cost:
    """Run a whole command, with its start and its loading."""
    words = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    done = subprocess.run(words, env=os.environ | _ONE_THREAD, check=True, stdout=subprocess.PIPE)
    user, system, kibibytes = map(float, done.stdout.split())
    return Cost(user + system, kibibytes * 1024 / 1e9)


class Sintax:
    """It searches one strand, which is its default."""

    def __init__(self, folder: Path, reference: Reference) -> None:
        self.database, self.output = folder / "sintax.fasta", folder / "sintax.tsv"
        codes = taxon_codes(reference.lineages)[:, : GENUS + 1]
        self.lineages = dict(zip(codes[:, GENUS], reference.lineages, strict=True))
        header = "r{};tax=d:t{},p:t{},c:t{},o:t{},f:t{},g:t{};"
        headers = [header.format(row, *taxa) for row, taxa in enumerate(codes)]
        write_fasta(self.database, headers, reference.dna)

    def classify(self, reads: Path) -> Cost:
        files = "--sintax", reads, "--db", self.database, "--tabbedout", self.output
        return run("vsearch", *files, "--threads", 1, "--randseed", 1)

    def calls(self, reads: Path, count: int) -> Calls:
        self.classify(reads)
        lineages: list[Lineage] = [_NO_NAME] * count
        confidences = np.zeros((count, len(RANKS)))
        for line in self.output.read_text().splitlines():
            row, calls, *_ = line.split("\t")
            if found := re.findall(r":t(\d+)\(([\d.]+)\)", calls):
                lineages[int(row)] = self.lineages[int(found[GENUS][0])]
                confidences[int(row), : GENUS + 1] = [float(support) for _, support in found]
        return lineages, confidences


class Kraken:
    """With its default k-mers, and a taxonomy made from the reference's lineages."""

    def __init__(self, folder: Path, reference: Reference) -> None:
        self.database, self.output = folder / "kraken", folder / "kraken.tsv"
        ids: dict[Lineage, int] = {(): 1}
        for names in reference.lineages:
            for depth in range(1, GENUS + 2):
                ids.setdefault(names[:depth], len(ids) + 1)
        self.lineages = {taxid: (*names, *_NO_NAME)[: len(RANKS)] for names, taxid in ids.items()}
        (self.database / "taxonomy").mkdir(parents=True)
        nodes = (f"{taxid}\t|\t{ids[names[:-1]]}\t|\tno rank\t|\n" for names, taxid in ids.items())
        titles = (f"{taxid}\t|\tt{taxid}\t|\t\t|\tscientific name\t|\n" for taxid in ids.values())
        (self.database / "taxonomy/nodes.dmp").write_text("".join(nodes))
        (self.database / "taxonomy/names.dmp").write_text("".join(titles))
        genera = [ids[names[: GENUS + 1]] for names in reference.lineages]
        headers = [f"r{row}|kraken:taxid|{taxid}" for row, taxid in enumerate(genera)]
        write_fasta(folder / "kraken.fasta", headers, reference.dna)
        build = "kraken2-build", "--db", self.database
        run(*build, "--add-to-library", folder / "kraken.fasta", "--no-masking")
        run(*build, "--build")

    def classify(self, reads: Path, confidence: float = 0) -> Cost:
        options = "--db", self.database, "--confidence", confidence, "--output", self.output
        return run("kraken2", *options, reads)

    def calls(self, reads: Path, confidence: float) -> Calls:
        self.classify(reads, confidence)
        taxids = [int(line.split("\t")[2]) for line in self.output.read_text().splitlines()]
        lineages = [self.lineages.get(taxid, _NO_NAME) for taxid in taxids]
        return lineages, np.ones((len(lineages), len(RANKS)))
