"""The pretraining corpus: marker genes or fragments of genomes, and its k-mer spectra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from taxalm.errors import TaxalmError
from taxalm.formats.fastx import read_records
from taxalm.reads.dna import UNKNOWN, batches, cut, encode, kmers, tiles
from taxalm.tokens.sequences import Sequences

VALIDATION_SHARE, MAX_VALIDATION = 0.01, 2000
SPECTRA = (3, 4, 5, 6)


def draw_fragments(genomes: Sequence[Path], length: int, count: int, seed: int) -> Sequences:
    """Up to ``count`` shuffled fragments that do not overlap and hold no unknown base.

    A genome too small for its share leaves the rest to those after it.
    """
    rng = np.random.default_rng(seed)
    drawn = [np.empty((0, length), np.uint8)]
    wanted = count
    for done, path in enumerate(tqdm(genomes, "genomes", disable=None)):
        rows = clean_tiles(encode([record.bases for record in read_records(path)]), length)
        order = rng.permutation(len(rows))[: wanted // (len(genomes) - done)]
        drawn.append(rows.ids.reshape(-1, length)[order])
        wanted -= len(drawn[-1])
    fragments = np.concatenate(drawn)
    if len(fragments) < 2:
        raise TaxalmError(
            f"{len(genomes)} genomes give {len(fragments)} fragments of {length} bases. Add FASTA "
            "files to the folder of genomes, or raise reads.fragments."
        )
    rng.shuffle(fragments)
    return Sequences.from_lengths(fragments.ravel(), np.full(len(fragments), length))


def clean_tiles(dna: Sequences, length: int) -> Sequences:
    """All whole, adjacent fragments that hold no unknown base."""
    sources, starts = tiles(dna, length)
    rows = cut(dna, sources, starts, np.full(len(starts), length)).ids.reshape(-1, length)
    rows = rows[(rows != UNKNOWN).all(axis=1)]
    return Sequences.from_lengths(rows.ravel(), np.full(len(rows), length))


def draw_genes(genes: Sequences, bases: int, seed: int) -> Sequences:
    """Shuffled sequences, up to so many bases."""
    order = np.random.default_rng(seed).permutation(len(genes))
    order = order[np.cumsum(genes.lengths[order]) <= bases]
    if len(order) < 2:
        raise TaxalmError(
            f"The markers give {len(order)} sequences to pretrain on. Leave some folds out of "
            "reads.test_folds, as those are never pretrained on, or raise reads.fragments."
        )
    return genes.take(order)


def hold_out(dna: Sequences) -> tuple[Sequences, Sequences]:
    """Training and validation sequences, from shuffled ones."""
    held = int(np.clip(VALIDATION_SHARE * len(dna), 1, MAX_VALIDATION))
    training = Sequences.from_lengths(dna.ids[dna.offsets[held] :], dna.lengths[held:])
    return training, dna.take(np.arange(held))


def spectra(dna: Sequences) -> dict[str, np.ndarray]:
    """For each k, the count of every k-mer."""
    counts = {k: np.zeros(4**k, np.int64) for k in SPECTRA}
    for part in batches(dna, 1 << 18):
        for k in SPECTRA:
            counts[k] += np.bincount(kmers(part, k).ids, minlength=4**k + 1)[:-1]
    return {str(k): counts[k] for k in SPECTRA}
