"""Which taxa drive a prediction: take each out of the sample, and predict again."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit
from tqdm import tqdm

from taxalm.predictors.predictor import Head, Predictor
from taxalm.profiles.table import SAMPLE, Profiles, keep_entries
from taxalm.profiles.taxonomy import token_of
from taxalm.tokens.taxa import token_table

_ENOUGH_TO_SCREEN = 20  # samples; in a smaller table every taxon is tried


@dataclass(frozen=True, eq=False)
class Explanation:
    """An effect is what a taxon's presence adds: to the log-odds of a class, or to the value.

    Attributes:
        by_sample: the effect of each taxon that was tried on each sample's own prediction.
        overall: its mean absolute effect over all samples, and the class or direction it favours.
        taxa: how many the table holds.
    """

    by_sample: pd.DataFrame
    overall: pd.DataFrame
    taxa: int


def explain(
    predictor: Predictor, profiles: Profiles, covariate: pd.Series | None, most_taxa: int
) -> Explanation:
    """Samples must all have a prediction. Each taxon tried costs one where it is present."""
    outputs = predictor.outputs(profiles, covariate)
    scores = {target: _score(values) for target, values in outputs.items()}
    table, taxa = token_table(profiles, "genus")
    by_taxon = table.tocsc()
    taxon_of = pd.Index(taxa).get_indexer([token_of(text, "genus") for text in profiles.lineages])

    rows, summaries = [], []
    for column in tqdm(_screen(by_taxon, scores, most_taxa), "Explaining", unit="taxon", delay=3):
        holders = by_taxon[:, [column]]
        present = holders.indices
        samples = profiles.take(present)
        rest = keep_entries(samples.abundances, taxon_of[samples.abundances.indices] != column)
        levels = None if covariate is None else covariate.iloc[present]
        without = predictor.outputs(replace(samples, abundances=rest), levels)
        for target, head in predictor.heads.items():
            # With nothing known left, the comparison is with the average sample.
            bare = np.where(np.isnan(without[target]), outputs[target].mean(0), without[target])
            effects = scores[target][present] - _score(bare)
            calls = head.calls(outputs[target][present])
            called = pd.Index(head.classes).get_indexer(calls) if head.classes else 0
            effect = effects[np.arange(len(present)), called]
            about = {"target": target, "taxon": taxa[column]}
            values = {"abundance": holders.data, "prediction": calls, "effect": effect}
            rows.append(pd.DataFrame({SAMPLE: samples.ids, **about, **values}, index=present))
            importance = np.abs(effect).sum() / len(profiles)
            favours = _favoured(head, effects.mean(axis=0))
            summaries.append(
                {**about, "importance": importance, "favours": favours, "samples": len(present)}
            )
    by_sample = pd.concat(rows).sort_values("effect", key=abs, ascending=False, kind="stable")
    overall = pd.DataFrame(summaries).sort_values(["target", "importance"], ascending=[True, False])
    present_taxa = int(np.count_nonzero(np.diff(by_taxon.indptr)))
    return Explanation(by_sample.sort_index(kind="stable"), overall, present_taxa)


def _score(outputs: np.ndarray) -> np.ndarray:
    return outputs if outputs.shape[1] == 1 else logit(outputs.clip(1e-9, 1 - 1e-9))


def _favoured(head: Head, effects: np.ndarray) -> str:
    if head.classes is None:
        return "higher" if effects[0] > 0 else "lower"
    return head.classes[effects.argmax()]


def _screen(table: sparse.csc_array, scores: dict[str, np.ndarray], most: int) -> list[int]:
    """The taxa whose log abundance correlates most with some output of the model."""
    present = np.flatnonzero(np.diff(table.indptr))
    samples = table.shape[0]
    if not most or samples < _ENOUGH_TO_SCREEN:
        return present.tolist()
    logs = (table[:, present] * 1e4).log1p()
    outputs = np.hstack(list(scores.values()))
    outputs = (outputs - outputs.mean(axis=0)) / (outputs.std(axis=0) + 1e-12)
    spread = np.sqrt(np.maximum(logs.power(2).mean(axis=0) - logs.mean(axis=0) ** 2, 1e-12))
    strength = np.abs(logs.T @ outputs).max(axis=1) / spread
    return present[np.argsort(-strength, kind="stable")[:most]].tolist()
