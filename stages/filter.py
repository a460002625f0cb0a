"""Drop rare taxa, then samples with few taxa, from the pretraining corpus."""

from pathlib import Path

from stages.common import param, run, write_metrics, write_report
from taxalm.files import atomic
from taxalm.profiles.parquet import iter_profiles, write_profiles
from taxalm.profiles.quality import QualityFilter, Thresholds


def main() -> None:
    quality = QualityFilter(param("filter", Thresholds))
    corpus = iter_profiles(Path("data/parsed/corpus.parquet"))
    with atomic(Path("data/filtered")) as out:
        kept = write_profiles(out / "corpus.parquet", quality.apply(corpus))
        write_report(out, quality.notes(), samples_in=quality.counts["samples_in"], samples=kept)
    write_metrics("filter", samples=kept, dropped=quality.counts["poor_samples"])


if __name__ == "__main__":
    run(main)
