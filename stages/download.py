"""Download the tables of one MGnify pipeline version into data/raw/mgnify/KEY."""

from pathlib import Path

from stages.common import param, run
from taxalm.datasets.mgnify.download import Download, download_version


def main(key: str) -> None:
    settings = param(f"data.download.{key}", Download)
    download_version(Path("data/index/mgnify"), Path("data/raw/mgnify") / key, settings)


if __name__ == "__main__":
    run(main)
