"""Fit the reference model on every study, and write its folder."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from taxalm.arrays import save_arrays
from taxalm.datasets.open.catalogue import catalogue
from taxalm.files import atomic, write_json
from taxalm.profiles.table import COLLECTION, PEOPLE, SAMPLE, STUDY
from taxalm.reference.build.centres import fit_neighbours
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.studies import Studies
from taxalm.reference.build.training import train_network
from taxalm.reference.packaged import CENTRES, DOCUMENT, FORMAT_VERSION, NETWORK
from taxalm.reference.signature import fit_signature

MIN_AUROC = 0.62  # over held-out studies, for a signature to be kept


def build_reference(
    folder: Path,
    studies: Studies,
    benchmark: dict[str, Any],
    calibration: dict[str, Any],
    recipe: NetworkSettings,
) -> None:
    """Train the network and the signatures, and write them with what the benchmark found.

    Parameters
    ----------
    folder : Path
        The folder to write. `taxalm.reference.packaged` describes its files.
    studies : Studies
        The corpus.
    benchmark : dict
        The summary of the benchmark across studies, which picks the signatures.
    calibration : dict
        The calibrations and the limits of similarity and admixture, fitted on held-out samples.
    recipe : NetworkSettings
        The settings under which those samples were predicted.
    """
    signatures = {
        condition: {key: scores["signature"][key] for key in ("mean", "min", "max")}
        | {"studies": scores["studies"]}
        for condition, scores in benchmark["condition"]["labels"].items()
        if scores["signature"]["mean"] >= MIN_AUROC
    }
    network = train_network(studies, recipe)
    neighbours = fit_neighbours(network, studies, recipe.seed)
    named = studies.metadata.drop_duplicates(STUDY).set_index(STUDY).sort_index()
    document = {
        "format_version": FORMAT_VERSION,
        "samples": len(studies.metadata),
        "signatures": signatures,
        "precision": benchmark["precision"],
        "calibration": calibration,
        "people": named[PEOPLE].to_dict(),
        "sources": _sources(named).to_dict(),
        "taxa": network.taxa,
        "centres": neighbours.sources.to_dict("list"),
        "types": neighbours.types.kinds,
        "typical_length": round(neighbours.typical_length, 4),
    }
    centres = {
        "origin": neighbours.origin,
        "centres": neighbours.centres,
        "types": neighbours.types.directions,
    }
    with atomic(folder) as draft:
        write_json(draft / DOCUMENT, document)
        _save_halves(draft / NETWORK, network.weights)
        _save_halves(draft / CENTRES, centres)
        for condition in signatures:
            cohorts = studies.packed_cohorts(condition)
            _write_table(draft / f"{condition}.parquet", cohorts.rows)
            save_arrays(draft / f"{condition}.safetensors", fit_signature(cohorts).arrays())


def _sources(rows: pd.DataFrame) -> pd.Series:
    """Say where each row's table is published. A sample's id starts with its table's name."""
    tables = [file for file in catalogue() if file.role == "table"]
    repositories = {file.study: f"github.com/{file.repository}" for file in tables}
    sources = rows[SAMPLE].str.partition(":")[0].map(repositories).astype("str")
    return sources.mask(rows[COLLECTION] == "mgnify", "ebi.ac.uk/metagenomics").fillna("")


def _save_halves(path: Path, arrays: dict[str, np.ndarray]) -> None:
    save_arrays(path, {name: array.astype(np.float16) for name, array in arrays.items()})


def _write_table(path: Path, frame: pd.DataFrame) -> None:
    # With thousands of short columns, their descriptions would outweigh the values.
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    pq.write_table(
        table,
        path,
        compression="zstd",
        store_schema=False,
        write_statistics=False,
        use_dictionary=False,
    )
