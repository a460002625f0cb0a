"""What a sample's community says of where it is from, and when it says too little."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.reference.calibration import MIN_TABLE, Calibration, predictors, share_evidence
from taxalm.reference.kinds import (
    ADULT_GUT,
    BROAD_HABITAT_OF,
    HABITAT_OF,
    HABITATS,
    INFANT_GUT,
    KINDS,
    UNKNOWN,
)
from taxalm.reference.neighbours import Neighbours
from taxalm.reference.network import HabitatNetwork, family_columns
from taxalm.reference.taxa import Communities

MIN_CONFIDENCE = 0.6  # for a habitat to be named
SIMILAR_STUDIES = 3
_MIN_PLACED = 0.1  # the share of a sample that must be named to a family that the network knows
_CONTRADICTED = 0.15  # A sample contradicts a habitat to which it alone gives less than this.
_CLEAR_ADMIXTURE = 0.05  # A smaller share of a habitat may be noise.
_INFANT = 0.65  # an infant gut's share of the probability of a human gut, for a clear infant
_INFANT_AMONG_INFANTS = 0.35  # the same, in a table with many clear infants
_MANY_INFANTS = 0.15  # the share of clear infants among a table's guts
_CHUNK = 4096  # samples in memory at once


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the network makes of each sample on its own, before calibration.

    Attributes
    ----------
    kinds, similarities, matches : numpy.ndarray of shape (samples, kinds)
        The network's probabilities, the cosines with the nearest public samples, and the cosines
        with the nearest community types.
    admixtures : numpy.ndarray of shape (samples, habitats)
        The share that each habitat seems to add to the sample's own.
    lengths : numpy.ndarray of shape (samples,)
        The relative length of the hidden layer.
    placed : numpy.ndarray of shape (samples,)
        Whether enough of the sample is named to a family that the network knows.
    studies : numpy.ndarray of shape (samples, 3)
        The names of the nearest public studies.
    """

    kinds: np.ndarray
    similarities: np.ndarray
    matches: np.ndarray
    admixtures: np.ndarray
    lengths: np.ndarray
    placed: np.ndarray
    studies: np.ndarray

    def predictors(self, shared: tuple[np.ndarray, np.ndarray] | None = None) -> np.ndarray:
        """Give the calibration's inputs, with or without the evidence that a table shares."""
        close, wide = shared or (self.kinds, self.kinds)
        return predictors(close, wide, self.similarities, self.matches, self.lengths)

    def admixture(self, habitats: pd.Series | None = None) -> pd.DataFrame:
        """Give each sample's share of other habitats than its own, and the main one of those.

        ``habitats`` are the samples' own habitats, if they are not the network's likeliest.
        """
        names, rows = np.array(HABITATS), np.arange(len(self.kinds))
        major = sum_kinds(self.kinds, HABITAT_OF)[HABITATS].to_numpy().argmax(axis=1)
        minor = self.admixtures.copy()
        minor[rows, major] = 0
        share, main = minor.sum(axis=1).clip(max=1), names[minor.argmax(axis=1)]
        if habitats is not None:
            # In a stool that is mostly mouth bacteria, the network takes the gut for the addition.
            swapped = (main == habitats.to_numpy()) & (share >= _CLEAR_ADMIXTURE)
            share = np.where(swapped, 1 - minor.max(axis=1), share)
            main = np.where(swapped, names[major], main)
        return pd.DataFrame({"admixture": share, "admixed": main})


@dataclass(frozen=True, eq=False)
class Placement:
    """Where samples are from.

    Attributes
    ----------
    table : pandas.DataFrame
        The columns of `decide`, with ``admixture``, ``admixed``, ``admixture_limit``, ``infant``
        and ``studies``.
    probabilities : pandas.DataFrame of shape (samples, habitats)
        The calibrated probability of each habitat.
    alone : pandas.DataFrame of shape (samples, habitats)
        The same, had each sample been judged without the rest of its table.
    """

    table: pd.DataFrame
    probabilities: pd.DataFrame
    alone: pd.DataFrame


@dataclass(frozen=True, eq=False)
class HabitatModel:
    """The network, its public neighbours, and its calibrations for lone samples and for tables.

    A sample whose ``similarity`` is under ``min_similarity`` is unlike every public study. For each
    habitat, ``admixture_limits`` has the share of other habitats that 5% of pure samples exceed.
    """

    network: HabitatNetwork
    neighbours: Neighbours
    alone: Calibration
    in_table: Calibration
    min_similarity: float
    admixture_limits: dict[str, float]

    def place(self, communities: Communities) -> Placement:
        """Name the habitats of the samples of one table."""
        evidence = gather_evidence(self.network, self.neighbours, communities)
        kinds = alone = self.alone(evidence.predictors())
        close = None
        if len(communities) >= MIN_TABLE:
            close, wide = share_evidence(communities, evidence.kinds)
            kinds = reconcile(self.in_table(evidence.predictors((close, wide))), alone)
        similarity = evidence.similarities.max(axis=1)
        table = decide(kinds, evidence.placed, similarity, self.min_similarity)
        table = table.join(evidence.admixture(table["likeliest"])).assign(
            admixture_limit=table["likeliest"].map(self.admixture_limits),
            infant=find_infants(evidence.kinds, close),
            studies=evidence.studies.tolist(),
        )
        return Placement(table, sum_kinds(kinds, HABITAT_OF), sum_kinds(alone, HABITAT_OF))


def gather_evidence(
    network: HabitatNetwork, neighbours: Neighbours, communities: Communities
) -> Evidence:
    """Run the network on each sample, and compare the result with the public studies."""
    all_shares = network.shares(communities)
    families = family_columns(network.taxa)
    parts = []
    for start in range(0, max(len(communities), 1), _CHUNK):
        shares = all_shares[start : start + _CHUNK]
        outputs = network(shares)
        by_kind, by_study = neighbours.similarities(outputs.states)
        nearest = np.argsort(-by_study.to_numpy(), axis=1, kind="stable")[:, :SIMILAR_STUDIES]
        part = {
            "kinds": outputs.kinds,
            "similarities": by_kind,
            "matches": neighbours.types.matches(shares),
            "admixtures": outputs.admixtures,
            "lengths": np.linalg.norm(outputs.states, axis=1) / neighbours.typical_length,
            "placed": shares[:, families].sum(axis=1) >= _MIN_PLACED,
            "studies": by_study.columns.to_numpy(object)[nearest],
        }
        parts.append(part)
    return Evidence(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def reconcile(in_table: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Judge a sample alone if it contradicts the habitat that its table would give it.

    One rat among thirty people would otherwise be outvoted. Both arrays are (samples, kinds).
    """
    likeliest = sum_kinds(in_table, HABITAT_OF)[HABITATS].to_numpy().argmax(axis=1)
    support = sum_kinds(alone, HABITAT_OF)[HABITATS].to_numpy()[np.arange(len(alone)), likeliest]
    return np.where(support[:, None] < _CONTRADICTED, alone, in_table)


def decide(
    kinds: np.ndarray, placed: np.ndarray, similarity: np.ndarray, min_similarity: float
) -> pd.DataFrame:
    """Name each sample's habitat and broad habitat from its calibrated probabilities of kinds.

    Returns
    -------
    pandas.DataFrame
        ``habitat`` and ``broad_habitat`` are ``unknown`` where the evidence is not enough.
        ``likeliest``, ``confidence`` and ``broad_confidence`` are given regardless. ``novel``
        marks samples unlike every public study.
    """
    habitats = sum_kinds(kinds, HABITAT_OF)[HABITATS]
    broad = sum_kinds(kinds, BROAD_HABITAT_OF).drop(columns=UNKNOWN)
    likeliest, confidence = habitats.idxmax(axis=1), habitats.max(axis=1)
    broad_confidence = broad.max(axis=1)
    novel = similarity < min_similarity
    judged = placed & ~novel
    columns = {
        "habitat": likeliest.where(judged & (confidence >= MIN_CONFIDENCE), UNKNOWN),
        "likeliest": likeliest,
        "confidence": confidence,
        "broad_habitat": broad.idxmax(axis=1).where(
            judged & (broad_confidence >= MIN_CONFIDENCE), UNKNOWN
        ),
        "broad_confidence": broad_confidence,
        "placed": placed,
        "novel": novel,
        "similarity": similarity,
    }
    return pd.DataFrame(columns)


def find_infants(own: np.ndarray, close: np.ndarray | None = None) -> np.ndarray:
    """Mark the samples of one table that look like an infant's gut rather than an adult's.

    A one-year-old's gut and an adult's disturbed gut can look alike. Such a sample is taken for an
    infant's only in a table that holds many clear infants.

    Parameters
    ----------
    own, close : numpy.ndarray of shape (samples, kinds)
        The network's probabilities for each sample and, unless each is judged alone, their means
        over its close neighbours.
    """
    kinds = own if close is None else (own + close) / 2
    infant, adult = (kinds[:, list(KINDS).index(name)] for name in (INFANT_GUT, ADULT_GUT))
    share = infant / (infant + adult).clip(1e-9)
    guts = infant + adult > 0.5
    if close is not None and guts.any() and np.mean(share[guts] > _INFANT) >= _MANY_INFANTS:
        return share > _INFANT_AMONG_INFANTS
    return share > _INFANT


def sum_kinds(kinds: np.ndarray, group_of: dict[str, str]) -> pd.DataFrame:
    """Sum (samples, kinds) probabilities into a column for each habitat or broad habitat."""
    members = pd.get_dummies(pd.Series(group_of), dtype=float)
    return pd.DataFrame(kinds @ members.to_numpy(), columns=members.columns)
