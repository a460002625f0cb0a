"""Cross-validate one method that needs no network on one marker gene."""

from pathlib import Path

from stages.common import param, run
from taxalm.arrays import save_arrays
from taxalm.reads.comparison.markers import cross_validate, load_marker
from taxalm.reads.comparison.methods import baseline


def main(name: str, method: str) -> None:
    marker = load_marker(Path("data/reads/markers") / name)
    predict = baseline(method, marker, param("reads.trees", int), param("seed", int))
    predicted = cross_validate(marker, predict, param("reads.test_folds", list[int]))
    save_arrays(Path(f"data/reads/baselines/{name}/{method}.safetensors"), {"taxa": predicted})


if __name__ == "__main__":
    run(main)
