"""Download genomes, or one marker gene with its lineages, into data/raw/reads/ncbi/KEY."""

from pathlib import Path
from typing import cast

from stages.common import param, run
from taxalm.datasets.refseq import Source, download


def main(key: str) -> None:
    source = param(f"reads.download.{key}", cast(type[Source], Source))
    download(Path("data/raw/reads") / param("reads.name", str) / key, source)


if __name__ == "__main__":
    run(main)
