"""Simulate genomes and marker genes into data/raw/reads/KEY."""

from pathlib import Path
from typing import Any

from stages.common import param, run
from taxalm.reads.comparison.simulation import Simulation, write_simulation


def main(key: str) -> None:
    markers = list(param("reads.markers", dict[str, Any]))
    settings = param(f"reads.simulate.{key}", Simulation)
    write_simulation(Path("data/raw/reads") / key, markers, settings)


if __name__ == "__main__":
    run(main)
