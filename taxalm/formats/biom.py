"""BIOM 1 (JSON) and 2 (HDF5), which is also what a QIIME 2 feature table holds."""

import io
import json
from collections.abc import Mapping
from typing import Any

import pandas as pd
from scipy import sparse

from taxalm.errors import TaxalmError
from taxalm.files import intact
from taxalm.formats.content import Content, check_size
from taxalm.formats.counts import check_ids
from taxalm.formats.cumulative import count_once
from taxalm.formats.lineages import join_columns, taxonomic_columns
from taxalm.formats.sheet import key_of
from taxalm.formats.table import Table
from taxalm.formats.taxa import name_taxa


def read_biom(content: Content) -> Table:
    # The library raises anything from KeyError to its own classes on a faulty file.
    with intact(content.path, Exception):
        table = _from_json(content) if content.kind == "json" else _from_hdf5(content)
    counts = sparse.csr_array(table.matrix_data.T)
    features = [str(name) for name in table.ids("observation")]
    lineages = _lineages(table.metadata(axis="observation") or [{}])
    notes = ["Lineages come from the observations' metadata."] if lineages else []
    if lineages is None and name_taxa(features):
        lineages = features
        notes.append("The observations' ids are their lineages.")
    metadata = pd.DataFrame([dict(entry or {}) for entry in table.metadata() or []])
    version = "BIOM 1" if content.kind == "json" else "BIOM 2"
    ids = [str(name) for name in table.ids()]
    result = Table(version, counts, ids, features, lineages, notes, metadata)
    return count_once(result) if any("|" in text for text in features) else result


def _from_json(content: Content) -> Any:
    import biom

    document = json.loads(content.data)
    if not {"rows", "columns", "data"} <= document.keys():
        raise TaxalmError(f"{content.path} is JSON, but no BIOM table. Give an abundance table.")
    check_ids([str(column["id"]) for column in document["columns"]], content.path)
    return biom.Table.from_json(document)


def _from_hdf5(content: Content) -> Any:
    import biom
    import h5py

    with h5py.File(io.BytesIO(content.data)) as file:
        if "observation" not in file:
            raise TaxalmError(
                f"{content.path} is HDF5, but no BIOM table. Give an abundance table."
            )
        # HDF5 compresses inside the file.
        sizes: list[int] = []
        file.visititems(lambda _, node: sizes.append(getattr(node, "nbytes", 0)))
        check_size(content.path, "hdf5", sum(sizes))
        if len(ids := file["sample/ids"]):
            check_ids(ids.asstr("utf-8")[:].tolist(), content.path)
        return biom.Table.from_hdf5(file)


def _lineages(observations: list[Mapping[str, Any]]) -> list[str] | None:
    names = dict.fromkeys(name for entry in observations for name in entry or {})
    whole = [name for name in names if key_of(name) in ("taxonomy", "taxon", "consensuslineage")]
    columns = {
        name: [_as_text((entry or {}).get(name)) for entry in observations]
        for name in whole[:1] or names
    }
    chosen = list(columns) if whole else taxonomic_columns(columns)
    return join_columns({name: columns[name] for name in chosen}) if chosen else None


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ";".join(map(_as_text, value))
    return "" if value is None else str(value)
