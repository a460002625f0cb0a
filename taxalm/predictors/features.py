"""Log abundances at every rank: what a forest sees and an order of tokens does not."""

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.profiles.table import Profiles
from taxalm.profiles.taxonomy import RANKS, Rank, ranked_names
from taxalm.tokens.taxa import token_table

DETECTION = 1e-4  # abundances well below this count as absent
MOST_FEATURES = 5000
_RANKS: tuple[Rank, ...] = RANKS[1:]


def _all_ranks(profiles: Profiles) -> tuple[sparse.csc_array, pd.Index]:
    """A name is ``rank:token``, as ``family:f__X`` is the family and ``genus:f__X`` its rest."""
    tables = {rank: token_table(profiles, rank) for rank in _RANKS}
    names = [f"{rank}:{token}" for rank, (_, tokens) in tables.items() for token in tokens]
    return sparse.hstack([table for table, _ in tables.values()], format="csc"), pd.Index(names)


def names_present(profiles: Profiles) -> list[str]:
    """Of every rank, in these samples."""
    lineages = (profiles.lineages[at] for at in np.unique(profiles.abundances.indices))
    return sorted({name for lineage in lineages for name in ranked_names(lineage)})


def choose_features(profiles: Profiles) -> list[str]:
    """The commonest taxa of two or more samples. Of equal columns, the highest rank's is kept."""
    matrix, names = _all_ranks(profiles)
    prevalence = np.diff(matrix.indptr)
    # Equal columns, and only they, have the same product with a random vector.
    fingerprint = (np.random.default_rng(0).random(len(profiles)) @ matrix).astype(np.float32)
    repeated = pd.DataFrame({"sum": fingerprint, "samples": prevalence}).duplicated().to_numpy()
    useful = np.flatnonzero((prevalence >= 2) & ~repeated)
    commonest = useful[np.argsort(-prevalence[useful], kind="stable")[:MOST_FEATURES]]
    return names[np.sort(commonest)].tolist()


def log_abundances(profiles: Profiles, features: list[str]) -> np.ndarray:
    """(samples, features); zero where a taxon is absent from the sample or from the table."""
    if not features:
        return np.zeros((len(profiles), 0), dtype=np.float32)
    matrix, names = _all_ranks(profiles)
    columns = names.get_indexer(features)
    values = np.zeros((len(profiles), len(features)), dtype=np.float32)
    values[:, columns >= 0] = matrix[:, columns[columns >= 0]].astype(np.float32).toarray()
    return np.log10(1 + values / np.float32(DETECTION))
