"""Calibrate and score the habitats on held-out labs and kinds, into data/reference/NAME."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from stages.common import param, run
from taxalm.files import atomic, write_json
from taxalm.formats.writing import write_table
from taxalm.reference.build.habitat_scores import lab_scores, reliability
from taxalm.reference.build.holdout import admixture_limits, calibrate, cross_predict, hold_out
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.studies import read_studies


def main(name: str) -> None:
    corpus = Path("data/parsed/corpus.parquet")
    held_out = hold_out(
        read_studies(corpus, param("reference.left_out", list[str])),
        folds=param("reference.folds", int),
        kind_runs=param("reference.held_out_kinds", list[list[str]]),
        recipe=param("reference.recipe", NetworkSettings),
    )
    decided = cross_predict(held_out)
    calibrations, min_similarity = calibrate(held_out, pd.Series(True, held_out.rows.index))
    calibration = {key: asdict(fitted) for key, fitted in calibrations.items()}
    limits = {"min_similarity": min_similarity, "admixture_limits": admixture_limits(held_out)}
    with atomic(Path("data/reference") / name) as draft:
        write_json(draft / "calibration.json", {**calibration, **limits})
        write_json(draft / "reliability.json", reliability(decided))
        write_table(draft / "scores.tsv", lab_scores(decided, held_out.mixtures))


if __name__ == "__main__":
    run(main)
