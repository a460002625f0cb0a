"""scikit-learn estimators over a DataFrame with a row a sample and a column a lineage.

>>> table = taxalm.read("table.tsv")
>>> labels = taxalm.read_metadata("metadata.tsv").loc[table.index, "diagnosis"]
>>> cross_val_score(taxalm.TaxaClassifier(), table, labels, scoring="f1_macro")
>>> taxalm.TaxaClassifier().fit(table, labels).save("model")
"""

import logging
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from taxalm.errors import TaxalmError, examples
from taxalm.evaluation.labelled import Question, independent_groups
from taxalm.evaluation.task import Kind
from taxalm.files import atomic, check_replaceable
from taxalm.formats.frames import from_frame
from taxalm.formats.metadata import as_text
from taxalm.models.architecture import PACKAGED
from taxalm.models.backbone import Pooling
from taxalm.models.locate import open_model
from taxalm.models.vectors import sample_vectors
from taxalm.predictors.fitting import Learner
from taxalm.predictors.predictor import Method, Predictor
from taxalm.predictors.storage import FILES, load_predictor, save_predictor
from taxalm.profiles.table import SAMPLE, Profiles

log = logging.getLogger(__name__)


class TaxaEmbedder(TransformerMixin, BaseEstimator):
    """One vector a sample from a frozen model; NaN for a sample with no known taxon."""

    def __init__(
        self,
        model: str | Path = PACKAGED,
        pooling: Pooling = "mean",
        match_names: bool = True,
        names_dmp: str | Path | None = None,
    ) -> None:
        self.model = model
        self.pooling = pooling
        self.match_names = match_names
        self.names_dmp = names_dmp

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.model_ = open_model(self.model, self.match_names, self.names_dmp)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        return sample_vectors(self.model_, from_frame(X), self.pooling, "X")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        width = self.model_.network.architecture.hidden
        return np.array([f"dim_{number}" for number in range(width)], dtype=object)


class _TaxaPredictor(BaseEstimator):
    _kind: ClassVar[Kind]
    predictor_: Predictor

    def __init__(
        self,
        model: str | Path = PACKAGED,
        method: Method = "blend",
        pooling: Pooling = "mean",
        covariate: str | None = None,
        match_names: bool = True,
        random_state: int = 0,
        names_dmp: str | Path | None = None,
    ) -> None:
        """``covariate`` names a column of X that holds a category and not a taxon."""
        self.model = model
        self.method = method
        self.pooling = pooling
        self.covariate = covariate
        self.match_names = match_names
        self.names_dmp = names_dmp
        self.random_state = random_state

    def predict_table(self, X: pd.DataFrame, confidence: float | None = None) -> pd.DataFrame:
        """What ``taxalm predict`` writes, with coverage and flags, and blank where withheld."""
        check_is_fitted(self)
        return (
            self.predictor_.predict(*self._read(X), confidence).set_index(SAMPLE).set_axis(X.index)
        )

    def save(self, folder: str | Path) -> None:
        """For ``taxalm.load``, ``taxalm predict`` and ``taxalm explain``."""
        check_is_fitted(self)
        check_replaceable(Path(folder), FILES)
        with atomic(Path(folder)) as draft:
            save_predictor(draft, self.predictor_)

    def _fit(self, X: pd.DataFrame, labels: pd.Series, groups: ArrayLike | None) -> Self:
        profiles, covariate = self._read(X)
        if groups is not None:
            values = _aligned(groups, X, "groups").to_numpy()
            profiles = profiles.with_metadata(profiles.metadata.assign(groups=values))
        units = independent_groups(profiles, None if groups is None else "groups", "fit")
        question = Question(self._kind, labels.to_frame(str(labels.name)), units, covariate)
        model = open_model(self.model, self.match_names, self.names_dmp)
        learner = Learner(model, self.method, self.pooling, self.random_state)
        keep, notes = learner.trainable(profiles, question)
        for note in notes:
            log.warning("%s", note)
        profiles = profiles.take(keep)
        embeddings = learner.frozen_embeddings(profiles)
        self.predictor_ = learner.fit(profiles, question.take(keep), embeddings)
        return self

    def _read(self, X: pd.DataFrame) -> tuple[Profiles, pd.Series | None]:
        if self.covariate is None:
            return from_frame(X), None
        if self.covariate not in getattr(X, "columns", ()):
            raise TaxalmError(f"X has no column {self.covariate!r}. Add the covariate to it.")
        levels = as_text(X[self.covariate]).reset_index(drop=True)
        return from_frame(X.drop(columns=self.covariate)), levels

    def _outputs(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        if len(self.predictor_.heads) > 1:
            raise TaxalmError("This model has several targets. Call predict_table().")
        profiles, covariate = self._read(X)
        [outputs] = self.predictor_.outputs(profiles, covariate).values()
        if withheld := profiles.take(np.isnan(outputs[:, 0])).ids:
            raise TaxalmError(
                f"There is no prediction for {examples(withheld)}: the model knows none of the "
                "taxa, or not the covariate. predict_table() flags such samples and goes on."
            )
        return outputs


class TaxaClassifier(ClassifierMixin, _TaxaPredictor):
    """Calibrated probabilities. ``predict`` favours rare classes more than their argmax would."""

    _kind = "classification"

    def fit(self, X: pd.DataFrame, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """``groups`` keeps a subject's samples together while weights are chosen."""
        labels = _aligned(y, X, "y")
        self._fit(X, as_text(labels), groups)
        [head] = self.predictor_.heads.values()
        values = pd.Series(np.unique(labels.dropna()))
        self.classes_ = values[as_text(values).isin(head.classes or [])].to_numpy()
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self._outputs(X)[:, self._columns()]

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        probabilities = self._outputs(X)
        [head] = self.predictor_.heads.values()
        return self.classes_[np.argsort(self._columns())[head.blend.call(probabilities)]]

    def _columns(self) -> np.ndarray:
        """The predictor sorts classes as text, where 10 comes before 2."""
        [head] = self.predictor_.heads.values()
        return pd.Index(head.classes).get_indexer(as_text(pd.Series(self.classes_)))


class TaxaRegressor(RegressorMixin, _TaxaPredictor):
    _kind = "regression"

    def fit(self, X: pd.DataFrame, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """``groups`` keeps a subject's samples together while weights are chosen."""
        return self._fit(X, _aligned(y, X, "y").astype(float), groups)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self._outputs(X)[:, 0]


def load(folder: str | Path) -> TaxaClassifier | TaxaRegressor:
    """A fitted estimator from ``save`` or ``taxalm fit``. Its classes are text.

    With several targets, use its ``predict_table``.
    """
    predictor = load_predictor(Path(folder))
    classes = next(iter(predictor.heads.values())).classes
    kind = TaxaRegressor if classes is None else TaxaClassifier
    estimator = kind(folder, predictor.method, predictor.pooling, predictor.covariate)
    estimator.match_names = predictor.model.encoding.match_names
    estimator.predictor_ = predictor
    if classes is not None:
        estimator.classes_ = np.array(classes, dtype=object)
    return estimator


def _aligned(values: ArrayLike, X: pd.DataFrame, name: str) -> pd.Series:
    """scikit-learn pairs rows by position, which is a fault if the ids say otherwise."""
    series = pd.Series(values)
    if len(series) != len(X):
        raise TaxalmError(f"X has {len(X)} rows and {name} has {len(series)}. Give one a sample.")
    named = isinstance(values, pd.Series) and not pd.api.types.is_integer_dtype(values.index)
    if (
        named
        and isinstance(X, pd.DataFrame)
        and not series.index.equals(X.index)
        and series.index.isin(X.index).any()
    ):
        raise TaxalmError(f"{name} and X list different samples row by row. Use {name}[X.index].")
    return series.reset_index(drop=True).rename(name if series.name is None else series.name)
