"""Bring a saved model of an earlier format to the current one, as it loads.

Each step states in the current format's terms how that release read a table, so that the model
predicts as it did. No other module knows that there are earlier formats.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from taxalm.errors import TaxalmError
from taxalm.formats.metadata import read_metadata
from taxalm.predictors.fingerprints import PROJECTIONS, hash_columns, hash_sample_ids
from taxalm.predictors.head import Member
from taxalm.predictors.training_table import GENUS
from taxalm.predictors.unreported import ASSUMED_PREVALENCE
from taxalm.profiles.table import SAMPLE
from taxalm.profiles.taxonomy import RANK_OF

About = dict[str, Any]  # what predictor.json holds
Arrays = dict[str, np.ndarray]

# Without class means, nothing tells which predictions the unreported taxa would change. Such a
# head withholds them all once this share of its reliance is lost.
_MAX_UNREPORTED = 0.1
_ABUNDANT = 0.02  # A taxon above this in every cluster's centre is taken to be in every sample.


def migrate(about: About, arrays: Arrays, folder: Path) -> None:
    """Update the contents of the model in ``folder`` in place. Its files stay as they are."""
    version = about["format_version"]
    if version < 2:
        _from_format_1(about, arrays)
    if version < 3:
        _from_format_2(about, arrays)
    if version < 4:
        _from_format_3(about, arrays, folder)


def _from_format_1(about: About, arrays: Arrays) -> None:
    """Format 1 has no list of the training table's names, and no thresholds in its blends."""
    about.setdefault("names", [])
    for number in range(len(about["targets"])):
        arrays.setdefault(f"{number}/blend/thresholds", np.zeros(1))


def _from_format_2(about: About, arrays: Arrays) -> None:
    """Format 2 has one covariate, counts host reads as taxa, and adds no ancestors to a name."""
    for key in list(arrays):
        renamed = key.replace("hurdle", "thresholds").replace("misfits", "nonconformity")
        arrays[renamed] = arrays.pop(key)
    name = about["covariate"]
    about["covariates"] = {"levels": {name: about["levels"]}, "interacting": name} if name else {}
    about.update(lineages=[], low=None, variants={}, positive=[], keeps_host=True)

    # Names that were never the end of a lineage show how far up the lineages reached.
    names = about["names"] or [feature.partition(":")[2] for feature in about["features"]]
    ancestors = set(names).difference(about["taxa"])
    about["top"] = 0
    if names and not any(name.startswith("p__") for name in names):
        about["top"] = min([GENUS, *(RANK_OF[name[0]] for name in ancestors)])


def _from_format_3(about: About, arrays: Arrays, folder: Path) -> None:
    """Format 3 has no linear path and ignores sequencing depth.

    It also leaves gaps where a model was first saved in format 1 or 2.
    """
    about["linear_path"] = []
    about.setdefault("prior", None)
    about["preprocessing"] = {
        "keeps_host": about.pop("keeps_host"),
        "top_rank": about.pop("top"),
        "renames_taxa": bool(about["names"]),
        "embeds_renamed_taxa": bool(about["lineages"]),
        "min_reads": 0,
        "thinning": None,
    }
    if not about["names"]:
        about["names"] = [taxon for taxon in about["taxa"] if RANK_OF[taxon[0]] == GENUS]
    if about["low"] is None:
        least = (arrays["centres"] ** 2).min(axis=0)
        about["low"] = {
            f"genus:{taxon}": share / 4
            for taxon, share in zip(about["taxa"], least.tolist(), strict=True)
            if share > _ABUNDANT
        }

    models = {"": about} | {f"{name}/": variant for name, variant in about["variants"].items()}
    for prefix, model in models.items():
        for number, target in enumerate(model["targets"]):
            _complete_head(target, arrays, f"{prefix}{number}/", len(model["features"]))

    _complete_fingerprints(arrays, folder)


def _complete_fingerprints(arrays: Arrays, folder: Path) -> None:
    has_projections = "fingerprints/projections" in arrays
    arrays.setdefault("fingerprints/projections", np.empty((0, PROJECTIONS), np.float32))
    subjects = arrays.get("fingerprints/subjects", np.empty(0, np.int64))
    arrays["fingerprints/subjects"] = subjects[:, None]
    arrays["fingerprints/pseudocount"] = np.zeros(1)

    # The cross-validation's table lists the training samples in the order of their projections.
    table = _cross_validation(folder)
    trained = table.loc[table["fold"].notna(), [SAMPLE]]
    if len(trained) != len(subjects):
        trained = pd.DataFrame(index=range(len(subjects)))
    arrays["fingerprints/other_ids"] = hash_columns(trained)
    arrays["fingerprints/sample_ids"] = hash_sample_ids([] if has_projections else table[SAMPLE])


def _complete_head(target: About, arrays: Arrays, prefix: str, features: int) -> None:
    target.setdefault("non_negative", False)
    has_class_means = f"{prefix}class_means" in arrays
    blind = Member.TREES in target["members"] and not has_class_means
    target["max_unreported"] = _MAX_UNREPORTED if blind else None
    arrays.setdefault(f"{prefix}class_means", np.empty((0, features)))
    arrays.setdefault(f"{prefix}prevalence", np.full(features, ASSUMED_PREVALENCE))
    arrays.setdefault(f"{prefix}residuals", np.empty((2, 0)))


def _cross_validation(folder: Path) -> pd.DataFrame:
    """Read each sample's id and fold from the cross-validation's table, if it is still there."""
    try:
        table = read_metadata(folder / "cv_predictions.tsv")
    except (TaxalmError, OSError):
        table = pd.DataFrame()  # The table is no part of the model, so it may be gone.
    return table.reindex(columns=[SAMPLE, "fold"])
