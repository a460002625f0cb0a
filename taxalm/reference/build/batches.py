"""The network's training batches: public and simulated samples, mixed and augmented."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.profiles.table import HABITAT
from taxalm.reference.build.augmentation import Augmentation, mix, vary_evenness
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.simulation import simulate
from taxalm.reference.build.studies import LAB, Studies, with_priors
from taxalm.reference.clades import unify_clades
from taxalm.reference.cohorts import WEIGHT
from taxalm.reference.kinds import HABITAT_OF, HABITATS, HUMAN_GUT, KIND, KINDS
from taxalm.reference.network import NOT_MIXED, family_columns
from taxalm.reference.taxa import Communities

_BATCH = 192
_MIXED = 0.35  # the share of samples that get some of another habitat
_ADMIXTURES = (0.02, 0.45)  # the range of that habitat's share, drawn evenly in the logarithm
# These habitats have over sixty labs each, and so need fewer simulated samples.
_WELL_STUDIED = (HUMAN_GUT, "food")
_WELL_STUDIED_FACTOR = 0.15


@dataclass(frozen=True, eq=False)
class Batch:
    shares: sparse.csr_array  # (samples, taxa)
    kinds: np.ndarray  # (samples, kinds) the share of the sample that each kind makes up
    sources: np.ndarray  # (samples,) the position in HABITATS of what was mixed in, or NOT_MIXED
    foreign: np.ndarray  # (samples, families) the share of each family's reads that was mixed in


class Batches:
    """Draws samples by their weights, mixes some of them, and augments them all.

    Attributes
    ----------
    taxa : list of str
        The taxa that the network reads.
    """

    def __init__(self, studies: Studies, recipe: NetworkSettings) -> None:
        self._rng = np.random.default_rng(recipe.seed)
        samples, rows, self.taxa = _training_samples(studies, recipe.simulated, self._rng)
        self._shares = samples.shares
        self._membership = samples.membership(self.taxa)
        self._families = self._membership[:, family_columns(self.taxa)]
        self._ends = np.cumsum(rows[WEIGHT].to_numpy())
        self._augment = Augmentation(samples, rows[WEIGHT].to_numpy()) if recipe.augment else None
        self._kind = rows[KIND].map(list(KINDS).index).to_numpy(np.int64)
        positions = {name: at for at, name in enumerate(HABITATS)}
        self._habitat = rows[HABITAT].map(positions).fillna(-1).to_numpy(np.int64)
        self._is_human = rows[HABITAT].str.startswith("human").to_numpy()

    def draw(self) -> Batch:
        major, first, second = self._rows(), self._rows(), self._rows()
        # A second draw makes mixtures of two body sites, or two environments, the more common.
        minor = np.where(self._is_human[first] == self._is_human[major], first, second)
        added = self._habitat[minor]
        mixed = (self._rng.random(_BATCH) < _MIXED) & (added >= 0) & (added != self._habitat[major])
        low, high = np.log(_ADMIXTURES)
        shares = np.exp(self._rng.uniform(low, high, _BATCH)).astype(np.float32) * mixed

        sources = np.where(mixed, added, NOT_MIXED)
        kinds = np.zeros((_BATCH, len(KINDS)), np.float32)
        kinds[np.arange(_BATCH), self._kind[major]] = 1 - shares
        kinds[mixed, self._kind[minor[mixed]]] = shares[mixed]

        parts = [self._shares[major], self._shares[minor]]
        if self._augment:
            # This comes before the mixing, or it would change the shares that are to be learned.
            parts = [vary_evenness(part, self._rng) for part in parts]
        samples = mix(parts[0], parts[1], shares)
        added_reads = shares[:, None] * (parts[1] @ self._families).toarray()
        foreign = added_reads / (samples @ self._families).toarray().clip(1e-9)
        if self._augment:
            samples = self._augment(samples, self._rng)
        return Batch(samples @ self._membership, kinds, sources, foreign.clip(max=1))

    def _rows(self) -> np.ndarray:
        return np.searchsorted(self._ends, self._rng.uniform(0, self._ends[-1], _BATCH))


def _training_samples(
    studies: Studies, simulated_share: float, rng: np.random.Generator
) -> tuple[Communities, pd.DataFrame, list[str]]:
    """Give the public and the simulated samples, a row of labels for each, and the common taxa.

    Only the kinds that the studies have are simulated, so that a held-out kind stays unseen.
    """
    public_rows = studies.labelled()
    public = unify_clades(studies.samples(public_rows))
    taxa = public.common_taxa(public_rows[LAB], prevalence=0.1, least=3)
    if not simulated_share:
        return public, public_rows, taxa

    simulated, kinds = simulate(set(public_rows[KIND]), rng)
    simulated = unify_clades(simulated)
    simulated_rows = pd.DataFrame({KIND: kinds, HABITAT: kinds.map(HABITAT_OF)})

    # Each habitat's weight is divided between its public and its simulated samples.
    shares = pd.Series(simulated_share, sorted(set(public_rows[HABITAT])))
    shares[shares.index.isin(_WELL_STUDIED)] *= _WELL_STUDIED_FACTOR
    weights = with_priors(simulated_rows, pd.Series(1, kinds.index))
    simulated_rows[WEIGHT] = weights * simulated_rows[HABITAT].map(shares)
    public_rows[WEIGHT] *= 1 - public_rows[HABITAT].map(shares)
    taxa = sorted({*taxa, *(path[-1] for path in simulated.paths if len(path) > 1)})
    return public.followed_by(simulated), pd.concat([public_rows, simulated_rows]), taxa
