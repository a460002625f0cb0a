"""`taxalm fit` with its defaults beside the forest, on labelled cohorts with fixed folds.

Each folder holds table.tsv.gz and metadata.tsv, with the columns label, group and fold.
"""

import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.measure import timed
from taxalm.cli.common import read_samples
from taxalm.evaluation.folds import make_folds
from taxalm.evaluation.forest import paper_forest
from taxalm.evaluation.labelled import make_task, read_labels
from taxalm.files import read_json
from taxalm.models.architecture import PACKAGED
from taxalm.models.folder import LanguageModel, save_model
from taxalm.models.locate import open_model
from taxalm.models.untrained import new_network
from taxalm.predictors.blend import fit_blend
from taxalm.predictors.fitting import INNER_FOLDS
from taxalm.predictors.members import INNER_TREES
from taxalm.profiles.table import Profiles
from taxalm.tokens.coverage import measure_coverage
from taxalm.tokens.taxa import token_table

_ROWS = {"model": "fit", "without_language_model": "no LM", "random_forest": "forest"}


def run_fit(folder: Path, model: str, method: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as output:
        command = [sys.executable, "-m", "taxalm", "fit", str(folder / "table.tsv.gz")]
        command += ["--metadata", str(folder / "metadata.tsv"), "--target", "label"]
        command += ["--group", "group", "--fold-column", "fold", "--task", "classification"]
        command += ["--model", model, "--method", method, "-o", output]
        _, seconds = timed(partial(subprocess.run, command, check=True, stdout=sys.stderr))
        [scores] = read_json(Path(output, "scores.json")).values()
    found = {
        f"{title} {name}": scores[key][metric]
        for metric, name in (("macro_f1", "F1"), ("roc_auc", "AUROC"))
        for key, title in _ROWS.items()
        if key in scores
    }
    return {"samples": scores["samples"], **found, "seconds": round(seconds)}


def tuned_forest(profiles: Profiles) -> float:
    """Macro-F1 of the forest, calibrated and thresholded on inner folds as the blend is."""
    kind, labels = read_labels(profiles, ["label"], "metadata.tsv", "classification")
    question = make_task(profiles, kind, labels, labels[[]], "group", "metadata.tsv")
    truth, classes = pd.factorize(question.labels["label"], sort=True)
    taxa = token_table(profiles, "genus")[0].toarray()

    def votes(train: np.ndarray, test: np.ndarray, trees: int) -> np.ndarray:
        features = taxa[:, taxa[train].any(axis=0)]
        forest = paper_forest("classification", 0, trees).fit(features[train], truth[train])
        outputs = np.zeros((len(test), len(classes)))
        outputs[:, forest.classes_] = forest.predict_proba(features[test])
        return outputs

    calls = np.empty_like(truth)
    for test in profiles.metadata.groupby("fold").indices.values():
        train = np.setdiff1d(np.arange(len(truth)), test)
        inner = make_folds(question.take(train), INNER_FOLDS, 0)
        held_out = np.empty((len(train), len(classes)))
        for fold in np.unique(inner):
            held_out[inner == fold] = votes(train[inner != fold], train[inner == fold], INNER_TREES)
        sizes = np.bincount(truth[train], minlength=len(classes))
        blend = fit_blend(held_out[None], truth[train], np.ones(1), sizes)
        calls[test] = blend.call(blend.combine(votes(train, test, 500)[None]))
    return f1_score(truth, calls, average="macro")


def reaching_a_genus_or_family(profiles: Profiles, model: LanguageModel) -> float:
    matches = measure_coverage(profiles, model.encoding).matches.query("how != 'unmatched'")
    return matches["abundance"][matches["token"].str.match("[gf]__")].sum()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--model", default=PACKAGED)
    parser.add_argument("--method", default="blend")
    parser.add_argument("--untrained", action="store_true", help="give the model random weights")
    parser.add_argument("--tuned-forest", action="store_true")
    options = parser.parse_args()
    model, name, rows = open_model(options.model, match_names=True), options.model, {}
    with tempfile.TemporaryDirectory() as scratch:
        if options.untrained:
            name, network = scratch, new_network(model.network.architecture, model.encoding, 0)
            save_model(Path(name), LanguageModel(network, model.encoding))
        for folder in options.folders:
            profiles = read_samples([folder / "table.tsv.gz"], None, folder / "metadata.tsv")
            row = rows[folder.name] = run_fit(folder, name, options.method)
            row["reached"] = reaching_a_genus_or_family(profiles, model)
            if options.tuned_forest:
                row["tuned forest F1"] = tuned_forest(profiles)
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.round(3).to_string(), table.mean().round(4).to_string(), sep="\n\n")


if __name__ == "__main__":
    main()
