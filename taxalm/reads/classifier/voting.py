"""From a read's scores to a lineage: the best references vote, rank by rank from the top."""

from dataclasses import dataclass

import numpy as np

from taxalm.reads.classifier.index import Index, kmer_sets
from taxalm.reads.dna import reverse
from taxalm.tokens.sequences import Sequences

# A vote falls by a factor of e with each such share of the best score that a reference lacks.
TEMPERATURE = 0.03
REACH = 0.15  # a reference that lacks more has no vote
_SCORES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Votes:
    """Each read's lineage, and the evidence for it."""

    winners: np.ndarray  # (reads,) a reference with the elected lineage
    words: np.ndarray  # (reads,) distinct k-mers
    best: np.ndarray  # (reads,) the highest score
    match: np.ndarray  # (reads,) that as a share of the highest possible
    chance: np.ndarray  # (reads,) the highest score of the read taken backwards
    tally: np.ndarray  # (reads, ranks) the votes for the elected taxon; the best reference has one
    share: np.ndarray  # (reads, ranks) of all votes
    margin: np.ndarray  # (reads, ranks) its lead over the best outsider, as a share of `best`
    size: np.ndarray  # (reads, ranks) its references


def vote(
    index: Index, codes: np.ndarray, reads: Sequences, hidden: np.ndarray | None = None
) -> Votes:
    """Elect a lineage for each read.

    Args:
        codes: (references, ranks) taxa. The references are sorted by lineage.
        hidden: (reads, 2) a range of references that each read must do without.
    """
    # Backwards, a read shows what its length and composition alone would score.
    words, backwards = kmer_sets(reads), kmer_sets(reverse(reads))
    totals, by_rank = words @ index.weights, np.ascontiguousarray(codes.T)
    step = max(_SCORES_AT_ONCE // len(index), 1)
    parts = []
    for start in range(0, len(reads), step):
        rows = slice(start, start + step)
        scores = index.scores(words[rows])
        skipped = np.zeros((len(scores), 2), int) if hidden is None else hidden[rows]
        for row, (first, last) in zip(scores, skipped.tolist(), strict=True):
            row[first:last] = 0
        nearest = scores.argmax(axis=1)
        best = scores[np.arange(len(scores)), nearest]
        # A read may run beyond its reference, and the other way round.
        match = best / np.maximum(np.minimum(totals[rows], index.totals[nearest]), 1)
        chance = index.scores(backwards[rows]).max(axis=1)
        winners, votes, share = _descend(scores, nearest, best, by_rank)
        margin, size = _margins(scores, winners, by_rank, skipped)
        margin = margin / np.maximum(best, 1)[:, None]
        counts = np.diff(words.indptr[start : start + step + 1])
        parts.append((winners, counts, best, match, chance, votes, share, margin, size))
    return Votes(*map(np.concatenate, zip(*parts, strict=True)))


def _descend(
    scores: np.ndarray, nearest: np.ndarray, best: np.ndarray, by_rank: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The winners, and the (reads, ranks) votes of their taxa, in number and as a share."""
    voting = scores > ((1 - REACH) * best).astype(scores.dtype)[:, None]
    voting[np.arange(len(scores)), nearest] = True  # so that a read with no hit has a voter too
    reads, voters = np.divmod(np.flatnonzero(voting), scores.shape[1])
    votes = np.exp((scores[reads, voters] / np.maximum(best, 1)[reads] - 1) / TEMPERATURE)
    total = np.bincount(reads, votes)
    elected = np.empty((len(scores), len(by_rank)))
    for depth, taxa in enumerate(by_rank):
        # Voters are sorted by read and then by lineage, so each taxon is one run.
        runs = _starts(reads * len(taxa) + taxa[voters])
        tally, owners = np.add.reduceat(votes, runs), reads[runs]
        leading = np.flatnonzero(tally == np.maximum.reduceat(tally, _starts(owners))[owners])
        won = leading[_starts(owners[leading])]
        elected[:, depth] = tally[won]
        stay = np.repeat(
            np.bincount(won, minlength=len(runs)) > 0, np.diff(runs, append=len(reads))
        )
        reads, voters, votes = reads[stay], voters[stay], votes[stay]
    return voters[_starts(reads)], elected, elected / total[:, None]


def _margins(
    scores: np.ndarray, winners: np.ndarray, by_rank: np.ndarray, hidden: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(reads, ranks) the lead in score of each winner's taxon, and its references in view."""
    count, width = scores.shape
    flat, origins = np.append(scores, np.int32(0)), np.arange(count) * width
    leads, sizes = np.empty((2, count, len(by_rank)), int)
    for depth, taxa in enumerate(by_rank):
        first, last = (np.searchsorted(taxa, taxa[winners], side) for side in ("left", "right"))
        edges = np.column_stack([origins, origins + first, origins + last])
        before, within, after = np.maximum.reduceat(flat, edges.ravel()).reshape(-1, 3).T
        leads[:, depth] = within - np.maximum(before * (first > 0), after * (last < width))
        out_of_view = np.minimum(last, hidden[:, 1]) - np.maximum(first, hidden[:, 0])
        sizes[:, depth] = last - first - np.maximum(out_of_view, 0)
    return leads, sizes


def _starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
