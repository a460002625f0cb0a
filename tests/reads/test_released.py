"""Folders of format 1 give what release 0.2.0, which saved them, wrote for version_1/reads.fasta.

The classifier is of 60 simulated genes, and the encoders have large random weights.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest

SAVED = Path(__file__).parent / "version_1"


@pytest.mark.parametrize(
    ("command", "model", "expected"),
    [
        ("classify", "classifier", "classified.tsv"),
        ("profile", "classifier", "profile.tsv"),
        ("embed", "rotary", "rotary.tsv"),
        ("embed", "absolute", "absolute.tsv"),
    ],
)
def test_a_released_folder_predicts_as_it_did(taxalm, command, model, expected):
    shutil.copytree(SAVED, ".", dirs_exist_ok=True)
    shutil.unpack_archive("classifier.tar.xz", filter="data")
    taxalm(f"reads {command} reads.fasta --model {model} -o out.tsv")
    found, saved = (pd.read_csv(name, sep="\t") for name in ("out.tsv", expected))
    pd.testing.assert_frame_equal(found, saved, rtol=0, atol=1e-5)
