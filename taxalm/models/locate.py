"""Open whatever a user names as a model."""

import re
from dataclasses import replace
from pathlib import Path

from taxalm.errors import TaxalmError
from taxalm.models.architecture import PACKAGED
from taxalm.models.folder import LanguageModel, load_model
from taxalm.models.mgm import fetch_mgm, load_mgm
from taxalm.models.waypoint import REVISIONS, load_waypoint
from taxalm.tokens import encoding
from taxalm.tokens.synonyms import with_matching

BACKBONE = "backbone"  # where a fitted predictor keeps its language model
PACKAGED_FOLDER = Path(__file__).with_name("packaged")


def open_model(
    name: str | Path, match_names: bool = False, names_dmp: str | Path | None = None
) -> LanguageModel:
    """``set-base``, ``mgm``, a folder of taxalm's or of Waypoint's, or a Hugging Face Hub id."""
    model = _open(name)
    dump = Path(names_dmp) if names_dmp else None
    return replace(model, encoding=with_matching(model.encoding, match_names, dump))


def _open(name: str | Path) -> LanguageModel:
    if name == PACKAGED:
        return load_model(PACKAGED_FOLDER)
    if name == "mgm":
        return load_mgm(fetch_mgm())
    folder = Path(name)
    if not folder.exists():
        # A mistyped path such as models/tiny must not be sent to the Hub as an id.
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(name)) or folder.parent.exists():
            raise TaxalmError(
                f"There is no model at {name}. Give a model folder, a Hub id such as "
                f"outpost-bio/Waypoint-6m, {PACKAGED} or mgm."
            )
        from taxalm.sources.hub import download_model  # slow to import, and seldom needed

        folder = download_model(str(name), REVISIONS.get(str(name)))
    for candidate in (folder, folder / "pretrained", folder / BACKBONE):
        if (candidate / encoding.FILE_NAME).exists():
            return load_model(candidate)
    if (folder / "vocab.json").exists():
        return load_waypoint(folder)
    raise TaxalmError(
        f"{name} holds neither {encoding.FILE_NAME} nor vocab.json, so it is no model of taxa. "
        "Give a folder that taxalm or Waypoint wrote."
    )
