"""Is a sample like those that a model was fitted on?

Training samples are summarised by the centres of a few clusters of square-root abundances, so that
a saved model holds no sample's profile. A new sample is unlike them if its cosine with every centre
is below that of 99% of the training samples, each compared with centres that leave it out.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.profiles.table import Profiles
from taxalm.tokens.taxa import token_table

_SAMPLES_A_CLUSTER = 20
_MOST_CLUSTERS = 32
_FEWEST_MEMBERS = 3


@dataclass(frozen=True, eq=False)
class Familiarity:
    taxa: list[str]  # those of the training samples, as genus tokens
    centres: np.ndarray  # (clusters, taxa), of length one
    threshold: float

    @property
    def typical(self) -> pd.Series:
        """By taxon, its abundance in an average cluster's centre."""
        return pd.Series((self.centres**2).mean(axis=0), self.taxa)

    def is_unlike(self, profiles: Profiles) -> np.ndarray:
        roots, taxa = hellinger(profiles)
        columns = pd.Index(self.taxa).get_indexer(taxa)
        cosines = roots @ (self.centres[:, columns] * (columns >= 0)).T
        return cosines.max(axis=1) < self.threshold


def learn_familiarity(profiles: Profiles, seed: int) -> Familiarity:
    from sklearn.cluster import KMeans  # slow to import, and not needed to predict

    roots, taxa = hellinger(profiles)
    present = np.flatnonzero(roots.count_nonzero(axis=0))
    roots = sparse.csr_array(roots[:, present])
    roots.indices, roots.indptr = roots.indices.astype(np.int32), roots.indptr.astype(np.int32)
    clusters = int(np.clip(len(profiles) // _SAMPLES_A_CLUSTER, 1, _MOST_CLUSTERS))
    cluster = KMeans(clusters, random_state=seed).fit_predict(roots)
    sizes = np.bincount(cluster)
    members = cluster[:, None] == np.flatnonzero(sizes >= min(_FEWEST_MEMBERS, sizes.max()))
    sums = members.T @ roots  # (clusters, taxa)

    products, squares = roots @ sums.T, (sums**2).sum(axis=1)
    without_itself = np.sqrt(np.maximum(squares - members * (2 * products - 1), 1e-12))
    cosines = ((products - members) / without_itself).max(axis=1)
    threshold = float(np.quantile(cosines, 0.01, method="lower")) - 1e-9
    return Familiarity([taxa[at] for at in present], sums / np.sqrt(squares)[:, None], threshold)


def hellinger(profiles: Profiles) -> tuple[sparse.csr_array, list[str]]:
    """Rows of length one, as abundances sum to one."""
    table, taxa = token_table(profiles, "genus")
    return table.sqrt(), taxa
