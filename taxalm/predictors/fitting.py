"""Fit a predictor. All that is learned, chosen or calibrated comes from the rows given here."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from taxalm.errors import TaxalmError, examples
from taxalm.evaluation.folds import make_folds
from taxalm.evaluation.labelled import FEWEST_SAMPLES, Question
from taxalm.models.backbone import Pooling
from taxalm.models.embedding import embed
from taxalm.models.folder import LanguageModel
from taxalm.predictors.features import choose_features, log_abundances, names_present
from taxalm.predictors.members import SHARES, fit_head
from taxalm.predictors.novelty import learn_familiarity
from taxalm.predictors.predictor import LANGUAGE_MODEL, Head, Inputs, Method, Predictor
from taxalm.predictors.tuning import tune
from taxalm.profiles.table import Profiles
from taxalm.tokens.coverage import measure_coverage
from taxalm.tokens.encode import encode

INNER_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Learner:
    """A language model and a way to learn from it."""

    model: LanguageModel
    method: Method = "blend"
    pooling: Pooling = "mean"
    seed: int = 0

    def __post_init__(self) -> None:
        for name, kind in (("method", Method), ("pooling", Pooling)):
            if getattr(self, name) not in get_args(kind):
                allowed = ", ".join(get_args(kind))
                raise TaxalmError(f"{name} is {getattr(self, name)!r}. Choose among {allowed}.")

    def frozen_embeddings(self, profiles: Profiles) -> np.ndarray | None:
        """They depend on no label, so all folds share them. None if the network will change."""
        if self.method in ("finetune", "lora"):
            return None
        return embed(self.model.network, encode(profiles, self.model.encoding), self.pooling)

    def trainable(self, profiles: Profiles, question: Question) -> tuple[np.ndarray, list[str]]:
        """(samples,) which can be learned from, and a note for each reason that some cannot."""
        faults = {"no label": question.labels.isna().all(axis=1).to_numpy()}
        if question.covariate is not None:
            faults[f"no {question.covariate.name!r}"] = question.covariate.isna().to_numpy()
        faults["no classified taxon"] = np.diff(profiles.abundances.indptr) == 0
        if self.method != "blend":
            usable = measure_coverage(profiles, self.model.encoding).usable
            faults["no taxon that the model knows"] = ~usable
        keep, notes = np.ones(len(profiles), dtype=bool), []
        for reason, faulty in faults.items():
            if ids := profiles.take(keep & faulty).ids:
                notes.append(
                    f"{len(ids):,} of {len(keep):,} samples have {reason} and are not learned "
                    f"from: {examples(ids)}."
                )
            keep &= ~faulty
        if keep.sum() < FEWEST_SAMPLES:
            raise TaxalmError(
                f"{keep.sum()} samples are left, and {FEWEST_SAMPLES} are needed. {' '.join(notes)}"
                " Run `taxalm inspect` on the table, and check the metadata."
            )
        return keep, notes

    def fit(
        self, profiles: Profiles, question: Question, embeddings: np.ndarray | None
    ) -> Predictor:
        """On trainable samples, with their ``frozen_embeddings``."""
        for target, labels in question.labels.items():
            if labels.nunique() < 2:
                raise TaxalmError(
                    f"The samples to learn from show {labels.nunique()} value of {target!r}, and "
                    "two are needed. In cross-validation, each class needs two groups or more."
                )
        covariate = question.covariate
        codes, levels = np.zeros(len(profiles), dtype=int), pd.Index([])
        if covariate is not None:
            codes, levels = pd.factorize(covariate, sort=True)
        model, features = self.model, []
        heads: dict[str, Head] = {}
        if embeddings is None:
            held_out = make_folds(question, INNER_FOLDS + 1, self.seed) == 0
            lora = self.method == "lora"
            model, heads = tune(
                model, profiles, question, codes, held_out, lora, self.pooling, self.seed
            )
        else:
            features = choose_features(profiles) if self.method == "blend" else []
            inputs = Inputs(embeddings, log_abundances(profiles, features), codes)
            members = list(SHARES) if features else [LANGUAGE_MODEL]
            for target, labels in question.labels.items():
                rows = np.flatnonzero(labels.notna())
                folds = make_folds(question.about(target).take(rows), INNER_FOLDS, self.seed)
                heads[target] = fit_head(
                    inputs.take(rows),
                    labels.iloc[rows],
                    question.kind == "classification",
                    folds,
                    max(len(levels), 1),
                    members,
                    self.seed,
                )
        return Predictor(
            self.method,
            model,
            self.pooling,
            features,
            None if covariate is None else str(covariate.name),
            levels.tolist(),
            heads,
            learn_familiarity(profiles, self.seed),
            names_present(profiles),
        )
