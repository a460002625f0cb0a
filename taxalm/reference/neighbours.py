"""Typical communities of each public study, and how near a sample comes to them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.table import HABITAT, PEOPLE, STUDY
from taxalm.reference.cohorts import WEIGHT
from taxalm.reference.studies import Studies
from taxalm.reference.taxa import Communities

_MOST_CENTRES, _SAMPLES_A_CENTRE = 12, 15  # for each habitat of a study
_CLUSTERED = 600  # samples of a study, at most
_RAREST = 0.01  # the share of a habitat's samples from new studies that count as outliers
_BYTE = 255


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Cluster centres of square-root shares of orders, families and genera.

    Attributes
    ----------
    centres : numpy.ndarray
        (centres, taxa) bytes. A row has the length 255.
    sources : pandas.DataFrame
        The study and the habitat of each centre.
    limits : dict of str to float
        For each habitat, the similarity that 99% of its samples reach in other people's studies.
    """

    taxa: list[str]
    centres: np.ndarray
    sources: pd.DataFrame
    limits: dict[str, float]

    def similarities(self, communities: Communities) -> np.ndarray:
        """(samples, centres) cosines, from 0 to 1. Taxa that no centre has lower them."""
        return _directions(communities, self.taxa) @ (self.centres.T / np.float32(_BYTE))


def fit_neighbours(studies: Studies, seed: int) -> Neighbours:
    from sklearn.cluster import KMeans

    rows = studies.habitats()
    common = studies.communities.common_taxa(studies.metadata[PEOPLE], prevalence=0.2, least=2)
    taxa = _low_ranks(common)
    centres, sources = [], []
    for (people, study, habitat), part in rows.groupby([PEOPLE, STUDY, HABITAT]):
        part = part.sample(min(len(part), _CLUSTERED), random_state=seed)
        points = _directions(studies.samples(part), taxa)
        # A study has few of the taxa, and clustering those alone is much faster.
        if not (seen := points.any(axis=0)).any():
            continue
        count = min(_MOST_CENTRES, -(-len(np.unique(points[:, seen], axis=0)) // _SAMPLES_A_CENTRE))
        clusters = KMeans(count, random_state=seed).fit(points[:, seen], None, part[WEIGHT])
        means = np.zeros((count, len(taxa)), np.float32)
        means[:, seen] = clusters.cluster_centers_
        centres.append(means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9))
        sources += [(people, study, habitat)] * count
    table = pd.DataFrame(sources, columns=[PEOPLE, STUDY, HABITAT])
    stored = (np.vstack(centres).clip(0) * _BYTE).round().astype(np.uint8)
    neighbours = Neighbours(taxa, stored, table[[STUDY, HABITAT]], {})
    for habitat, part in rows.groupby(HABITAT):
        part = part.sample(1000, replace=True, weights=WEIGHT, random_state=seed)
        cosines = neighbours.similarities(studies.samples(part))
        own = part[PEOPLE].to_numpy()[:, None] == table[PEOPLE].to_numpy()
        neighbours.limits[habitat] = float(np.quantile((cosines * ~own).max(axis=1), _RAREST))
    return neighbours


def _low_ranks(taxa: list[str]) -> list[str]:
    """Phyla and classes are shared too widely to tell studies apart."""
    return [name for name in taxa if name[0] in "ofg"]


def _directions(communities: Communities, taxa: list[str]) -> np.ndarray:
    every = _low_ranks(sorted({path[-1] for path in communities.paths}))
    lengths = np.sqrt(communities.shares @ communities.membership(every).sum(axis=1))
    return np.sqrt(communities.table(taxa)) / lengths.clip(1e-9)[:, None].astype(np.float32)
