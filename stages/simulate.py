"""Simulate the demo corpus and its cohorts into data/raw/demo/KEY."""

from pathlib import Path

from stages.common import param, run
from taxalm.datasets.demo import Simulation, simulate


def main(key: str) -> None:
    simulate(Path("data/raw/demo") / key, param(f"data.simulate.{key}", Simulation))


if __name__ == "__main__":
    run(main)
