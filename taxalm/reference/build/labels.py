"""Each public sample's kind, and the lab that it is held out with. Both are model-labelled."""

import pandas as pd

from taxalm.datasets.open.sites import first_match, habitats_of
from taxalm.profiles.table import AGE, BIOME, COLLECTION, CONDITION, PEOPLE, RUN, STUDY
from taxalm.reference.kinds import ADULT_GUT, INFANT_GUT

INFANT_YEARS = 3  # A gut community is much like an adult's by this age.

# The first pattern that a biome holds names its kind. A habitat without a host is one kind.
_HOST_KINDS = {
    "Human:Digestive system:Oral": "mouth",
    "Human:Digestive system": ADULT_GUT,
    "Human:Skin": "skin",
    "Human:Reproductive system:Vagina": "vagina",
    "Human:Respiratory system:Naso": "nose",
    "Human:Respiratory system": "lung",
    "Mammals:Digestive system": "mammal gut",
    "Birds:Digestive system": "bird gut",
    "(?:Fish|Animal):Digestive system": "fish or reptile gut",
    "Insecta": "insect",
    "Cnidaria|Mollusca|Porifera": "marine invertebrate",
    "Host-associated:(?:Animal|Mammals|Birds|Fish)": "animal surface",
    "Plants:(?:Rhizo|Root)": "root",
    "Plants": "leaf",
    "Algae": "alga",
}
# These name the kinds that are none of the habitats.
_OTHER_KINDS = {
    "root:Control": "negative control",
    "Environmental:Air": "air",
    "Environmental:Aquatic": "brine or biofilm",
}
_RODENT_COLLECTIONS = ["mice", "schubert_antibiotics"]
_PRIMATES = ["Moeller_2014", "Nishida_2021", "Qiita_14577", "EMP_1453", "EMP_1696"]
# These studies of mothers and their babies state no ages, but their ids tell the two apart.
_INFANT_IDS = {
    "ecam": r"\.C\d",  # as in 10249.C018.14SS, where a mother's id has an M
    "MOMS-PI": r"_B\w{3}$",  # as in EP003595_K100_BRCD, where a mother's id ends in MRCD
}

# Studies of one group that share a pipeline. A model could recognise the pipeline instead of the
# habitat, so they are held out together.
_LABS = {
    "Schloss lab": ["schubert_antibiotics", "Tomkovich_2020", "Zackular_2015", "mothur_SOP"],
    "UCSD sleep apnoea": ["Qiita_10422", "Qiita_11548"],
    "Genome Institute of Singapore": ["Chng_2020", "MetaSUB_Singapore", "PRJEB73308", "ASMP"],
    "Ochman lab": ["Moeller_2014", "Nishida_2021", "Smits_2017", "Vangay_2018"],
    "Noyes lab": ["Hess_rumen", "Shi_rumen", "Stewart_rumen", "Wallace_rumen"],
    "PathoScope": ["animalcules_TB", "CastroNallar_2015", "Odom_2024"],
    "cuperdec": ["cuperdec", "ObregonTito2015", "Oh2016"],
}
_LAB_OF = {people: lab for lab, members in _LABS.items() for people in members}


def kinds_of(rows: pd.DataFrame) -> pd.Series:
    """Give each row of the corpus's metadata its kind, which is missing without a biome."""
    biomes = rows[BIOME].astype("str")
    kinds = first_match(biomes, _HOST_KINDS).fillna(habitats_of(biomes))
    kinds = kinds.fillna(first_match(biomes, _OTHER_KINDS))

    mammal = kinds == "mammal gut"
    kinds[mammal & rows[COLLECTION].isin(_RODENT_COLLECTIONS)] = "rodent gut"
    kinds[mammal & rows[PEOPLE].isin(_PRIMATES)] = "primate gut"

    infant = (rows[AGE] < INFANT_YEARS) | (rows[CONDITION] == "premature_born")
    for study, pattern in _INFANT_IDS.items():
        infant |= (rows[STUDY] == study) & rows[RUN].astype("str").str.contains(pattern)
    kinds[(kinds == ADULT_GUT) & infant] = INFANT_GUT
    return kinds


def labs_of(rows: pd.DataFrame) -> pd.Series:
    """Give one name to all the rows whose studies share subjects, or a group and its pipeline."""
    labs = rows[PEOPLE].map(_LAB_OF).fillna(rows[PEOPLE]).astype("str")
    return labs.mask(rows[COLLECTION] == "phyllosphere", "phyllosphere")
