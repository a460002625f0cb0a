"""Simulated training samples of the hosts and places that the public studies lack.

The corpus has no pig and no fruit fly, and few labs for skin, nose or indoor surfaces. A network
that sees only those labs learns their peculiarities. Samples that are drawn from lists of typical
taxa teach it what such communities have in common. They are never scored, and never a neighbour.
"""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy import sparse

from taxalm.profiles.table import entry_rows
from taxalm.reference.kinds import KIND
from taxalm.reference.taxa import Communities, common_path

_TYPES_FILE = Path(__file__).with_name("community_types.yaml")
_TIER_SHARES = {"dominant": 0.15, "common": 0.025, "minor": 0.003}
_SAMPLES_PER_TYPE = 400
_SPREAD = 1.3  # the standard deviation of a taxon's log abundance between samples
_MOST_ABSENT = 0.7  # the largest share of its type's taxa that a sample lacks


def community_types() -> pd.DataFrame:
    """Give a row for each taxon of each community type, with its kind and its typical share."""
    rows = [
        (kind, name, taxon, _TIER_SHARES[tier])
        for kind, types in yaml.safe_load(_TYPES_FILE.read_bytes()).items()
        for name, tiers in types.items()
        for tier, taxa in tiers.items()
        for taxon in taxa.split()
    ]
    return pd.DataFrame(rows, columns=[KIND, "type", "taxon", "share"])


def typical_samples(kinds: Collection[str]) -> tuple[Communities, pd.Series]:
    """Give one sample for each community type of these kinds, and the kind of each."""
    listed = community_types()
    listed = listed[listed[KIND].isin(kinds)]
    type_of, _ = pd.factorize(listed["type"])
    shares = sparse.csr_array((listed["share"], (type_of, np.arange(len(listed)))))
    samples = Communities.from_paths(shares, [common_path(taxon) for taxon in listed["taxon"]])
    return samples, listed.drop_duplicates("type")[KIND].reset_index(drop=True)


def simulate(kinds: Collection[str], rng: np.random.Generator) -> tuple[Communities, pd.Series]:
    """Draw varied samples of each community type of these kinds, and give the kind of each."""
    typical, kind_of_type = typical_samples(kinds)
    drawn = np.repeat(np.arange(len(typical)), _SAMPLES_PER_TYPE)
    shares = typical.shares[drawn]
    absent = rng.uniform(0, _MOST_ABSENT, len(drawn))[entry_rows(shares)]
    shares.data *= rng.lognormal(0, _SPREAD, shares.nnz) * (rng.random(shares.nnz) > absent)
    shares.eliminate_zeros()

    # A sample of a type with few taxa may have lost them all.
    kept = np.flatnonzero(np.diff(shares.indptr))
    samples = Communities.from_paths(shares[kept], typical.paths)
    return samples, kind_of_type[drawn[kept]].reset_index(drop=True)
