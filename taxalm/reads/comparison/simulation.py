"""Simulated genomes and marker genes, laid out as downloaded ones are. They are of no organism."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taxalm.files import atomic, write_bytes
from taxalm.profiles.taxonomy import Lineage, spell
from taxalm.reads.dna import decode
from taxalm.reads.reference import Reference
from taxalm.tokens.sequences import Sequences

# For each rank from phylum: the names' ending, children per parent, and substitutions per base.
_LEVELS = [
    ("ota", 3, 0.12),
    ("ia", 1, 0.03),
    ("ales", 2, 0.06),
    ("aceae", 2, 0.04),
    ("ella", 3, 0.03),
]
_WITHIN_GENUS = 0.015


@dataclass(frozen=True)
class Simulation:
    seed: int = 0
    genomes: int = 12
    genome_length: int = 100_000
    sequences: int = 6  # in each of a marker's 36 genera


def simulate_marker(length: int, per_genus: int, rng: np.random.Generator) -> Reference:
    """A gene that evolves down a tree, fast in some stretches and slowly in others."""
    site_rates = 1 + 0.9 * np.sin(np.arange(length) / 30)

    def child(gene: np.ndarray, rate: float) -> np.ndarray:
        return np.where(rng.random(length) < rate * site_rates, rng.integers(4, size=length), gene)

    tips: list[tuple[str, Lineage, np.ndarray]] = [
        ("Sim", ("Bacteria",), rng.integers(4, size=length))
    ]
    for ending, children, rate in _LEVELS:
        tips = [
            (stem + letter, (*names, stem + letter + ending), child(gene, rate))
            for stem, names, gene in tips
            for letter in "bdg"[:children]
        ]
    genes = [child(gene, _WITHIN_GENUS) for *_, gene in tips for _ in range(per_genus)]
    lineages = [(*names, None) for _, names, _ in tips for _ in range(per_genus)]
    bases = np.concatenate(genes).astype(np.uint8)
    return Reference(Sequences.from_lengths(bases, np.full(len(genes), length)), lineages)


def simulate_genome(length: int, rng: np.random.Generator) -> Sequences:
    """Codons drawn with the genome's own bias, so that there is something to predict."""
    codons = rng.choice(64, length // 3, p=rng.dirichlet(np.full(64, 0.5)))
    bases = (codons[:, None] >> np.array([4, 2, 0]) & 3).astype(np.uint8).ravel()
    return Sequences.from_lengths(bases, np.array([len(bases)]))


def write_simulation(folder: Path, markers: list[str], settings: Simulation) -> None:
    rng = np.random.default_rng(settings.seed)
    with atomic(folder) as draft:
        for number in range(settings.genomes):
            genome = simulate_genome(settings.genome_length, rng)
            write_fasta(draft / "genomes" / f"{number}.fasta", [f"simulated_{number}"], genome)
        for number, name in enumerate(markers):
            marker = simulate_marker(600 + 200 * (number % 2), settings.sequences, rng)
            headers = [f"{name}_{at} {spell(names)}" for at, names in enumerate(marker.lineages)]
            write_fasta(draft / name / "sequences.fasta", headers, marker.dna)


def write_fasta(path: Path, headers: list[str], dna: Sequences) -> None:
    records = (f">{header}\n{bases}\n" for header, bases in zip(headers, decode(dna), strict=True))
    write_bytes(path, "".join(records).encode())
