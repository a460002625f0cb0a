"""The settings of the network's training, apart from it so that reading them needs no torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkSettings:
    """How the network is trained. ``conf/reference/default.yaml`` has the values."""

    width: int
    steps: int
    learning_rate: float
    weight_decay: float
    dropout: float
    augment: bool
    simulated: float  # the share of a habitat's training samples that are drawn from its types
    seed: int
