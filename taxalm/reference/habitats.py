"""What a sample's community says of where it is from, and when it says too little."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.table import STUDY
from taxalm.reference.neighbours import Neighbours
from taxalm.reference.network import HabitatNetwork
from taxalm.reference.taxa import Communities

UNKNOWN = "unknown"
MIN_CONFIDENCE = 0.5
MIXED = 0.05  # the share of other habitats from which a sample is an outlier
SIMILAR_STUDIES = 3
_MIN_PLACED = 0.1  # the share of a sample that must be named to a family that the network knows
_CHUNK = 2048  # samples in memory at once


@dataclass(frozen=True, eq=False)
class Habitats:
    network: HabitatNetwork
    neighbours: Neighbours

    def describe(self, communities: Communities) -> pd.DataFrame:
        """A row a sample. ``novel`` marks those that are unlike every public study."""
        chunks = np.array_split(np.arange(len(communities)), -(-len(communities) // _CHUNK))
        parts = [self._describe(communities.take(rows)) for rows in chunks]
        return pd.concat(parts, ignore_index=True)

    def _describe(self, communities: Communities) -> pd.DataFrame:
        outputs, names = self.network(communities), np.array(self.network.habitats)
        likeliest, confidence = names[outputs.habitats.argmax(axis=1)], outputs.habitats.max(axis=1)
        cosines = pd.DataFrame(self.neighbours.similarities(communities).T)
        cosines = cosines.groupby(self.neighbours.sources[STUDY].to_numpy()).max().T
        nearest = np.argsort(-cosines.to_numpy(), axis=1)[:, :SIMILAR_STUDIES]
        similarity = cosines.max(axis=1).to_numpy()
        novel = similarity < pd.Series(likeliest).map(self.neighbours.limits).to_numpy()
        families = [name for name in self.network.taxa if name[0] == "f"]
        placed = communities.table(families).sum(axis=1) >= _MIN_PLACED
        sure = placed & ~novel & (confidence >= MIN_CONFIDENCE)
        columns = {
            "habitat": np.where(sure, likeliest, UNKNOWN),
            "likeliest": likeliest,
            "confidence": confidence,
            "admixture": outputs.admixtures.sum(axis=1).clip(max=1),
            "admixed": names[outputs.admixtures.argmax(axis=1)],
            "placed": placed,
            "novel": novel,
            "similarity": similarity,
            "studies": cosines.columns.to_numpy()[nearest].tolist(),
        }
        return pd.DataFrame(columns)
