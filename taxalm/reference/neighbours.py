"""Typical samples of each public study, and how near a new sample comes to them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.table import STUDY
from taxalm.reference.community_types import CommunityTypes
from taxalm.reference.kinds import KIND, max_by_kind


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Cluster centres of each study's samples, in the network's last hidden layer.

    Attributes
    ----------
    origin : numpy.ndarray of shape (width,)
        The mean of the training samples, from which directions are taken.
    typical_length : float
        The mean length of the training samples' vectors.
    centres : numpy.ndarray of shape (centres, width)
        Directions of length one.
    sources : pandas.DataFrame
        The study and the kind of each centre.
    types : CommunityTypes
        The listed community types of the same kinds.
    """

    origin: np.ndarray
    typical_length: float
    centres: np.ndarray
    sources: pd.DataFrame
    types: CommunityTypes

    def similarities(self, states: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """Give each sample's cosine with the nearest centre of each kind, and of each study.

        Returns
        -------
        by_kind : numpy.ndarray of shape (samples, kinds)
            Zero for a kind that has no centre.
        by_study : pandas.DataFrame of shape (samples, studies)
        """
        cosines = (self.centres @ unit_rows(states - self.origin).T).clip(0)
        by_study = pd.DataFrame(cosines).groupby(self.sources[STUDY].to_numpy()).max()
        return max_by_kind(cosines.T, self.sources[KIND]), by_study.T


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to a length of one. A row of zeros stays as it is."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
