"""The lists of typical taxa, the samples that are drawn from them, and the names of clades."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from taxalm.reference.build.batches import Batches
from taxalm.reference.build.centres import fit_neighbours
from taxalm.reference.build.simulation import community_types, simulate
from taxalm.reference.build.training import train_network
from taxalm.reference.clades import OTHER_NAMES, unify_clades
from taxalm.reference.community_types import CommunityTypes
from taxalm.reference.kinds import KINDS
from taxalm.reference.taxa import Communities, common_path
from tests.support import profiles_of


def test_every_listed_kind_and_taxon_is_known():
    listed = community_types()
    assert set(listed["Kind"]) <= set(KINDS)
    assert (listed.groupby("type")["Kind"].nunique() == 1).all()
    assert [name for name in {*listed["taxon"], *OTHER_NAMES} if not common_path(name)] == []


def test_every_other_name_of_a_clade_is_one_that_a_table_can_give():
    def is_kept(name):
        return any(common_path(f"{rank}__{name}")[-1:] == (f"{rank}__{name}",) for rank in "pcofg")

    names = " ".join(OTHER_NAMES.values()).split()
    assert len(names) == len(set(names))
    assert [name for name in names if not is_kept(name)] == []


@pytest.mark.parametrize(
    "lineages",
    [
        ["f__ACK-M1", "f__Sporichthyaceae; g__hgcI_clade", "f__Nanopelagicaceae"],
        ["f__[Chthoniobacteraceae]; g__DA101", "g__Candidatus_Udaeobacter"],
        ["c__Acidobacteria-6", "c__Subgroup_6", "c__Vicinamibacteria"],
    ],
)
def test_a_clade_is_one_taxon_under_each_databases_name(lineages):
    samples = Communities.of(profiles_of([{f"k__Bacteria; {name}": 1} for name in lineages]))
    assert len(set(samples.shares.indices)) == len(lineages)
    assert len(set(unify_clades(samples).shares.indices)) == 1


def test_a_match_is_the_cosine_of_fourth_roots_with_the_kinds_nearest_type():
    taxa = ["p__Bacillota", "g__Blautia", "g__Dorea"]
    directions = np.array([[0, 1, 0], [0, 0, 1], [0, 0, 1]])
    types = CommunityTypes(taxa, directions, ["adult gut", "adult gut", "soil"])
    (matches,) = types.matches(sparse.csr_array([[1, 16 / 17, 1 / 17]]))
    # The phylum does not count, and the genera's fourth roots are as two to one.
    expected = dict.fromkeys(KINDS, 0) | {"adult gut": 2 / 5**0.5, "soil": 1 / 5**0.5}
    assert matches == pytest.approx(list(expected.values()))


def test_simulated_samples_vary_and_hold_only_their_kinds_taxa():
    samples, kinds = simulate(["vagina", "soil"], np.random.default_rng(0))
    assert samples.shares.sum(axis=1) == pytest.approx(1, abs=1e-5)
    gardnerella = samples.table(["g__Gardnerella"])[:, 0]
    assert gardnerella[kinds == "soil"].max() == 0
    assert gardnerella[kinds == "vagina"].min() == 0
    assert gardnerella[kinds == "vagina"].max() > 0.5


@pytest.mark.slow
def test_a_held_out_kind_is_neither_simulated_nor_matched(studies, recipe):
    without = studies.take(studies.metadata["Kind"] != "soil")
    drawn = Batches(without, recipe).draw().kinds.sum(axis=0)
    assert set(np.array(list(KINDS))[drawn > 0]) == {"adult gut", "mouth"}
    neighbours = fit_neighbours(train_network(without, replace(recipe, steps=1)), without, seed=0)
    assert set(neighbours.types.kinds) == {"adult gut", "mouth"}


@pytest.mark.slow
def test_simulation_teaches_a_community_that_no_study_has(studies, recipe):
    desert = {"Rubrobacter": 50, "Blastococcus": 20, "Microvirga": 15, "Geodermatophilus": 15}
    gums = {"Tannerella": 30, "Filifactor": 30, "Treponema": 25, "Fretibacterium": 15}
    samples = Communities.of(profiles_of([desert, gums]))

    def probabilities(simulated):
        network = train_network(studies, replace(recipe, steps=400, simulated=simulated))
        kinds = network(network.shares(samples)).kinds
        return kinds[[0, 1], [list(KINDS).index("soil"), list(KINDS).index("mouth")]]

    assert probabilities(simulated=0.6).min() > 0.6
    assert probabilities(simulated=0).min() < 0.4
