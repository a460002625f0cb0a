"""A scikit-learn transformer from samples to vectors."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from taxalm.formats.frames import from_frame
from taxalm.models.architecture import PACKAGED
from taxalm.models.backbone import Pooling
from taxalm.models.locate import open_model
from taxalm.models.vectors import sample_vectors
from taxalm.predictors import storage


class TaxaEmbedder(TransformerMixin, BaseEstimator):
    """One vector for each sample, from a frozen language model.

    Parameters
    ----------
    model : str or Path, default "set-base"
        ``"set-base"``, ``"mgm"``, a model folder, or an id on the Hugging Face Hub.
    pooling : {"mean", "eos"}, default "mean"
        Average the states of all tokens, or take that of the last.
    match_names : bool, default True
        Match unknown names by spelling, synonym, approximation and ancestor.
    names_dmp : str or Path, optional
        NCBI's ``names.dmp``, for more synonyms.

    Examples
    --------
    >>> import taxalm
    >>> counts, _, _ = taxalm.planted_cohort(samples=5, seed=0)
    >>> taxalm.TaxaEmbedder().fit_transform(counts).shape
    (5, 256)
    """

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
        """Open the model. Nothing is learned.

        Parameters
        ----------
        X : DataFrame
            Ignored.
        y : array-like, optional
            Labels for a later step of a pipeline. With them, a fine-tuned model gives way to the
            one that it started from, since it may have seen the labels that are held out.
        """
        opener = open_model if y is None else storage.starting_model
        self.model_ = opener(self.model, self.match_names, self.names_dmp)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """(samples, dimensions) vectors; NaN for a sample with no known taxon.

        Parameters
        ----------
        X : DataFrame
            Counts or proportions, with a row a sample and a column a lineage.
        """
        check_is_fitted(self)
        return sample_vectors(self.model_, from_frame(X), self.pooling, "X")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """``dim_0``, ``dim_1`` and so on, whatever the ``input_features``."""
        width = self.model_.network.architecture.hidden
        return np.array([f"dim_{number}" for number in range(width)], dtype=object)
