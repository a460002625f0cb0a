"""A fitted predictor: all is frozen in it, so a sample scores the same in any table."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from taxalm.errors import examples
from taxalm.models.backbone import Pooling
from taxalm.models.embedding import embed
from taxalm.models.folder import LanguageModel
from taxalm.predictors.blend import Blend
from taxalm.predictors.features import log_abundances
from taxalm.predictors.linear import Linear
from taxalm.predictors.novelty import Familiarity
from taxalm.predictors.trees import Trees
from taxalm.profiles.quality import above_floor
from taxalm.profiles.table import SAMPLE, Profiles, sum_columns
from taxalm.profiles.taxonomy import token_of
from taxalm.tokens.coverage import known_lineages
from taxalm.tokens.encode import encode
from taxalm.tokens.matching import rename_taxa

Method = Literal["blend", "probe", "finetune", "lora"]
LANGUAGE_MODEL = "language_model"  # the member that reads embeddings; the others read abundances

NOTHING_KNOWN = "no known taxa"
UNKNOWN_COVARIATE = "unknown covariate"
UNLIKE = "unlike training data"
WITHHELD = (NOTHING_KNOWN, UNKNOWN_COVARIATE)
_BLOCK = 4096  # samples whose dense features are in memory at once


@dataclass(frozen=True, eq=False)
class Inputs:
    """What the members read, one row a sample."""

    embeddings: np.ndarray
    abundances: np.ndarray
    levels: np.ndarray  # codes of the covariate

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.embeddings[rows], self.abundances[rows], self.levels[rows])

    def read_by(self, member: str) -> tuple[np.ndarray, np.ndarray]:
        return self.embeddings if member == LANGUAGE_MODEL else self.abundances, self.levels


@dataclass(frozen=True, eq=False)
class Head:
    """The members that predict one target. ``classes`` is None for regression."""

    classes: list[str] | None
    members: dict[str, Linear | Trees]
    blend: Blend
    baseline: np.ndarray  # (levels,) the members of a regression predict what is left after this
    ablated: Blend | None = None  # of the members but the language model, for the report only

    def without_language_model(self) -> Self:
        others = {name: each for name, each in self.members.items() if name != LANGUAGE_MODEL}
        return replace(self, members=others, blend=self.ablated) if self.ablated else self

    def predict(self, inputs: Inputs) -> np.ndarray:
        outputs = [member.predict(*inputs.read_by(name)) for name, member in self.members.items()]
        return self.blend.combine(np.stack(outputs)) + self.baseline[inputs.levels, None]

    def calls(self, outputs: np.ndarray) -> np.ndarray:
        """(samples,) classes or values; missing where the outputs are."""
        if self.classes is None:
            return outputs[:, 0]
        chosen = np.array(self.classes, dtype=object)[self.blend.call(outputs)]
        return np.where(np.isnan(outputs[:, 0]), np.array(None), chosen)


@dataclass(frozen=True, eq=False)
class Predictor:
    method: Method
    model: LanguageModel
    pooling: Pooling
    features: list[str]
    covariate: str | None
    levels: list[str]
    heads: dict[str, Head]
    familiarity: Familiarity
    names: list[str]  # of every rank in the training table

    def outputs(
        self,
        profiles: Profiles,
        covariate: pd.Series | None = None,
        embeddings: np.ndarray | None = None,
    ) -> dict[str, np.ndarray]:
        """By target, (samples, classes or 1) outputs; NaN where the prediction is withheld."""
        if embeddings is None:
            sequences = encode(profiles, self.model.encoding)
            embeddings = embed(self.model.network, sequences, self.pooling)
        levels = self._level_codes(covariate, len(profiles))
        rows = np.flatnonzero((self.coverage(profiles) > 0) & (levels >= 0))
        profiles = self._as_in_training(profiles)
        outputs = {
            target: np.full((len(profiles), len(head.blend.bias)), np.nan)
            for target, head in self.heads.items()
        }
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            abundances = log_abundances(profiles.take(block), self.features)
            inputs = Inputs(embeddings[block], abundances, levels[block])
            for target, head in self.heads.items():
                outputs[target][block] = head.predict(inputs)
        return outputs

    def coverage(self, profiles: Profiles) -> np.ndarray:
        """(samples,) the share of abundance in taxa that some member can tell apart."""
        known = known_lineages(profiles.lineages, self.model.encoding)
        if self.method == "blend":
            # "Bacteria" alone says nothing of a community.
            seen = {taxon for taxon in self.familiarity.taxa if not taxon.startswith("k__")}
            lineages = rename_taxa(profiles.lineages, self.names, self.model.encoding)
            known |= np.array([token_of(text, "genus") in seen for text in lineages], bool)
        return above_floor(profiles.abundances, self.model.encoding.floor) @ known

    def predictions(
        self, outputs: dict[str, np.ndarray], confidence: float | None = None
    ) -> dict[str, object]:
        """Each target's columns."""
        columns: dict[str, object] = {}
        for target, head in self.heads.items():
            call, *probabilities = self.columns(target)
            columns[call] = head.calls(outputs[target])
            columns |= {name: outputs[target][:, at] for at, name in enumerate(probabilities)}
            if confidence is not None:
                sets = _conformal(head, outputs[target], confidence)
                columns |= {name + self._suffix(target): values for name, values in sets.items()}
        return columns

    def table(
        self,
        profiles: Profiles,
        outputs: dict[str, np.ndarray],
        covariate: pd.Series | None = None,
        confidence: float | None = None,
    ) -> pd.DataFrame:
        """``Sample``, each target's columns, ``coverage`` and ``flag``."""
        columns = {SAMPLE: profiles.ids, **self.predictions(outputs, confidence)}
        coverage = self.coverage(profiles)
        faults = {
            NOTHING_KNOWN: coverage == 0,
            UNKNOWN_COVARIATE: self._level_codes(covariate, len(profiles)) < 0,
            UNLIKE: self.familiarity.is_unlike(self._as_in_training(profiles)),
        }
        flag = np.select(list(faults.values()), list(faults), "")
        return pd.DataFrame({**columns, "coverage": coverage.round(4), "flag": flag})

    def predict(
        self,
        profiles: Profiles,
        covariate: pd.Series | None = None,
        confidence: float | None = None,
    ) -> pd.DataFrame:
        return self.table(profiles, self.outputs(profiles, covariate), covariate, confidence)

    def without_language_model(self) -> Self:
        heads = {target: head.without_language_model() for target, head in self.heads.items()}
        return replace(self, heads=heads)

    def columns(self, target: str) -> list[str]:
        """The names of a target's prediction and of its classes' probabilities."""
        suffix, classes = self._suffix(target), self.heads[target].classes or []
        return [f"prediction{suffix}", *(f"p{suffix}_{name}" for name in classes)]

    def _as_in_training(self, profiles: Profiles) -> Profiles:
        """So that the trees find Firmicutes in a table that calls them Bacillota."""
        lineages = rename_taxa(profiles.lineages, self.names, self.model.encoding)
        abundances, distinct = sum_columns(profiles.abundances, lineages)
        return replace(profiles, abundances=abundances, lineages=distinct)

    def _suffix(self, target: str) -> str:
        return f"_{target}" if len(self.heads) > 1 else ""

    def _level_codes(self, covariate: pd.Series | None, samples: int) -> np.ndarray:
        if self.covariate is None or covariate is None:
            return np.full(samples, -1 if self.covariate else 0)
        return pd.Index(self.levels).get_indexer(covariate)


def flag_notes(table: pd.DataFrame) -> list[str]:
    """A sentence for each flag that a table of predictions holds."""
    return [
        f"{len(ids):,} of {len(table):,} samples are flagged {flag!r}"
        f"{' and get no prediction' if flag in WITHHELD else ''}: {examples(ids.tolist())}."
        for flag, ids in table.groupby("flag")[SAMPLE]
        if flag
    ]


def _conformal(head: Head, outputs: np.ndarray, confidence: float) -> dict[str, object]:
    tolerance = head.blend.tolerance(confidence)
    if head.classes is None:
        return {"lower": outputs[:, 0] - tolerance, "upper": outputs[:, 0] + tolerance}
    classes = np.array(head.classes)
    plausible = (1 - outputs <= tolerance) | (head.calls(outputs)[:, None] == classes)
    return {"plausible": [" | ".join(classes[row]) for row in plausible]}
