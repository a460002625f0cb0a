"""Score what `annotate` says of held-out samples. Each lab counts once for each label."""

from typing import Any

import numpy as np
import pandas as pd

from taxalm.datasets.open.sites import STOOL
from taxalm.profiles.table import AGE, BIOME, HABITAT
from taxalm.reference.build.holdout import ALONE, FOLD, IN_TABLE, KIND_RUN
from taxalm.reference.build.studies import LAB, MIN_SAMPLES, even_weights
from taxalm.reference.kinds import ADULT_GUT, BROAD_HABITAT_OF, GUT, HUMAN_GUT, KIND, UNKNOWN

_CONFIDENCE_BINS = [0, 0.4, 0.6, 0.8, 0.9, 1]
_MIN_NAMED = 0.05  # A habitat has no precision if it is named less often, relative to its samples.
_CHILD_YEARS = 6  # Younger children are scored apart, since no signature was fitted on them.


def lab_scores(decided: dict[str, pd.DataFrame], mixtures: pd.Series) -> pd.DataFrame:
    """Give a row for each method, task, label and lab. ``decided`` is from `cross_predict`."""
    found = {"task": "admixture", "label": "mouth in stool", "method": ALONE}
    parts = [pd.DataFrame({"people": mixtures.index, "score": mixtures.to_numpy(), **found})]
    for method, rows in decided.items():
        for task, (labels, outcomes) in _tasks(rows).items():
            groups = outcomes[labels.index].groupby([labels, rows[LAB][labels.index]])
            means = groups.mean()[groups.size() >= MIN_SAMPLES].rename_axis(["label", "people"])
            parts.append(means.reset_index(name="score").assign(task=task, method=method))
    scores = pd.concat(parts, ignore_index=True)
    return scores.assign(fold=scores["people"].map(decided[IN_TABLE].groupby(LAB)[FOLD].first()))


def _tasks(rows: pd.DataFrame) -> dict[str, tuple[pd.Series, pd.Series]]:
    """For each task, give the labels of the rows that it scores, and every row's outcome."""
    of_labs = rows[rows[KIND_RUN] < 0]
    listed = of_labs[of_labs[HABITAT] != UNKNOWN]
    unlisted = of_labs[KIND][of_labs[HABITAT] == UNKNOWN]
    unseen = rows[KIND][rows[KIND_RUN] >= 0]
    guts = of_labs[of_labs[KIND].map(BROAD_HABITAT_OF) == GUT]
    guts = guts[(guts[KIND] != ADULT_GUT) | (guts[BIOME] == STOOL)]
    is_child = (guts[KIND] == ADULT_GUT) & (guts[AGE] < _CHILD_YEARS)

    unknown = rows["habitat"] == UNKNOWN
    right = ~unknown & (rows["habitat"] == rows[HABITAT])
    broad_unknown = rows["broad_habitat"] == UNKNOWN
    broad_right = ~broad_unknown & (rows["broad_habitat"] == rows[KIND].map(BROAD_HABITAT_OF))
    scored = (rows["habitat"] == HUMAN_GUT) & ~rows["infant"]
    return {
        "habitat_likeliest": (listed[HABITAT], rows["likeliest"] == rows[HABITAT]),
        "habitat_right": (listed[HABITAT], right),
        "habitat_wrong": (listed[HABITAT], ~unknown & ~right),
        "broad_right": (listed[HABITAT], broad_right),
        "broad_wrong": (listed[HABITAT], ~broad_unknown & ~broad_right),
        "other_habitat_unknown": (unlisted, unknown),
        "unseen_kind_unknown": (unseen, unknown),
        "unseen_kind_wrong": (unseen, ~unknown & ~right),
        "given_signatures": (guts[KIND].mask(is_child, "child gut"), scored),
    }


def reliability(decided: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """Give each habitat's precision, and the share of right predictions at each confidence.

    Both depend on how common the habitats are. Here they are equally common, and samples from none
    of them are as common as one more habitat.
    """
    rows = decided[IN_TABLE]
    rows = rows[rows[KIND_RUN] < 0]
    rows = rows.assign(weight=even_weights(rows, HABITAT), right=rows["likeliest"] == rows[HABITAT])
    rows = rows[rows["weight"] > 0]

    def mean(part: pd.DataFrame, column: str) -> float:
        return round(float(np.average(part[column], weights=part["weight"])), 3)

    named = rows[rows["habitat"] != UNKNOWN]
    named = named[named.groupby("habitat")["weight"].transform("sum") >= _MIN_NAMED]
    judged = rows[rows["placed"] & ~rows["novel"]]
    bins = judged.groupby(pd.cut(judged["confidence"], _CONFIDENCE_BINS))
    return {
        "precision": {habitat: mean(part, "right") for habitat, part in named.groupby("habitat")},
        "calibration": {
            f"{span.left:g} to {span.right:g}": {
                "samples": round(float(part["weight"].sum() / rows["weight"].sum()), 3),
                "confidence": mean(part, "confidence"),
                "right": mean(part, "right"),
            }
            for span, part in bins
        },
    }
