"""The corpus collections of ``data=open``, with what each says of biomes and specimens."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from taxalm.datasets.corpus import as_corpus
from taxalm.datasets.open.catalogue import File, files_of
from taxalm.formats.read import read_table
from taxalm.profiles.table import (
    BIOME,
    COLLECTION,
    EXPERIMENT,
    PIPELINE,
    SAMPLE,
    SPECIMEN,
    STUDY,
    Profiles,
)

SITE_COLUMNS = {"hmp_16s": "bodysite", "moving_pictures": "common_sample_site"}
# Model-labelled: each site's nearest MGnify lineage below root:Host-associated:Human.
BODY_SITES = {
    "Stool": "Digestive system:Large intestine:Fecal",
    "feces": "Digestive system:Large intestine:Fecal",
    "Attached_Keratinized_gingiva": "Digestive system:Oral:Attached Keratinized gingiva",
    "Buccal_mucosa": "Digestive system:Oral:buccal mucosa",
    "Hard_palate": "Digestive system:Oral:hard palate",
    "Palatine_Tonsils": "Digestive system:Oral:Palatine tonsils",
    "Saliva": "Digestive system:Oral:Saliva",
    "Subgingival_plaque": "Digestive system:Oral:Subgingival plaque",
    "Supragingival_plaque": "Digestive system:Oral:Supragingival plaque",
    "Throat": "Digestive system:Oral:Throat",
    "Tongue_dorsum": "Digestive system:Oral:tongue dorsum",
    "Tongue": "Digestive system:Oral:tongue dorsum",
    "Anterior_nares": "Respiratory system:Nasopharyngeal:anterior nares",
    "Mid_vagina": "Reproductive system:Vagina:Midpoint vagina",
    "Posterior_fornix": "Reproductive system:Vagina:posterior fornix",
    "Vaginal_introitus": "Reproductive system:Vagina:Introitus",
    "L_Retroauricular_crease": "Skin:retroauricular crease",
    "R_Retroauricular_crease": "Skin:retroauricular crease",
    "L_Antecubital_fossa": "Skin",
    "R_Antecubital_fossa": "Skin",
    "L_palm": "Skin",
    "R_palm": "Skin",
}
# Their assemblies have other names under each pipeline version, so repeats cannot be paired.
RENAMED_STUDIES = ("ERP104075", "ERP104173")


def open_corpus(folder: Path, collections: tuple[str, ...], notes: list[str]) -> Iterator[Profiles]:
    files = files_of(collections, "corpus")
    taxonomies = {file.collection: folder / file.name for file in files if file.role == "taxonomy"}
    samples = model_labelled = unlabelled = 0
    for file in files:
        if file.role != "table":
            continue
        profiles = read_table(folder / file.name, taxonomies.get(file.collection)).profiles
        biomes = _biomes(file, profiles.metadata)
        samples += len(profiles)
        unlabelled += biomes.isna().sum()
        model_labelled += biomes.count() if file.biome_source == "model-labelled" else 0
        columns = {
            COLLECTION: file.collection,
            STUDY: file.study,
            SPECIMEN: _specimens(file, profiles.metadata),
            BIOME: biomes,
            EXPERIMENT: file.experiment,
            PIPELINE: file.pipeline,
        }
        yield as_corpus(profiles, ":".join(filter(None, [file.study, file.pipeline])), columns)
    notes.append(
        f"Of {samples:,} samples, {model_labelled:,} have a biome that is model-labelled from the "
        f"source's description, and {unlabelled:,} have none."
    )


def _biomes(file: File, metadata: pd.DataFrame) -> pd.Series:
    if file.collection not in SITE_COLUMNS:
        return pd.Series(file.biome, metadata.index, dtype="str")
    sites = metadata[SITE_COLUMNS[file.collection]].astype("str")
    return "root:Host-associated:Human:" + sites.map(BODY_SITES)


def _specimens(file: File, metadata: pd.DataFrame) -> pd.Series | str:
    if file.study in RENAMED_STUDIES:
        return file.study
    if file.collection == "mgnify":
        return metadata[SAMPLE]  # a run accession is the same in every table
    column = "host_subject_id" if file.collection == "hmp_16s" else SAMPLE
    return f"{file.study}:" + metadata[column].astype("str")
