"""The parts of the reference model and its benchmark, on simulated studies."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from taxalm.datasets.open.sites import BIOMES, habitats_of
from taxalm.errors import TaxalmError
from taxalm.reference.build import holdout, training, transfer
from taxalm.reference.build.augmentation import Augmentation
from taxalm.reference.build.building import build_reference
from taxalm.reference.build.habitat_scores import lab_scores, reliability
from taxalm.reference.build.labels import kinds_of
from taxalm.reference.build.studies import Studies
from taxalm.reference.build.summary import summarise
from taxalm.reference.build.training import train_network
from taxalm.reference.calibration import predictors, share_evidence
from taxalm.reference.habitats import decide, reconcile
from taxalm.reference.kinds import HABITAT_OF, KINDS
from taxalm.reference.packaged import ReferenceModel
from taxalm.reference.signature import fit_signature
from taxalm.reference.taxa import Communities, common_path
from tests.reference.communities import STOOL
from tests.support import profiles_of


@pytest.mark.parametrize(
    "spellings",
    [
        ["g__Bacteroides", "Phocaeicola vulgatus", "d__Bacteria;p__Bacteroidota;g__Phocaeicola_A"],
        ["Escherichia coli", "g__Escherichia-Shigella", "g__Escherichia/Shigella", "g__Shigella"],
        ["g__[Ruminococcus]; s__gnavus", "g__Blautia|s__Ruminococcus_gnavus", "g__Ruminococcus_B"],
        ["f__Ruminococcaceae; g__uncultured", "k__Bacteria; p__Bacillota; f__Oscillospiraceae"],
        ["g__Clostridium_sensu_stricto_1", "g__Clostridium"],
    ],
)
def test_one_taxon_has_one_path_in_every_database(spellings):
    (path,) = {common_path(text) for text in spellings}
    assert path[0] == "k__Bacteria"
    assert len(path) >= 5


def test_only_bacteria_and_archaea_count_and_each_read_once_a_rank():
    counts = {"g__Blautia": 1, "g__Dorea": 3, "f__Lachnospiraceae": 2, "g__Methanobrevibacter": 2}
    others = {"k__Bacteria; o__Chloroplast": 5, "g__Saccharomyces": 4, "Homo sapiens": 9}
    communities = Communities.of(profiles_of([counts | others, others]))
    table = communities.table(["g__Blautia", "f__Lachnospiraceae", "g__Methanobrevibacter"])
    assert table.tolist() == [[1 / 8, 6 / 8, 2 / 8], [0, 0, 0]]


def test_subjects_weigh_the_same_however_often_they_were_sampled(studies):
    rows = studies.metadata.copy()
    rows.loc[:4, "Subject"] = "repeated"
    cohorts = Studies(studies.communities, rows).cohorts("crc")
    weights = cohorts["Weight"][cohorts["People"] == "lab0"]
    # Sixteen cases are left, and their square root is the weight of each class.
    assert weights.tolist() == pytest.approx([4 / 16 / 5] * 5 + [4 / 16] * 15 + [4 / 20] * 20)


def test_augmentation_moves_a_taxon_along_its_own_lineage():
    family = {"f__Lachnospiraceae": 1}
    corpus = Communities.of(profiles_of([family, {"g__Blautia": 1}, {"g__Rothia": 1}]))
    augment = Augmentation(corpus, np.ones(3))
    varied = augment(corpus.shares[np.zeros(1000, int)], np.random.default_rng(0))
    assert varied.sum(axis=1) == pytest.approx(1)
    dominant = pd.Series([corpus.paths[at][-1] for at in varied.argmax(axis=1)])
    shares = dominant.value_counts(normalize=True)
    assert shares[["f__Lachnospiraceae", "g__Blautia", "o__Lachnospirales"]].min() > 0.1
    # Rothia can only be a stray, which dominates where the sample's own taxon has no genus.
    assert shares.get("g__Rothia", 0) < 0.03


@pytest.mark.slow
def test_the_network_learns_the_kinds_of_a_new_lab(studies, recipe):
    new = studies.metadata["People"] == "lab0"
    rows = studies.metadata[new]

    def accuracy(recipe):
        network = train_network(studies.take(~new), recipe)
        outputs = network(network.shares(studies.samples(rows)))
        return np.mean(np.array(list(KINDS))[outputs.kinds.argmax(axis=1)] == rows["Kind"])

    assert accuracy(recipe) > 0.9
    assert accuracy(replace(recipe, steps=0)) < 0.9


def test_kinds_follow_biomes_hosts_and_ages():
    stool, mammal = BIOMES["stool"], BIOMES["mammal stool"]
    samples = [
        (stool, "cmd3", "a", 40, "adult gut"),
        (stool, "cmd3", "a", None, "adult gut"),
        (stool, "cmd3", "a", 0.5, "infant gut"),
        (BIOMES["saliva"], "cmd3", "a", 0.5, "mouth"),
        (mammal, "mice", "a", None, "rodent gut"),
        (mammal, "animals", "Moeller_2014", None, "primate gut"),
        (mammal, "animals", "sled_dogs", None, "mammal gut"),
        (BIOMES["blank"], "animals", "a", None, "negative control"),
    ]
    rows = pd.DataFrame(samples, columns=["Biome", "Collection", "People", "Age", "Kind"])
    rows[["Study Accession", "Run Accession", "Condition"]] = "x"
    assert kinds_of(rows).tolist() == rows["Kind"].tolist()


def test_a_newborns_sample_is_known_by_its_id_where_the_study_states_no_ages():
    samples = [
        ("MOMS-PI", "EP003595_K100_BRCD", "infant gut"),
        ("MOMS-PI", "EP003595_K10_MRCD", "adult gut"),
        ("ecam", "10249.C018.14SS", "infant gut"),
        ("ecam", "10249.M018.01SS", "adult gut"),
        ("another", "EP003595_K100_BRCD", "adult gut"),
    ]
    rows = pd.DataFrame(samples, columns=["Study Accession", "Run Accession", "Kind"])
    rows = rows.assign(
        Biome=BIOMES["rectum"], Age=np.nan, Collection="x", People="x", Condition="x"
    )
    assert kinds_of(rows).tolist() == rows["Kind"].tolist()


def test_every_biome_of_the_corpus_has_a_kind_of_its_own_habitat():
    rows = pd.DataFrame({"Biome": list(BIOMES.values()), "Age": np.nan})
    rows[["Collection", "People", "Study Accession", "Run Accession", "Condition"]] = "x"
    habitats = kinds_of(rows).map(HABITAT_OF)
    assert habitats.tolist() == habitats_of(rows["Biome"]).fillna("unknown").tolist()


@pytest.mark.slow
def test_held_out_labs_are_named_and_a_held_out_kind_is_not(studies, recipe, monkeypatch):
    trained_on = []

    def recording(studies, recipe):
        trained_on.append(studies.metadata)
        return train_network(studies, recipe)

    monkeypatch.setattr(training, "train_network", recording)
    held_out = holdout.hold_out(studies, 2, [["soil"]], recipe)
    for fold in (0, 1):
        scored = held_out.rows[held_out.rows["Fold"] == fold]
        assert not set(scored["Lab"]) & set(trained_on[fold]["Lab"])
    assert "soil" not in set(trained_on[2]["Kind"])

    decided = holdout.cross_predict(held_out)
    scores = lab_scores(decided, held_out.mixtures).groupby(["task", "label"])["score"].mean()
    assert scores["habitat_right"].min() > 0.9
    assert scores["unseen_kind_unknown"]["soil"] > 0.9
    assert scores["given_signatures"]["adult gut"] > 0.9


def test_calibration_tames_a_network_that_is_right_eight_times_in_ten():
    rows = pd.DataFrame({"Kind": ["soil"] * 40 + ["food"] * 40, "Lab": "a", "Kind Run": -1})
    rows = rows.assign(Habitat=rows["Kind"], similarity=0.9)
    said = ["soil"] * 32 + ["food"] * 40 + ["soil"] * 8
    kinds = np.where(np.array(said)[:, None] == np.array(list(KINDS)), 0.99, 0.0004)
    inputs = predictors(kinds, kinds, np.zeros_like(kinds), np.zeros_like(kinds), np.ones(80))
    held_out = holdout.HeldOut(rows, {"alone": inputs}, pd.Series())
    calibrations, _ = holdout.calibrate(held_out, pd.Series(True, rows.index))
    # The penalty on the intercepts leaves a little probability with the kinds that never occur.
    assert calibrations["alone"](inputs).max(axis=1) == pytest.approx(0.8, abs=0.1)


def test_precision_is_of_the_predictions_and_not_of_the_habitats():
    rows = pd.DataFrame({"Habitat": ["soil"] * 4 + ["plant"] * 8, "Lab": "a", "Kind Run": -1})
    named = ["soil"] * 8 + ["plant"] * 4  # Every soil is found, and half of the plants are "soil".
    rows = rows.assign(habitat=named, likeliest=named, confidence=0.95, placed=True, novel=False)
    found = reliability({"in_table": rows})
    assert found["precision"] == {"plant": 1, "soil": 0.667}
    assert found["calibration"] == {"0.9 to 1": {"samples": 1, "confidence": 0.95, "right": 0.75}}


def test_a_habitat_is_named_only_if_it_is_likely_and_the_sample_is_familiar():
    rows = [{"nose": 0.4, "lung": 0.3}, {"adult gut": 0.5, "primate gut": 0.4}, *[{"soil": 1}] * 2]
    kinds = pd.DataFrame(rows, columns=list(KINDS)).fillna(0).to_numpy()
    placed, similarity = np.array([True, True, True, False]), np.array([0.9, 0.9, 0.4, 0.9])
    found = decide(kinds, placed, similarity, min_similarity=0.5)
    assert found["habitat"].tolist() == ["human airways", "unknown", "unknown", "unknown"]
    assert found["broad_habitat"].tolist() == ["other host site", "gut", "unknown", "unknown"]
    assert found["novel"].tolist() == [False, False, True, False]


def test_a_table_settles_a_doubtful_sample_but_cannot_outvote_a_clear_one():
    def guts(*human):
        table = pd.DataFrame({"adult gut": human, "rodent gut": 1 - np.array(human)})
        return table.reindex(columns=list(KINDS), fill_value=0).to_numpy()

    np.testing.assert_array_equal(reconcile(guts(0.9, 0.7), alone=guts(0.4, 0.1)), guts(0.9, 0.1))


def test_only_similar_samples_share_their_evidence():
    communities = Communities.of(profiles_of([STOOL, STOOL, {"g__Nitrospira": 1}]))
    close, wide = share_evidence(communities, np.array([[1.0, 0], [0.5, 0.5], [0, 1]]))
    for means in (close, wide):
        np.testing.assert_allclose(means, [[0.75, 0.25], [0.75, 0.25], [0, 1]], atol=1e-4)


@pytest.mark.slow
def test_no_person_of_a_scored_fold_is_fitted_on(studies, monkeypatch):
    fitted_on, fit = [], transfer.METHODS["signature"]

    def recording(training, *rest):
        fitted_on.append(set(training.metadata["People"]))
        return fit(training, *rest)

    monkeypatch.setitem(transfer.METHODS, "signature", recording)
    scores = transfer.score_method("signature", studies, 2, seed=0)
    assert [len(people) for people in fitted_on] == [3, 3]
    assert not set.intersection(*fitted_on)
    assert len(scores) == 6
    assert scores["score"].min() > 0.9
    # In every second lab the cases now have less Parvimonas, so the folds disagree.
    rows = studies.metadata.copy()
    flipped = rows["People"].isin(fitted_on[0])
    rows.loc[flipped, "Condition"] = rows["Condition"].map({"crc": "control", "control": "crc"})
    scores = transfer.score_method("signature", Studies(studies.communities, rows), 2, seed=0)
    assert scores["score"].max() < 0.1


def test_differences_are_paired_over_studies():
    scores = pd.DataFrame(
        {"people": list("abc") * 2, "method": ["signature"] * 3 + ["one_study_forest"] * 3}
    ).assign(task="condition", label="crc", score=[0.6, 0.7, 0.95, 0.5, 0.6, 0.85])
    crc = summarise(scores, 0)["condition"]["labels"]["crc"]
    assert crc["signature - one_study_forest"] == {"mean": 0.1, "low": 0.1, "high": 0.1}
    assert crc["signature"]["low"] < crc["signature"]["mean"] == 0.75 < crc["signature"]["high"]
    assert (crc["signature"]["min"], crc["signature"]["max"], crc["studies"]) == (0.6, 0.95, 3)


def built(folder, studies, recipe, auroc):
    scores = {"studies": 6, "signature": {"mean": auroc, "min": 0.5, "max": 1.0}}
    benchmark = {"condition": {"labels": {"crc": scores}}, "precision": {}}
    build_reference(folder, studies, benchmark, {}, replace(recipe, steps=1))
    return ReferenceModel(folder)


@pytest.mark.slow
def test_a_signature_that_does_not_transfer_is_not_kept(studies, recipe, tmp_path):
    with pytest.raises(TaxalmError, match="no signature of 'crc'"):
        built(tmp_path / "weak", studies, recipe, 0.61).signature("crc")


@pytest.mark.slow
def test_leaving_a_study_out_is_as_if_it_had_never_been_there(studies, recipe, tmp_path):
    reference = built(tmp_path / "model", studies, recipe, 0.9)
    first = studies.metadata["People"] == "lab0"
    others, samples = studies.take(~first), studies.samples(studies.metadata[first])
    never = fit_signature(others.packed_cohorts("crc"))
    without, whole = reference.signature("crc", ["lab0"]), reference.signature("crc")
    assert without.studies == whole.studies[1:]
    assert without.score_communities(samples) == pytest.approx(
        never.score_communities(samples), nan_ok=True
    )
    assert not np.allclose(whole.parts(samples), without.parts(samples))
    with pytest.raises(TaxalmError, match=r"'lab9' is not a study.*lab0, lab1"):
        reference.signature("crc", ["lab9"])


def test_a_habitats_admixture_limit_weighs_its_labs_equally():
    shares = [*np.arange(1, 11) / 100, *[0.001] * 90]
    rows = pd.DataFrame({"admixture": shares, "Lab": ["small"] * 10 + ["large"] * 90})
    held_out = holdout.HeldOut(rows.assign(Habitat="soil", **{"Kind Run": -1}), {}, pd.Series())
    # The small lab has half of the weight, so its highest sample alone has 5%.
    assert holdout.admixture_limits(held_out)["soil"] == pytest.approx(0.095, abs=0.0051)
