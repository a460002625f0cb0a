"""`taxalm annotate` and `taxalm.annotate`, with the packaged model."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from taxalm import TaxalmError, annotate, read
from taxalm.profiles.names import ancestors
from taxalm.reference.packaged import packaged
from tests.conftest import ROOT
from tests.reference.communities import MOUTH, SOIL, STOOL


def table_of(**samples):
    counts = pd.DataFrame(samples).fillna(0).T
    return counts.div(counts.sum(axis=1).clip(lower=1), axis=0)


@pytest.fixture
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = table_of(stool=STOOL, mouth=MOUTH, soil=SOIL)
    table.loc["<b>mixed"] = 0.9 * table.loc["stool"] + 0.1 * table.loc["mouth"]
    table.T.rename_axis("taxonomy").to_csv("table.tsv", sep="\t")
    return table


@pytest.mark.slow
def test_the_command_tells_habitats_and_finds_mouth_in_a_stool(samples, taxalm):
    printed = taxalm("annotate table.tsv -o out.tsv --report out.html")
    found = pd.read_csv("out.tsv", sep="\t", index_col="Sample")
    assert found["habitat"].tolist() == ["human gut", "human mouth", "soil", "human gut"]
    assert found["outlier"].tolist() == [False, False, False, True]
    assert found["other_habitat"]["<b>mixed"] == "human mouth"
    assert found["other_habitat_share"]["stool"] < 0.02
    assert found["other_habitat_share"]["<b>mixed"] == pytest.approx(0.1, abs=0.05)
    assert found["signature_crc"].notna().tolist() == [True, False, False, True]
    assert found["similar_sources"].str.contains("github.com|ebi.ac.uk").all()
    page = Path("out.html").read_text()
    assert "caveat" not in found
    for text in (printed, page):
        assert text.count("not diagnoses") == 1
        assert str(packaged().transfer["crc"]) in text
    assert "<b>mixed" not in page
    assert "&lt;b&gt;mixed" in page


@pytest.mark.slow
def test_a_tenth_of_mouth_in_real_stools_is_estimated_as_about_a_tenth(shared):
    stools = read(shared / "cohorts/obesity/table.tsv.gz")[:60]
    folder = shared / "formats/qiime2_qza"
    swabs = read(folder / "table.qza", folder / "taxonomy.qza")
    tongue = swabs[annotate(swabs)["habitat"] == "human mouth"].mean()
    taxa = stools.columns.union(tongue.index)
    mixed = 0.9 * stools.reindex(columns=taxa, fill_value=0) + 0.1 * tongue.reindex(taxa).fillna(0)
    assert annotate(mixed)["other_habitat_share"].median() == pytest.approx(0.1, abs=0.05)


def test_a_sample_gets_the_same_answer_alone_and_under_other_names(samples):
    together = annotate(samples).loc[["stool"]]
    renamed = {"Bacteroides": "Phocaeicola vulgatus", "Blautia": "d__Bacteria;g__Blautia_A"}
    with_host = table_of(stool=STOOL | {"Homo sapiens": 90_000}).rename(columns=renamed)
    pd.testing.assert_frame_equal(annotate(with_host), together, atol=2e-3)


def test_signatures_rise_with_the_taxa_that_the_literature_reports():
    tumour = {"Fusobacterium": 60, "Parvimonas": 40, "Peptostreptococcus": 40, "Porphyromonas": 40}
    inflamed = {"Escherichia": 1500, "Veillonella": 300, "Faecalibacterium": 10, "Coprococcus": 0}
    found = annotate(table_of(control=STOOL, crc=STOOL | tumour, cd=STOOL | inflamed))
    assert found["signature_crc"].idxmax() == "crc"
    assert found["signature_cd"].idxmax() == "cd"


def test_what_cannot_be_known_is_withheld_with_its_reason(samples, taxalm):
    def by_rank(depth):
        ranked = {name: ancestors(f"g__{name}")[depth] for name in STOOL}
        return pd.Series(STOOL).groupby(ranked).sum().to_dict()

    table = table_of(
        families=by_rank(4),
        phyla=by_rank(1),
        fungi={"Saccharomyces": 701, "Fusarium": 250, "Bacteroides": 49},
        empty={},
        jumble={
            "Treponema": 201,
            "Nitrospira": 199,
            "Listeria": 203,
            "Vibrio": 197,
            "Akkermansia": 200,
        },
    )
    found = annotate(table)
    assert found["habitat"].tolist() == ["human gut", *["unknown"] * 4]
    assert found.filter(like="signature_").isna().all(axis=None)
    reasons = ["too few genera", "known family", "under half", "too few reads", "unsure"]
    assert all(reason in note for reason, note in zip(reasons, found["note"], strict=True))
    table.iloc[1:].T.rename_axis("taxonomy").to_csv("odd.tsv", sep="\t")
    assert "No signatures" in taxalm("annotate odd.tsv -o out.xlsx --report out.html")
    assert annotate(samples, assume_gut=True)["signature_crc"].notna()["mouth"]


@pytest.mark.slow
def test_swapped_samples_are_flagged_and_their_partners_are_not():
    rng = np.random.default_rng(0)
    people = pd.Series(STOOL).to_numpy() * rng.lognormal(0, 1, (13, len(STOOL)))
    subjects = [*np.repeat(range(12), 3), 12]
    counts = pd.DataFrame(people[subjects] * rng.lognormal(0, 0.2, (37, len(STOOL))), None, STOOL)
    subjects[0], subjects[3] = subjects[3], subjects[0]
    found = annotate(counts, pd.Series(subjects)[::-1])
    assert np.flatnonzero(found["subject_mismatch"].fillna(False)).tolist() == [0, 3]
    assert found["closest_subject"][[0, 3, 6]].tolist() == [0, 1, 2]
    assert found["subject_mismatch"].isna().tolist() == [False] * 36 + [True]
    assert annotate(counts, rng.permutation(subjects))["subject_mismatch"].isna().all()
    with pytest.raises(TaxalmError, match="2 values for 37 samples"):
        annotate(counts, [1, 2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o table.tsv", "would replace table.tsv"),
        ("-o out.tsv --report out.tsv", "ends in .html"),
        ("-o out.tsv --group subject", "no column 'subject'"),
        ("-o out.tsv --expect site", "no column 'site'"),
        ("-o out.tsv --blanks blank", "'blank' is not a condition"),
        ("-o out.tsv --contaminants taxa.tsv", "Add --blanks"),
        ("-o out.tsv --colour site", "Add --report"),
        ("-o out.tsv --leave-out Zeller", "'Zeller' is not a study"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(samples, taxalm, options, message):
    assert message in taxalm(f"annotate table.tsv {options}", fails=True)
    assert [path.name for path in Path().iterdir()] == ["table.tsv"]


@pytest.mark.slow
def test_annotating_needs_neither_torch_nor_scikit_learn(samples):
    code = "import sys, taxalm; taxalm.annotate(taxalm.read('table.tsv')); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONPATH": str(ROOT)})
    assert not {b"torch", b"sklearn"} & set(loaded.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cohort", "habitat"), [("nugent", "human vagina"), ("obesity", "human gut")]
)
def test_real_studies_outside_the_reference(shared, cohort, habitat):
    found = annotate(read(shared / "cohorts" / cohort / "table.tsv.gz"))
    assert (found["habitat"] == habitat).mean() > 0.85


@pytest.mark.slow
def test_a_study_of_the_reference_is_scored_without_its_own_labels(shared, caplog):
    folder = shared / "cohorts/crohn_rectum"  # the RISK study, from another pipeline
    table = read(folder / "table.tsv.gz")
    found = annotate(table, assume_gut=True)["signature_cd"]
    assert "seem to be from RISK" in caplog.text
    assert found.equals(annotate(table, leave_out="RISK", assume_gut=True)["signature_cd"])
    labels = pd.read_csv(folder / "metadata.tsv", sep="\t", index_col=0)["label"]
    found = found.dropna()
    assert len(found) > 150
    assert roc_auc_score(labels[found.index] == "CD", found) > 0.7
