"""The network that reads a community, in NumPy so that using it needs no torch.

A sample's log levels pass one wide layer and one residual layer. Since a read counts at each of
its ranks, a genus that the network never saw still acts through its family. Linear heads give the
habitat, the share that each other habitat adds, each condition's score and a child's age.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from taxalm.reference.taxa import Communities

INPUT_SCALE = 0.25  # log levels run from 0 to 4


@dataclass(frozen=True)
class NetworkSettings:
    """How the network is trained; ``conf/reference/default.yaml`` has the values."""

    width: int
    pretraining_steps: int
    steps: int
    learning_rate: float
    weight_decay: float
    dropout: float
    augment: bool
    seed: int


@dataclass(frozen=True, eq=False)
class Outputs:
    habitats: np.ndarray  # (samples, habitats) probabilities
    admixtures: np.ndarray  # (samples, habitats) shares; zero for the sample's own habitat
    conditions: np.ndarray  # (samples, conditions) log odds, up to a constant for each study
    years: np.ndarray  # (samples,)


@dataclass(frozen=True, eq=False)
class HabitatNetwork:
    taxa: list[str]
    habitats: list[str]
    conditions: list[str]
    weights: dict[str, np.ndarray]  # named as training.Model names them

    def __call__(self, communities: Communities) -> Outputs:
        def layer(name: str, inputs: np.ndarray) -> np.ndarray:
            return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

        states = layer("first", communities.levels(self.taxa) * INPUT_SCALE).clip(0)
        states += layer("second", states).clip(0)
        habitats = softmax(layer("habitat", states), axis=1)
        admixtures = expit(layer("admixture", states))
        admixtures[np.arange(len(habitats)), habitats.argmax(axis=1)] = 0
        years = layer("age", states)[:, 0].clip(0) ** 2
        return Outputs(habitats, admixtures, layer("condition", states), years)
