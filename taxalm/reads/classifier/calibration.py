"""How likely an elected taxon is to be right, learnt from reads cut out of the reference itself.

Each such read is classified with a part of the reference hidden: nothing, its own sequence, or its
genus or a higher taxon. Decoys belong to no taxon: they are read backwards, or random.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from scipy.special import expit

from taxalm.profiles.taxonomy import RANKS
from taxalm.reads.classifier.index import WINDOW, Index
from taxalm.reads.classifier.voting import TEMPERATURE, Votes, vote
from taxalm.reads.dna import cut, mutate, random_dna, reverse
from taxalm.tokens.sequences import Sequences

# What is hidden from a read, and for what share of the reads. Confidences are for this mix.
HIDDEN = {"nothing": 0.2, "sequence": 0.6, "genus": 0.14, "family": 0.03}
HIDDEN |= {"order": 0.01, "class": 0.01, "phylum": 0.01}
# A rank's only taxon cannot be hidden. A read with so many substitutions, or up to half of its
# bases, then stands in for another taxon: a rule of thumb.
_DIVERGENCE = {"genus": 0.06, "family": 0.14, "order": 0.18, "class": 0.22, "phylum": 0.25}
READS = 16_000
DECOYS = 0.3  # of each kind, for each read
MIN_WORDS = 20  # a read with fewer distinct k-mers is too short, or a simple repeat
_DECOY_WEIGHT = 20  # at the top rank, since a sample may be nearly all host
_SHORTEST = 25
_FLANKED = 0.3  # of the reads with half of a gene or more, which run on into other DNA
_MEAN_ERROR_RATE = 0.01  # of the half of the reads that get substitutions


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each rank, a logistic regression on the evidence and its pairwise products."""

    coefficients: np.ndarray  # (ranks, terms)
    intercepts: np.ndarray  # (ranks,)

    @classmethod
    def fit(
        cls, index: Index, dna: Sequences, codes: np.ndarray, named: np.ndarray, seed: int
    ) -> Self:
        from sklearn.linear_model import LogisticRegression  # classifying starts without it

        votes, sources, foreign = _simulate(index, dna, codes, np.random.default_rng(seed))
        right = (codes[votes.winners] == codes[sources]) & ~foreign
        # Where the source has no name, the elected one is known to be wrong only if its parent is.
        known = named[sources] | foreign
        known[:, 1:] |= np.logical_or.accumulate(named[sources] & ~right, axis=1)[:, :-1]
        # A heavily mutated read has no true taxon between the kingdom and its mutated rank.
        known[:, 1:] &= foreign[:, 1:] | ~foreign[:, -1:]
        judged = known & named[votes.winners] & (votes.words >= MIN_WORDS)[:, None]
        coefficients, intercepts = [], []
        for depth, rows in enumerate(judged.T):
            terms, outcomes = _terms(votes, depth)[rows], right[rows, depth]
            if outcomes.any() and not outcomes.all():
                weights = np.where(foreign[rows, 0] & (depth == 0), _DECOY_WEIGHT, 1)
                model = LogisticRegression(solver="newton-cholesky").fit(terms, outcomes, weights)
                coefficients.append(model.coef_[0])
                intercepts.append(model.intercept_[0])
            else:
                coefficients.append(np.zeros(terms.shape[1]))
                intercepts.append(np.log((outcomes.sum() + 1) / ((~outcomes).sum() + 1)))
        return cls(np.array(coefficients), np.array(intercepts))

    def confidences(self, votes: Votes, named: np.ndarray) -> np.ndarray:
        """(reads, ranks) chances, which never rise down a lineage. An unnamed rank costs none."""
        sums = [(_terms(votes, at) * row).sum(axis=1) for at, row in enumerate(self.coefficients)]
        chances = np.where(named[votes.winners], expit(np.array(sums).T + self.intercepts), 1.0)
        chances[(votes.words < MIN_WORDS) | (votes.best <= votes.chance)] = 0
        return np.minimum.accumulate(chances, axis=1)


def _terms(votes: Votes, depth: int) -> np.ndarray:
    """(reads, terms) the evidence at one rank, scaled to about one either way, and its products."""
    score, margin = np.log1p(votes.best), votes.margin[:, depth]
    plain = [
        np.log1p(votes.words) - 5,
        score - 6,
        np.tanh(score - np.log1p(votes.chance) - 1),
        4 * votes.match - 2,
        np.log(votes.match + 0.02) + 1,
        np.log(1.02 - votes.match) + 1,
        np.log1p(votes.tally[:, depth]) / 2 - 1,
        2 * votes.share[:, depth] - 1,
        4 * margin - 1,
        np.tanh(margin / TEMPERATURE),
        np.log1p(votes.size[:, depth]) / 2 - 1.5,
    ]
    products = [left * right for left, right in combinations_with_replacement(plain, 2)]
    return np.column_stack([*plain, *products])


def _simulate(
    index: Index, dna: Sequences, codes: np.ndarray, rng: np.random.Generator
) -> tuple[Votes, np.ndarray, np.ndarray]:
    """The votes on the reads and then the decoys, and the sequence that each was cut from.

    Last come the (reads, ranks) at which one is no longer of that sequence's taxon.
    """
    decoys = round(DECOYS * READS)
    kinds = rng.choice(list(HIDDEN), READS + 2 * decoys, p=list(HIDDEN.values()))
    sources = rng.integers(len(dna), size=len(kinds))
    hidden = np.column_stack([sources, sources + (kinds != "nothing")])
    rates = rng.exponential(_MEAN_ERROR_RATE, len(kinds)) * rng.integers(2, size=len(kinds))
    foreign = np.zeros((len(kinds), len(RANKS)), bool)
    foreign[READS:] = True
    for depth, rank in enumerate(RANKS):
        rows = np.flatnonzero(kinds == rank)
        if codes[-1, depth] > 0:
            # Drawn by taxon: one that a reference lacks is seldom one of the largest.
            taxa = rng.integers(codes[-1, depth] + 1, size=len(rows))
            hidden[rows] = np.searchsorted(codes[:, depth], taxa[:, None] + [0, 1])
            sources[rows] = rng.integers(*hidden[rows].T)
        elif rank in _DIVERGENCE:
            rates[rows], foreign[rows, depth:] = (
                rng.uniform(_DIVERGENCE[rank], 0.5, len(rows)),
                True,
            )

    real = mutate(_stretches(dna, sources[:READS], rng), rates[:READS], rng)
    long = 2 * real.lengths >= dna.lengths[sources[:READS]]
    real = _flanked(real, long & (rng.random(READS) < _FLANKED), rng)
    backwards = reverse(_stretches(dna, sources[READS:-decoys], rng))
    noise = random_dna(_lengths(np.full(decoys, WINDOW), rng), rng)
    return vote(index, codes, Sequences.join([real, backwards, noise]), hidden), sources, foreign


def _flanked(reads: Sequences, chosen: np.ndarray, rng: np.random.Generator) -> Sequences:
    extra = _lengths(WINDOW - reads.lengths, rng) * chosen
    pairs = np.arange(2 * len(reads)).reshape(2, -1).T.ravel()
    joined = Sequences.join([reads, random_dna(extra, rng)]).take(pairs)
    return Sequences.from_lengths(joined.ids, reads.lengths + extra)


def _stretches(dna: Sequences, sources: np.ndarray, rng: np.random.Generator) -> Sequences:
    room = dna.lengths[sources]
    lengths = _lengths(np.minimum(room, WINDOW), rng)
    return cut(dna, sources, rng.integers(room - lengths + 1), lengths)


def _lengths(longest: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Even on a log scale, but about one in ten has the full length."""
    logs = rng.uniform(np.log(_SHORTEST), np.log(np.maximum(1.5 * longest, _SHORTEST)))
    return np.minimum(np.exp(logs).astype(int), longest)
