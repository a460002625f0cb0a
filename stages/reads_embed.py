"""Embed one marker's fragments with a frozen encoder, and cross-validate learners on that."""

from functools import partial
from pathlib import Path

from stages.common import param, run
from taxalm.arrays import save_arrays
from taxalm.reads.comparison.baselines import Learner, learn
from taxalm.reads.comparison.markers import cross_validate, load_marker
from taxalm.reads.metaberta.embedding import embed, open_encoder


def main(encoder: str, name: str) -> None:
    learners, folds = param("reads.learners", list[Learner]), param("reads.test_folds", list[int])
    trees, seed = param("reads.trees", int), param("seed", int)
    marker = load_marker(Path("data/reads/markers") / name)
    vectors = embed(open_encoder(Path("models/reads") / encoder), marker.fragments)
    results = {"mapped": vectors[marker.mapped]}
    for learner in learners:
        method = partial(learn, learner, marker, vectors, trees, seed)
        results[learner] = cross_validate(marker, method, folds)
    save_arrays(Path(f"data/reads/embedded/{name}/{encoder}.safetensors"), results)


if __name__ == "__main__":
    run(main)
