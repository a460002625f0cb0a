import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from taxalm.datasets.open.sites import BIOMES, habitats_of
from taxalm.profiles.table import Profiles
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.studies import Studies
from tests.reference.communities import MOUTH, SOIL, STOOL


@pytest.fixture(scope="session")
def recipe():
    return NetworkSettings(
        width=32,
        steps=120,
        learning_rate=1e-2,
        weight_decay=0.1,
        dropout=0.1,
        augment=True,
        simulated=0.3,
        seed=0,
    )


@pytest.fixture(scope="session")
def studies():
    """Six simulated labs, each with its own bias. Cases of `crc` have more Parvimonas."""
    rng = np.random.default_rng(0)
    sites = {"stool": STOOL | {"Parvimonas": 1}, "saliva": MOUTH, "soil (non-saline)": SOIL}
    means = pd.DataFrame(sites).fillna(0).T
    rows, counts = [], []
    for lab in range(6):
        bias = rng.lognormal(0, 0.5, means.shape[1])
        for number, site in enumerate(["stool"] * 50 + ["saliva", "soil (non-saline)"] * 8):
            case = number < 20
            shares = means.loc[site] * bias * rng.lognormal(0, 0.7, len(bias))
            shares["Parvimonas"] *= 10 if case else 1
            counts.append(shares / shares.sum())
            condition = ("crc" if case else "control") if number < 40 else None
            rows.append((f"{lab}:{number}", f"lab{lab}", BIOMES[site], condition, None))
    metadata = pd.DataFrame(rows, columns=["Sample", "People", "Biome", "Condition", "Age"])
    metadata = metadata.assign(
        Subject=metadata["Sample"],
        Habitat=habitats_of(metadata["Biome"]),
        Collection="cmd3",
        **{"Study Accession": metadata["People"], "Run Accession": metadata["Sample"]},
    )
    lineages = [f"g__{name}" for name in means]
    return Studies.of(Profiles(sparse.csr_array(np.array(counts)), lineages, metadata))
