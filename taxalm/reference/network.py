"""The network that reads a community, in NumPy so that using it needs no torch.

A sample's abundances pass one wide layer and one residual layer. Since a read counts at each of
its ranks, a genus that the network never saw still acts through its family. One linear head gives
the sample's kind. Two more describe a mixture: ``source`` says which habitat was added, if any, and
``foreign`` says how much of each family would then be from there. The added share is thus a sum of
observed abundances, and grows with them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from taxalm.formats.counts import normalise
from taxalm.profiles.abundance import DECADES, log_abundance
from taxalm.reference.clades import unify_clades
from taxalm.reference.kinds import HABITATS
from taxalm.reference.taxa import Communities

NOT_MIXED = len(HABITATS)  # The head for a mixture's source has this output after the habitats'.


@dataclass(frozen=True, eq=False)
class Outputs:
    states: np.ndarray  # (samples, width) the last hidden layer
    kinds: np.ndarray  # (samples, kinds) probabilities, in the order of KINDS
    admixtures: np.ndarray  # (samples, habitats) shares, in the order of HABITATS


@dataclass(frozen=True, eq=False)
class HabitatNetwork:
    taxa: list[str]
    weights: dict[str, np.ndarray]  # named as the parameters of build.training.Model

    def shares(self, communities: Communities) -> sparse.csr_array:
        """Give the (samples, taxa) shares of the taxa that the network knows."""
        communities = unify_clades(communities)
        return communities.shares @ communities.membership(self.taxa)

    def __call__(self, shares: sparse.csr_array) -> Outputs:
        """Read samples as the method `shares` gives them."""

        def layer(name: str, inputs: np.ndarray) -> np.ndarray:
            return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

        inputs = network_inputs(shares)
        states = (inputs @ self.weights["first.weight"] + self.weights["bias"]).clip(0)
        states += layer("second", states).clip(0)
        kinds = softmax(layer("kind", states), axis=1)
        foreign = family_shares(shares, self.taxa).multiply(expit(layer("foreign", states)))
        sources = softmax(layer("source", states), axis=1)[:, :NOT_MIXED]
        admixtures = foreign.sum(axis=1)[:, None] * sources
        return Outputs(states, kinds, admixtures)


def network_inputs(shares: sparse.csr_array) -> sparse.csr_array:
    """Scale (samples, taxa) shares to log abundances from 0 to 1."""
    return log_abundance(shares) * np.float32(1 / DECADES)


def family_columns(taxa: Sequence[str]) -> np.ndarray:
    return np.flatnonzero([name.startswith("f__") for name in taxa])


def family_shares(shares: sparse.csr_array, taxa: Sequence[str]) -> sparse.csr_array:
    """Give the (samples, families) shares of the reads that are named to a known family."""
    return normalise(shares[:, family_columns(taxa)])
