"""The sources' words for where a sample was taken, as MGnify's biome lineages and as habitats.

Both mappings are model-labelled.
"""

import pandas as pd

_HUMAN = "root:Host-associated:Human:"
_MOUTH = f"{_HUMAN}Digestive system:Oral"
_VAGINA = f"{_HUMAN}Reproductive system:Vagina"
_NOSE = f"{_HUMAN}Respiratory system:Nasopharyngeal"
_LUNG = f"{_HUMAN}Respiratory system:Pulmonary system"
_ANIMAL = "root:Host-associated:Animal"
_MAMMALS = "root:Host-associated:Mammals"
_FISH = "root:Host-associated:Fish"
_AQUATIC = "root:Environmental:Aquatic"
STOOL = f"{_HUMAN}Digestive system:Large intestine:Fecal"
GUT_TISSUE = f"{_HUMAN}Digestive system:Intestine"
FOOD = "root:Engineered:Food production"
BUILT = "root:Engineered:Built environment"
BLANK = "root:Control"

_WORDS = {
    STOOL: ["stool", "feces", "human gut metagenome"],
    GUT_TISSUE: ["biopsy", "tissue"],
    f"{_HUMAN}Digestive system:Hindgut:Rectum": ["rectum", "swab"],
    _MOUTH: ["mouth", "human oral metagenome"],
    f"{_MOUTH}:Attached Keratinized gingiva": ["attached keratinized gingiva"],
    f"{_MOUTH}:buccal mucosa": ["buccal mucosa"],
    f"{_MOUTH}:hard palate": ["hard palate"],
    f"{_MOUTH}:Palatine tonsils": ["palatine tonsils"],
    f"{_MOUTH}:Saliva": ["saliva"],
    f"{_MOUTH}:Subgingival plaque": ["subgingival plaque"],
    f"{_MOUTH}:Supragingival plaque": ["supragingival plaque"],
    f"{_MOUTH}:Throat": ["throat", "oral swab"],
    f"{_MOUTH}:tongue dorsum": ["tongue", "tongue dorsum"],
    _NOSE: ["nasopharynx", "human nasal/pharyngeal metagenome"],
    f"{_NOSE}:anterior nares": ["anterior nares", "nostril"],
    f"{_NOSE}:Nasal cavity": ["nasal cavity"],
    f"{_LUNG}:Lung": ["lung", "bronchoalveolar lavage (bal)"],
    f"{_LUNG}:Sputum": ["sputum"],
    _VAGINA: ["vagina", "vaginal swab", "mucosa of vagina", "cervix of uterus"],
    f"{_VAGINA}:Midpoint vagina": ["mid vagina"],
    f"{_VAGINA}:posterior fornix": ["posterior fornix"],
    f"{_VAGINA}:Introitus": ["vaginal introitus"],
    f"{_HUMAN}Skin:retroauricular crease": ["l retroauricular crease", "r retroauricular crease"],
    f"{_HUMAN}Skin": [
        *("l antecubital fossa", "r antecubital fossa", "l palm", "r palm", "hand", "skin"),
        *("skin swab", "hair follicle", "human skin metagenome"),
    ],
    f"{_MAMMALS}:Digestive system": ["mammal gut"],
    f"{_MAMMALS}:Digestive system:Large intestine:Fecal": ["mammal stool"],
    f"{_MAMMALS}:Digestive system:Stomach:Rumen": ["rumen"],
    _FISH: ["fish"],
    f"{_FISH}:Digestive system": ["fish gut"],
    f"{_FISH}:Skin": ["fish skin"],
    "root:Host-associated:Insecta": [
        *("larvae internal", "larvae cuticle", "adult internal", "adult cuticle"),  # of mosquitoes
    ],
    "root:Host-associated:Mollusca": ["mollusc"],
    "root:Host-associated:Porifera": ["sponge"],
    "root:Host-associated:Plants:Phylloplane": ["leaf"],
    BUILT: ["indoor surface"],
    BLANK: ["blank"],
    # The third level of the Earth Microbiome Project's ontology.
    _ANIMAL: ["animal corpus", "animal secretion", "animal surface"],
    f"{_ANIMAL}:Digestive system": ["animal proximal gut", "animal distal gut"],
    "root:Host-associated:Plants": ["plant corpus"],
    "root:Host-associated:Plants:Rhizosphere": ["plant rhizosphere"],
    "root:Host-associated:Algae": ["plant surface"],
    "root:Environmental:Air": ["aerosol (non-saline)"],
    "root:Environmental:Terrestrial:Soil": ["soil (non-saline)"],
    f"{_AQUATIC}:Freshwater": ["water (non-saline)"],
    f"{_AQUATIC}:Freshwater:Sediment": ["sediment (non-saline)"],
    f"{_AQUATIC}:Marine": ["water (saline)"],
    f"{_AQUATIC}:Marine:Sediment": ["sediment (saline)"],
    f"{_AQUATIC}:Non-marine Saline and Alkaline:Hypersaline": ["hypersaline (saline)"],
    _AQUATIC: ["surface (saline)", "surface (non-saline)"],  # microbial mats and biofilms
}
BIOMES = {word: biome for biome, words in _WORDS.items() for word in words}

# The first pattern that a biome holds names its habitat.
HABITATS = {
    "Human:Digestive system:Oral": "human mouth",
    "Human:Digestive system": "human gut",
    "Human:Skin": "human skin",
    "Human:Reproductive system:Vagina": "human vagina",
    "Human:Respiratory system": "human airways",
    "Host-associated:(?:Animal|Mammals|Birds|Fish|Insecta|Cnidaria|Mollusca|Porifera)": "animal",
    "Host-associated:(?:Plants|Algae)": "plant",
    "Soil": "soil",
    "Sediment": "sediment",
    "Aquatic:Marine": "seawater",
    "Aquatic:Freshwater": "freshwater",
    "Wastewater": "wastewater",
    "Food production": "food",
    "Built environment": "built environment",
}


def biomes_of(sites: pd.Series) -> pd.Series:
    """The biome of each site; missing for a word that names none, such as ``unknown``."""
    words = sites.astype("str").str.removeprefix("UBERON:").str.lower().str.replace("_", " ")
    return words.map(BIOMES).astype("str")


def habitats_of(biomes: pd.Series) -> pd.Series:
    """The habitat of each biome; missing where it is none of them, as air is."""
    return first_match(biomes, HABITATS)


def first_match(biomes: pd.Series, names: dict[str, str]) -> pd.Series:
    """Give each biome the name of the first pattern that it holds; missing if it holds none."""
    cases = [(biomes.str.contains(pattern), name) for pattern, name in names.items()]
    return pd.Series(None, biomes.index, dtype="str").case_when(cases)
