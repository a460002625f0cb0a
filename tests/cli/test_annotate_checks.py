"""`annotate` checks a cohort against itself: habitats, duplicates, depth, swaps and blanks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import fisher_exact

from taxalm import TaxalmError, annotate, read
from taxalm.formats.read import read_table
from taxalm.reference.blanks import prevalence_p_values
from taxalm.reference.habitats import Placement, find_infants
from taxalm.reference.kinds import KINDS
from taxalm.reference.outliers import find_mixtures, find_novel
from tests.reference.communities import INFANT, MOUSE, MOUTH, STOOL, VAGINA

REAGENTS = {"Ralstonia": 600, "Bradyrhizobium": 300, "Burkholderia": 100}


def cohort(name, community, size, reads=20_000, seed=0):
    """Counts of samples that vary around a community."""
    rng = np.random.default_rng(seed)
    shares = np.array(list(community.values())) * rng.lognormal(0, 0.7, (size, len(community)))
    counts = rng.multinomial(reads, shares / shares.sum(axis=1, keepdims=True))
    return pd.DataFrame(counts, [f"{name}{at}" for at in range(size)], list(community))


def stack(*parts):
    return pd.concat(parts).fillna(0).astype(int)


def flagged(found):
    return found["note"][found["outlier"]].to_dict()


def save(counts, **columns):
    counts.T.rename_axis("taxonomy").to_csv("table.tsv", sep="\t")
    pd.DataFrame(columns, counts.index.rename("sample")).to_csv("samples.tsv", sep="\t")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_swab_and_a_duplicate_among_stools_are_flagged_with_their_reasons(taxalm):
    stools = cohort("stool", STOOL, 30)
    save(stack(stools, cohort("swab", VAGINA, 1), stools.loc[["stool7"]].set_axis(["copy"])))
    printed = taxalm("annotate table.tsv -o out.tsv")
    found = pd.read_csv("out.tsv", sep="\t", index_col="Sample")
    assert flagged(found) == {
        "stool7": "duplicate of copy",
        "swab0": "seems human vagina, not human gut",
        "copy": "duplicate of stool7",
    }
    assert found["outlier_taxa"]["swab0"].startswith("Lactobacillus 9")
    assert "Outliers: 3 of 32" in printed
    assert "swab0: seems human vagina, not human gut (Lactobacillus" in printed


def test_a_resequenced_sample_is_a_near_duplicate_unless_it_is_from_the_same_subject():
    stools = cohort("stool", STOOL, 30)
    again = np.random.default_rng(1).multinomial(10_000, stools.loc["stool3"] / 20_000)
    stools.loc["again"] = again
    assert flagged(annotate(stools)) == {
        "stool3": "near duplicate of again",
        "again": "near duplicate of stool3",
    }
    assert flagged(annotate(stools, [*range(30), 3])) == {}


@pytest.mark.slow
def test_two_sites_are_both_usual_until_a_column_says_which_is_which():
    counts = stack(cohort("stool", STOOL, 12), cohort("saliva", MOUTH, 12))
    assert flagged(annotate(counts)) == {}
    for gut, mouth in (("faeces", "spit"), ("human gut", "Human_Mouth")):
        sheet = pd.DataFrame({"type": [mouth] + [gut] * 11 + [mouth] * 12}, counts.index)
        found = annotate(counts, metadata=sheet, expect="type")
        assert flagged(found) == {"stool0": "seems human gut, not human mouth"}
    # A stated habitat holds even against all of its samples.
    sheet = pd.DataFrame({"type": "human mouth"}, counts.index)
    assert annotate(counts, metadata=sheet, expect="type")["outlier"].sum() == 12


@pytest.mark.slow
def test_shallow_samples_are_flagged_and_one_read_has_no_habitat():
    stools = cohort("stool", STOOL, 12)
    one_read = pd.DataFrame({"Bacteroides": 1}, ["one"])
    found = annotate(stack(stools, cohort("low", STOOL, 1, reads=600, seed=1), one_read))
    assert flagged(found) == {"low0": "too few reads (600)", "one": "too few reads (1)"}
    assert found["habitat"][["low0", "one"]].tolist() == ["human gut", "unknown"]
    assert found["reads"].tolist() == [20_000] * 12 + [600, 1]
    assert annotate(one_read)["habitat"].tolist() == ["unknown"]
    mostly_host = one_read.assign(**{"k__Bacteria; o__Chloroplast": 9000})
    assert flagged(annotate(mostly_host)) == {"one": "too few reads (1)"}
    shallow = cohort("few", STOOL, 1, reads=60)
    assert annotate(shallow, assume_gut=True).filter(like="signature_").isna().all(axis=None)
    assert flagged(annotate(cohort("rarefied", STOOL, 12, reads=600))) == {}


def test_infants_and_mice_get_no_signatures_even_beside_adults():
    parts = cohort("adult", STOOL, 20), cohort("baby", INFANT, 4), cohort("mouse", MOUSE, 2)
    found = annotate(stack(*parts))
    assert found["signature_cd"].notna().tolist() == [True] * 20 + [False] * 6
    assert found["note"]["baby0"] == "resembles an infant's gut, so no signatures"
    assert found["broad_habitat"].eq("gut").all()
    assert list(flagged(found)) == ["mouse0", "mouse1"]


def test_a_doubtful_gut_is_an_infants_only_among_clear_infants():
    def kinds(*infant):
        table = pd.DataFrame({"infant gut": infant, "adult gut": 1 - np.array(infant)})
        return table.reindex(columns=list(KINDS), fill_value=0).to_numpy()

    adults, family = kinds(0.1, 0.1, 0.5), kinds(0.1, 0.9, 0.5)
    assert find_infants(adults, adults).tolist() == [False, False, False]
    assert find_infants(family, family).tolist() == [False, True, True]
    assert find_infants(family).tolist() == [False, True, False]


def test_the_order_of_the_samples_changes_no_habitat():
    counts = stack(cohort("stool", STOOL, 15), cohort("saliva", MOUTH, 15))
    backwards = annotate(counts[::-1])[::-1]
    pd.testing.assert_frame_equal(annotate(counts), backwards, atol=2e-3)


@pytest.fixture
def with_blanks():
    """Ralstonia is in every sample, and the other reagents' genera only in the last of them."""
    counts = stack(
        cohort("stool", STOOL | {"Ralstonia": 30}, 20),
        cohort("faint", STOOL | {name: 50 * count for name, count in REAGENTS.items()}, 1),
        cohort("blank", REAGENTS, 4, reads=500),
    )
    return counts, ["sample"] * 21 + ["blank"] * 4


@pytest.mark.slow
def test_blanks_give_the_contaminants_and_each_samples_share_of_them(with_blanks, taxalm):
    counts, types = with_blanks
    save(counts, type=types, batch=["<i>a", "b"] * 12 + ["b"])
    options = "--blanks type=blank --contaminants taxa.tsv --report out.html --colour batch"
    printed = taxalm(f"annotate table.tsv -o out.tsv --metadata samples.tsv {options}")
    taxa = pd.read_csv("taxa.tsv", sep="\t", index_col="taxon")
    assert taxa["evidence"].to_dict() == {
        "g__Ralstonia": "abundance",
        "g__Bradyrhizobium": "prevalence",
        "g__Burkholderia": "prevalence",
    }
    found = pd.read_csv("out.tsv", sep="\t", index_col="Sample")
    shares = counts[list(REAGENTS)].sum(axis=1) / counts.sum(axis=1)
    assert found["contaminant_share"].tolist() == pytest.approx(shares.tolist(), abs=1e-4)
    assert list(flagged(found)) == ["faint0"]
    assert "resembles the blanks" in found["note"]["faint0"]
    assert set(found["note"][21:]) == {"negative control"}
    page = Path("out.html").read_text()
    assert "Ralstonia" in printed
    for text in ("Ralstonia", "Coloured by habitat", "Coloured by batch", "microbial reads"):
        assert text in page


def test_where_selects_samples_and_keeps_the_blanks(with_blanks):
    counts, types = with_blanks
    sheet = pd.DataFrame({"type": types, "age": [*range(21), *[None] * 4]}, counts.index)
    found = annotate(counts, metadata=sheet, blanks="type=blank", where="age<5")
    assert found.index.tolist() == [*counts.index[:5], *counts.index[21:]]
    assert len(found.attrs["contaminants"]) == 3
    with pytest.raises(TaxalmError, match="every sample meets"):
        annotate(counts, metadata=sheet, blanks="type=blank,sample")
    with pytest.raises(TaxalmError, match="no sample has 'water'"):
        annotate(counts, metadata=sheet, blanks="type=water")


def test_the_prevalence_test_is_fishers_with_half_of_the_observed_table():
    rng = np.random.default_rng(0)
    blanks, samples = rng.random((5, 20)) < 0.6, rng.random((30, 20)) < 0.3
    found = prevalence_p_values(sparse.csr_array(blanks), sparse.csr_array(samples))
    for p_value, a, b in zip(found, blanks.sum(axis=0), samples.sum(axis=0), strict=True):
        greater, less = (
            fisher_exact([[a, 5 - a], [b, 30 - b]], side).pvalue for side in ("greater", "less")
        )
        assert p_value == pytest.approx((greater + 1 - less) / 2)


@pytest.mark.slow
def test_contaminants_of_decontams_example_rise_as_the_dna_falls(shared):
    (path,) = shared.glob("mirror/benjjneb/decontam/*/inst/extdata/MUClite.rds")
    found = annotate(path, blanks="Sample_or_Control=Control Sample")
    sheet = read_table(path).profiles.metadata.set_index("Sample")
    samples = sheet["Sample_or_Control"] == "True Sample"
    concentrations = sheet["quant_reading"][samples].astype(float)
    assert found["contaminant_share"][samples].corr(concentrations, method="spearman") < -0.7


@pytest.mark.parametrize(
    ("name", "habitats"), [("nose", {"human airways", "unknown"}), ("plant", {"plant"})]
)
def test_habitats_of_ordinary_studies(shared, name, habitats):
    table = read(shared / "faults/habitats-of-ordinary-studies" / f"{name}.tsv")
    assert set(annotate(table)["habitat"]) <= habitats


def placement_of(**columns):
    return Placement(pd.DataFrame(columns), pd.DataFrame(), pd.DataFrame())


def test_with_few_peers_a_mixture_must_exceed_what_is_usual_for_its_habitat():
    placement = placement_of(
        likeliest=["human gut", "human gut", "soil", "soil"],
        admixture=[0.04, 0.08, 0.08, 0.2],
        admixture_limit=[0.02, 0.02, 0.15, 0.15],
    )
    assert find_mixtures(placement, np.ones(4, bool)).tolist() == [False, True, False, True]


def test_a_novel_sample_is_an_outlier_only_if_most_of_its_table_is_familiar():
    def outliers(*novel):
        return find_novel(placement_of(novel=novel), np.ones(len(novel), bool)).sum()

    assert outliers(True, False, False, False) == 1
    assert outliers(True, True, True, False) == 0
    assert outliers(True) == 1


@pytest.mark.slow
def test_the_reason_for_an_unknown_habitat_is_not_the_samples_flag(taxalm):
    jumble = dict.fromkeys(["Treponema", "Nitrospira", "Listeria", "Vibrio", "Akkermansia"], 1)
    odd = cohort("odd", jumble, 1)
    save(stack(cohort("stool", STOOL, 12), odd, odd.set_axis(["copy"])))
    printed = taxalm("annotate table.tsv -o out.tsv")
    assert "duplicate of odd0" in printed
    assert re.search("reason for an unknown habitat: (unsure|unlike every public study)", printed)
