"""The kinds of sample that the network tells apart, and the habitats that they make up.

A habitat such as ``animal`` joins communities that have little in common, so the network learns
the finer kinds. A habitat's probability is the sum over its kinds, and so is a broad habitat's.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

KIND = "Kind"  # the column that holds a public sample's kind
UNKNOWN = "unknown"
HUMAN_GUT = "human gut"
ADULT_GUT = "adult gut"  # from the age of three
INFANT_GUT = "infant gut"

GUT = "gut"
HOST_SITE = "other host site"
LAND = "plant or soil"
WATER = "water or sediment"


class Kind(NamedTuple):
    habitat: str
    broad_habitat: str


KINDS = {
    ADULT_GUT: Kind(HUMAN_GUT, GUT),
    INFANT_GUT: Kind(HUMAN_GUT, GUT),
    "mouth": Kind("human mouth", HOST_SITE),
    "skin": Kind("human skin", HOST_SITE),
    "vagina": Kind("human vagina", HOST_SITE),
    "nose": Kind("human airways", HOST_SITE),
    "lung": Kind("human airways", HOST_SITE),
    "rodent gut": Kind("animal", GUT),
    "primate gut": Kind("animal", GUT),
    "mammal gut": Kind("animal", GUT),  # of the remaining mammals
    "bird gut": Kind("animal", GUT),
    "fish or reptile gut": Kind("animal", GUT),
    "animal surface": Kind("animal", HOST_SITE),
    "insect": Kind("animal", HOST_SITE),
    "marine invertebrate": Kind("animal", HOST_SITE),
    "leaf": Kind("plant", LAND),
    "root": Kind("plant", LAND),
    "alga": Kind("plant", LAND),
    "soil": Kind("soil", LAND),
    "sediment": Kind("sediment", WATER),
    "seawater": Kind("seawater", WATER),
    "freshwater": Kind("freshwater", WATER),
    "wastewater": Kind("wastewater", WATER),
    "food": Kind("food", "food"),
    "built environment": Kind("built environment", "built environment"),
    # These are none of the habitats. They teach the network to answer "unknown".
    "negative control": Kind(UNKNOWN, UNKNOWN),
    "air": Kind(UNKNOWN, UNKNOWN),
    "brine or biofilm": Kind(UNKNOWN, UNKNOWN),
}
HABITAT_OF = {name: kind.habitat for name, kind in KINDS.items()}
BROAD_HABITAT_OF = {name: kind.broad_habitat for name, kind in KINDS.items()}
HABITATS = [name for name in dict.fromkeys(HABITAT_OF.values()) if name != UNKNOWN]


def max_by_kind(cosines: np.ndarray, kinds: ArrayLike) -> np.ndarray:
    """Reduce (samples, examples) cosines to (samples, kinds), given each example's kind.

    A kind without examples gets zero.
    """
    largest = pd.DataFrame(cosines.T).groupby(np.asarray(kinds)).max()
    return largest.reindex(list(KINDS), fill_value=0).to_numpy().T
