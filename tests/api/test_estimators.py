import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import taxalm

pytestmark = pytest.mark.usefixtures("few_trees")


def test_estimators_work_in_pipelines_and_cross_validation(cohort, tiny_model):
    counts, labels, planted = cohort
    probe = make_pipeline(taxalm.TaxaEmbedder(tiny_model), StandardScaler(), LogisticRegression())
    assert cross_val_score(probe, counts, labels, cv=3).mean() > 0.6
    blend = make_pipeline(taxalm.TaxaClassifier(tiny_model))
    assert cross_val_score(blend, counts, labels, cv=3, scoring="roc_auc").mean() > 0.9
    level = np.log1p(counts.filter(like=planted[0]).sum(axis=1))
    assert cross_val_score(taxalm.TaxaRegressor(tiny_model), counts, level, cv=3).mean() > 0.7


def test_numeric_classes_keep_their_type_and_their_columns(cohort, tiny_model):
    counts, labels, _ = cohort
    codes = np.where(labels == "case", 10, 2)
    classifier = taxalm.TaxaClassifier(tiny_model).fit(counts, codes, groups=np.arange(120) // 2)
    assert classifier.classes_.tolist() == [2, 10]
    assert (classifier.predict(counts) == codes).mean() > 0.9
    assert classifier.predict_proba(counts)[codes == 10, 1].mean() > 0.7


def test_a_saved_estimator_gives_the_same_probabilities(cohort, tiny_model, tmp_path):
    counts, labels, _ = cohort
    table = counts.assign(batch=np.arange(120) % 3)
    classifier = taxalm.TaxaClassifier(tiny_model, covariate="batch").fit(table, labels)
    classifier.save(tmp_path / "model")
    loaded = taxalm.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(table), classifier.predict_proba(table))
    assert {path.suffix for path in (tmp_path / "model").rglob("*.*")} == {".json", ".safetensors"}

    (tmp_path / "model/backbone/encoding.json").unlink()
    with pytest.raises(taxalm.TaxalmError, match=r"encoding\.json does not exist"):
        taxalm.load(tmp_path / "model")


def test_a_sample_with_nothing_known_is_never_guessed(cohort, tiny_model):
    counts, labels, _ = cohort
    classifier = taxalm.TaxaClassifier(tiny_model, method="probe").fit(counts, labels)
    odd = pd.DataFrame({"g__Nonesuchia": [1.0]}, index=["odd"])
    with pytest.raises(taxalm.TaxalmError, match="no prediction for 'odd'"):
        classifier.predict(odd)
    assert classifier.predict_table(odd).loc["odd", "flag"] == "no known taxa"


def test_misaligned_labels_and_nameless_columns_are_refused(cohort, tiny_model):
    counts, labels, _ = cohort
    classifier = taxalm.TaxaClassifier(tiny_model)
    with pytest.raises(taxalm.TaxalmError, match="different samples row by row"):
        classifier.fit(counts, labels[::-1])
    with pytest.raises(taxalm.TaxalmError, match="named by lineage"):
        classifier.fit(counts.to_numpy(), labels)
