"""Cluster each study's samples in the network's hidden layer, to find its typical ones."""

import numpy as np
import pandas as pd

from taxalm.learners.similarity import find_clusters
from taxalm.profiles.table import STUDY
from taxalm.reference.build.simulation import typical_samples
from taxalm.reference.build.studies import Studies
from taxalm.reference.cohorts import WEIGHT
from taxalm.reference.community_types import CommunityTypes, fourth_root_directions
from taxalm.reference.kinds import KIND
from taxalm.reference.neighbours import Neighbours, unit_rows
from taxalm.reference.network import HabitatNetwork

_MOST_CENTRES = 6  # for each kind of sample in a study
_SAMPLES_PER_CENTRE = 15
_MOST_SAMPLES = 300  # of a kind in a study


def fit_neighbours(network: HabitatNetwork, studies: Studies, seed: int) -> Neighbours:
    """Find a few centres for each kind of sample in each study, and those kinds' types."""
    rows = studies.labelled().sample(frac=1, random_state=seed)
    # The samples that are kept take over the weight of their whole study.
    rows[WEIGHT] = rows.groupby([STUDY, KIND])[WEIGHT].transform("sum")
    rows = rows.groupby([STUDY, KIND]).head(_MOST_SAMPLES)
    weights = rows[WEIGHT] / rows.groupby([STUDY, KIND])[WEIGHT].transform("size")

    states = network(network.shares(studies.samples(rows))).states
    origin = np.average(states, axis=0, weights=weights).astype(np.float32)
    typical_length = float(np.average(np.linalg.norm(states, axis=1), weights=weights))
    directions = unit_rows(states - origin)
    centres, sources = [], []
    for source, members in rows.groupby([STUDY, KIND]).indices.items():
        points = np.unique(directions[members], axis=0)
        count = min(_MOST_CENTRES, int(np.ceil(len(points) / _SAMPLES_PER_CENTRE)))
        centres.append(find_clusters(points, count, seed).centres)
        sources += [source] * len(centres[-1])
    table = pd.DataFrame(sources, columns=[STUDY, KIND])

    typical, kinds = typical_samples(set(rows[KIND]))
    type_directions = fourth_root_directions(network.shares(typical), network.taxa).toarray()
    types = CommunityTypes(network.taxa, type_directions, kinds.tolist())
    return Neighbours(origin, typical_length, np.vstack(centres).astype(np.float32), table, types)
