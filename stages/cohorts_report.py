"""Write each cohort's scores to metrics/cohorts.csv, and their means to metrics/cohorts.json."""

from pathlib import Path

import pandas as pd

from stages.common import param, run
from taxalm.files import read_json, write_bytes, write_json


def main() -> None:
    paths = [Path(f"data/cohorts/{name}.json") for name in param("cohorts.names", list[str])]
    table = pd.DataFrame([row for path in paths for row in read_json(path)])
    scores = table.pivot(index="cohort", columns=["metric", "method"], values="score")
    print(scores.sort_index(axis=1).round(3).to_string())
    write_json(Path("metrics/cohorts.json"), scores.mean().round(4).unstack(0).to_dict())
    write_bytes(Path("metrics/cohorts.csv"), table.round(4).to_csv(index=False).encode())


if __name__ == "__main__":
    run(main)
