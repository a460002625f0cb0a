"""Hold samples out of pretraining for the biome tasks, and others for early stopping."""

from pathlib import Path

from stages.common import param, run, write_metrics, write_report
from taxalm.files import atomic
from taxalm.profiles.parquet import iter_profiles, read_columns, write_profiles
from taxalm.profiles.partition import COLUMNS, PARTS, Partitioning, partition, select

CORPUS = Path("data/filtered/corpus.parquet")


def main() -> None:
    settings = param("split", Partitioning)
    parts, notes = partition(read_columns(CORPUS, COLUMNS), settings)
    with atomic(Path("data/split")) as out:
        sizes = {}
        for part in PARTS:
            samples = select(iter_profiles(CORPUS), parts == part)
            sizes[part] = write_profiles(out / f"{part}.parquet", samples)
        write_report(out, notes, **sizes)
    write_metrics("split", **sizes)


if __name__ == "__main__":
    run(main)
