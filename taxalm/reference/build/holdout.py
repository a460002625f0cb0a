"""Predict labs and kinds that the network has never seen, and calibrate it on those predictions.

There are two sorts of run. A run of labs holds out one fold of whole labs. A run of kinds holds out
every sample of some kinds, such as all insects, and so shows what a sample looks like to a network
that does not know its kind.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import softmax

from taxalm.errors import TaxalmError, examples
from taxalm.learners.similarity import novelty_threshold
from taxalm.profiles.table import AGE, BIOME, HABITAT, STUDY
from taxalm.reference.build.centres import fit_neighbours
from taxalm.reference.build.mixtures import score_mixtures
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.studies import LAB, Studies, even_weights, with_priors
from taxalm.reference.calibration import MIN_TABLE, Calibration, share_evidence
from taxalm.reference.habitats import decide, find_infants, gather_evidence, reconcile
from taxalm.reference.kinds import HABITAT_OF, KIND, KINDS, UNKNOWN
from taxalm.reference.neighbours import Neighbours
from taxalm.reference.network import HabitatNetwork
from taxalm.reference.taxa import Communities

ALONE, IN_TABLE = "alone", "in_table"  # how a sample is judged
FOLD = "Fold"
KIND_RUN = "Kind Run"  # the number of the run of kinds that gave a row, or -1 for a run of labs
_TABLE_SAMPLES = 300  # of a study, at most, which are annotated together as one table
_FITTED_SAMPLES = 60  # of a kind in a lab, at most, on which the calibration is fitted
_KIND_RUN_WEIGHT = 0.12  # of the runs of kinds in the calibration, if the runs of labs weigh one
_PURE_QUANTILE = 0.95
_INTERCEPT_PENALTY = 0.02
_ITERATIONS = 60


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The held-out samples of all runs.

    Attributes
    ----------
    rows : pandas.DataFrame
        Each sample's labels and run, with ``placed``, ``similarity`` and ``admixture``.
    predictors : dict of str to numpy.ndarray
        The calibration's inputs for samples judged alone, and judged within their study's table.
    mixtures : pandas.Series
        For each lab, the share of its stools with added saliva that were found.
    """

    rows: pd.DataFrame
    predictors: dict[str, np.ndarray]
    mixtures: pd.Series


def hold_out(
    studies: Studies, folds: int, kind_runs: Sequence[Sequence[str]], recipe: NetworkSettings
) -> HeldOut:
    """Train one network for each fold of labs and each list of kinds, and predict the rest."""
    from taxalm.reference.build.training import train_network

    if misspelt := [kind for kinds in kind_runs for kind in kinds if kind not in KINDS]:
        raise TaxalmError(
            f"{examples(misspelt)} is not a kind of sample. Choose among {', '.join(KINDS)}."
        )
    fold_of = studies.folds(folds, recipe.seed)
    scored = studies.labelled().sample(frac=1, random_state=recipe.seed)
    scored = scored.groupby(STUDY).head(_TABLE_SAMPLES)[[STUDY, LAB, KIND, HABITAT, BIOME, AGE]]
    scored[FOLD] = fold_of[scored.index]

    runs = [(-1, fold_of == fold) for fold in range(folds)]
    for number, kinds in enumerate(kind_runs):
        runs.append((number, studies.metadata[KIND].isin(kinds).to_numpy()))
    frames, parts, mixtures = [], [], []
    for kind_run, is_held_out in runs:
        training = studies.take(~is_held_out)
        network = train_network(training, recipe)
        neighbours = fit_neighbours(network, training, recipe.seed)

        rows = scored[is_held_out[scored.index]]
        frame, predictors = _predict(network, neighbours, studies.samples(rows), rows)
        frames.append(frame.assign(**{KIND_RUN: kind_run}))
        parts.append(predictors)
        if kind_run < 0:
            mixtures.append(score_mixtures(network, neighbours, studies.take(is_held_out)))
    predictors = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return HeldOut(pd.concat(frames, ignore_index=True), predictors, pd.concat(mixtures))


def _predict(
    network: HabitatNetwork, neighbours: Neighbours, samples: Communities, rows: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """Gather the evidence on held-out samples, with each study's samples as one table."""
    evidence = gather_evidence(network, neighbours, samples)
    close, wide = evidence.kinds.copy(), evidence.kinds.copy()
    infant = find_infants(evidence.kinds)
    infant_in_table = infant.copy()
    for table in rows.groupby(STUDY).indices.values():
        close[table], wide[table] = share_evidence(samples.take(table), evidence.kinds[table])
        if len(table) >= MIN_TABLE:
            infant_in_table[table] = find_infants(evidence.kinds[table], close[table])
    columns = {
        "placed": evidence.placed,
        "similarity": evidence.similarities.max(axis=1),
        "admixture": evidence.admixture()["admixture"].to_numpy(),
        "small_table": rows.groupby(STUDY)[STUDY].transform("size") < MIN_TABLE,
        f"infant_{ALONE}": infant,
        f"infant_{IN_TABLE}": infant_in_table,
    }
    predictors = {ALONE: evidence.predictors(), IN_TABLE: evidence.predictors((close, wide))}
    return rows.assign(**columns), predictors


def calibrate(held_out: HeldOut, chosen: pd.Series) -> tuple[dict[str, Calibration], float]:
    """Fit both calibrations on the chosen rows, and the lowest similarity that is not novel."""
    rows = held_out.rows[chosen].groupby([KIND_RUN, KIND, LAB]).head(_FITTED_SAMPLES)
    of_labs, of_kinds = rows[rows[KIND_RUN] < 0], rows[rows[KIND_RUN] >= 0]
    lab_weights = with_priors(of_labs, even_weights(of_labs, HABITAT))
    kind_weights = even_weights(of_kinds, KIND)
    weights = pd.concat(
        [lab_weights / lab_weights.sum(), kind_weights / kind_weights.sum() * _KIND_RUN_WEIGHT]
    )[rows.index]
    answers = _right_answers(rows)
    calibrations = {
        name: _fit(predictors[rows.index], answers, weights.to_numpy())
        for name, predictors in held_out.predictors.items()
    }
    return calibrations, novelty_threshold(of_labs[["similarity"]].to_numpy())


def admixture_limits(held_out: HeldOut) -> dict[str, float]:
    """Give each habitat the share of other habitats that few of its held-out samples exceed."""
    rows = held_out.rows[(held_out.rows[KIND_RUN] < 0) & (held_out.rows[HABITAT] != UNKNOWN)]
    rows = rows.assign(weight=even_weights(rows, HABITAT))
    limits = {}
    for habitat, part in rows[rows["weight"] > 0].groupby(HABITAT):
        limit = np.quantile(
            part["admixture"], _PURE_QUANTILE, weights=part["weight"], method="inverted_cdf"
        )
        limits[str(habitat)] = round(float(limit), 3)
    return limits


def cross_predict(held_out: HeldOut) -> dict[str, pd.DataFrame]:
    """Decide every held-out sample under a calibration that never saw its lab or its held-out kind.

    Returns
    -------
    dict of str to pandas.DataFrame
        For samples judged alone and within their table, the rows with the columns of `decide`.
    """
    parts: dict[str, list[pd.DataFrame]] = {ALONE: [], IN_TABLE: []}
    for fitted, scored in _splits(held_out.rows):
        calibrations, min_similarity = calibrate(held_out, fitted)
        rows = held_out.rows[scored]
        kinds = {name: calibrations[name](held_out.predictors[name][rows.index]) for name in parts}
        small = rows[["small_table"]].to_numpy()
        kinds[IN_TABLE] = np.where(small, kinds[ALONE], reconcile(kinds[IN_TABLE], kinds[ALONE]))
        placed, similarity = rows.pop("placed").to_numpy(), rows.pop("similarity").to_numpy()
        for name, part in parts.items():
            decided = decide(kinds[name], placed, similarity, min_similarity)
            decided = decided.set_axis(rows.index).assign(infant=rows[f"infant_{name}"])
            part.append(rows.join(decided))
    return {name: pd.concat(part) for name, part in parts.items()}


def _splits(rows: pd.DataFrame) -> Iterator[tuple[pd.Series, pd.Series]]:
    """Yield the rows to fit a calibration on, and the rows that it then scores."""
    for fold in rows[FOLD].unique():
        yield rows[FOLD] != fold, (rows[FOLD] == fold) & (rows[KIND_RUN] < 0)
    for run in rows[KIND_RUN][rows[KIND_RUN] >= 0].unique():
        scored = rows[KIND_RUN] == run
        yield ~rows[KIND].isin(rows[KIND][scored]), scored


def _right_answers(rows: pd.DataFrame) -> list[np.ndarray]:
    """Mark, as (samples, kinds) arrays, the kinds that give the right habitat and the right kind.

    For a kind that was held out, "none of the habitats" is right, and so is its own habitat.
    """
    habitats = np.array(list(HABITAT_OF.values()))
    same_habitat = rows[[HABITAT]].to_numpy() == habitats
    same_kind = rows[[KIND]].to_numpy() == np.array(list(KINDS))
    unseen = rows[[KIND_RUN]].to_numpy() >= 0
    for_unseen = (same_habitat & ~same_kind) | (habitats == UNKNOWN)
    return [np.where(unseen, for_unseen, same_habitat), np.where(unseen, for_unseen, same_kind)]


def _fit(predictors: np.ndarray, answers: list[np.ndarray], weights: np.ndarray) -> Calibration:
    """Maximise the weighted log probability of each of the right answers."""
    count = predictors.shape[2]
    predictors = predictors.astype(float)
    weights = weights / weights.sum() / len(answers)

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, intercepts = parameters[:count], parameters[count:]
        probabilities = softmax(predictors @ slopes + intercepts, axis=1)
        loss = _INTERCEPT_PENALTY * intercepts @ intercepts
        residuals = np.zeros_like(probabilities)  # the gradient of the loss by each logit
        for right in answers:
            total = (probabilities * right).sum(axis=1).clip(1e-12)
            loss -= weights @ np.log(total)
            residuals += weights[:, None] * probabilities * (1 - right / total[:, None])
        by_intercept = residuals.sum(axis=0) + 2 * _INTERCEPT_PENALTY * intercepts
        return loss, np.r_[np.tensordot(residuals, predictors, 2), by_intercept]

    start = np.zeros(count + len(KINDS))
    start[:2] = 0.4  # a little less confident than the network itself
    options = {"maxiter": _ITERATIONS}
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    return Calibration(best[:count].round(4).tolist(), best[count:].round(4).tolist())
