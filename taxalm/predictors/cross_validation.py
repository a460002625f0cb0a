"""Predict each sample from the other folds, beside the paper's random forest on the same folds."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse
from tqdm import tqdm

from taxalm.errors import TaxalmError, examples
from taxalm.evaluation.folds import make_folds
from taxalm.evaluation.forest import paper_forest
from taxalm.evaluation.labelled import Question
from taxalm.predictors.fitting import Learner
from taxalm.predictors.predictor import Predictor
from taxalm.profiles.table import SAMPLE, Profiles
from taxalm.tokens.taxa import token_table

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Validated:
    """A predictor fitted on all rows, and what cross-validation says of the way it was made.

    Attributes:
        table: out-of-fold predictions for every sample, with the columns of ``predict``.
        without_language_model: the targets' columns from a blend of the other members, if any.
        forest: by target, (samples, classes or 1); NaN where there is no prediction.
    """

    predictor: Predictor
    table: pd.DataFrame
    without_language_model: pd.DataFrame | None
    forest: dict[str, np.ndarray]
    folds: int
    notes: list[str]


def cross_validate(
    learner: Learner, profiles: Profiles, question: Question, given: pd.Series | None = None
) -> Validated:
    """``given`` names each sample's fold. Samples that cannot be learned from are in no fold."""
    keep, notes = learner.trainable(profiles, question)
    fold_of = np.full(len(profiles), -1)
    if given is None:
        fold_of[keep] = make_folds(question.take(keep), FOLDS, learner.seed)
    else:
        fold_of[keep] = _check_folds(given[keep], profiles.take(keep), question.take(keep), notes)
    folds = np.unique(fold_of[keep])
    embeddings = learner.frozen_embeddings(profiles)

    def fit(train: np.ndarray) -> Predictor:
        known = None if embeddings is None else embeddings[train]
        return learner.fit(profiles.take(train), question.take(train), known)

    whole, ablated = [], []
    with tqdm(desc="Fitting", total=len(folds) + 1, unit="fold", leave=False) as bar:
        final = fit(keep)
        bar.update()
        for fold in np.unique(fold_of):
            # The final predictor has seen none of the samples that are in no fold.
            predictor = final if fold < 0 else fit(keep & (fold_of != fold))
            test = np.flatnonzero(fold_of == fold)
            samples, covariate = profiles.take(test), question.take(test).covariate
            inputs = samples, covariate, None if embeddings is None else embeddings[test]
            found = predictor.outputs(*inputs)
            whole.append(predictor.table(samples, found, covariate).set_axis(test))
            if learner.method == "blend":
                rest = predictor.without_language_model()
                ablated.append(pd.DataFrame(rest.predictions(rest.outputs(*inputs)), test))
            bar.update(int(fold >= 0))
    order = [SAMPLE, *chain(*map(final.columns, final.heads)), "coverage", "flag"]
    table = _join(whole, final)[order]

    taxa, forest = token_table(profiles, "genus")[0].astype(np.float32), {}
    for target, head in final.heads.items():
        forest[target] = _forest(taxa, question.about(target), fold_of, head.classes, learner.seed)
        notes += _rare_classes(question.labels[target], fold_of) if head.classes else []
    without = _join(ablated, final) if ablated else None
    return Validated(final, table, without, forest, len(folds), notes)


def _join(tables: list[pd.DataFrame], final: Predictor) -> pd.DataFrame:
    table = pd.concat(tables).sort_index()
    for call, *probabilities in map(final.columns, final.heads):
        # A class that a fold's training rows lack has probability zero there.
        table[probabilities] = table[probabilities].fillna(0).where(table[call].notna(), axis=0)
    return table


def _check_folds(
    given: pd.Series, profiles: Profiles, question: Question, notes: list[str]
) -> np.ndarray:
    if given.isna().any() or given.nunique() < 2:
        blank = f", and is blank for {examples(profiles.take(given.isna()).ids)}"
        raise TaxalmError(
            f"The fold column {given.name!r} has {given.nunique()} values"
            f"{blank if given.isna().any() else ''}. Give every labelled sample one of two or more."
        )
    codes = pd.Series(pd.factorize(given, sort=True)[0])
    if ids := profiles.take(codes.groupby(question.groups).transform("nunique") > 1).ids:
        notes.append(
            f"{given.name!r} divides {len(ids):,} samples with the same abundances "
            f"among folds ({examples(ids)}), which flatters the scores."
        )
    return codes.to_numpy()


def _rare_classes(labels: pd.Series, fold_of: np.ndarray) -> list[str]:
    spread = pd.Series(fold_of)[fold_of >= 0].groupby(labels).nunique()
    folds = len(np.unique(fold_of[fold_of >= 0]))
    lonely, sparse = spread.index[spread == 1], spread.index[spread.between(2, folds - 1)]
    notes = []
    if len(lonely):
        notes.append(
            f"{labels.name}: {examples(lonely.tolist())} lie in one fold only, so they were absent "
            "from its training rows and count as errors."
        )
    if len(sparse):
        notes.append(f"{labels.name}: {examples(sparse.tolist())} are absent from some folds.")
    return notes


def _forest(
    taxa: sparse.csr_array,
    question: Question,
    fold_of: np.ndarray,
    classes: list[str] | None,
    seed: int,
) -> np.ndarray:
    [(_, labels)] = question.labels.items()
    labelled = labels.notna().to_numpy() & (fold_of >= 0)
    # As codes: scikit-learn's class weights fail on text that looks like numbers.
    truth = labels.to_numpy() if classes is None else pd.Index(classes).get_indexer(labels)
    outputs = np.full((len(labels), len(classes or [None])), np.nan)
    for fold in np.unique(fold_of[labelled]):
        train, test = labelled & (fold_of != fold), fold_of == fold
        features = taxa[:, np.flatnonzero(taxa[train].count_nonzero(axis=0))].toarray()
        if question.covariate is not None:
            features = np.hstack([features, pd.get_dummies(question.covariate, dtype=np.float32)])
        forest = paper_forest(question.kind, seed).fit(features[train], truth[train])
        forest.set_params(n_jobs=1)  # threads would add the votes up in any order
        if classes is None:
            outputs[test, 0] = forest.predict(features[test])
        else:
            votes = pd.DataFrame(forest.predict_proba(features[test]), columns=forest.classes_)
            outputs[test] = votes.reindex(columns=range(len(classes)), fill_value=0)
    return outputs
