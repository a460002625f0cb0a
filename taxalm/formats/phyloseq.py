"""R's ``.rds`` and ``.RData`` files: phyloseq objects, and DADA2's two matrices."""

import warnings
from collections.abc import Container, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from taxalm.errors import TaxalmError, examples
from taxalm.files import intact
from taxalm.formats.content import Content
from taxalm.formats.lineages import join_columns, taxonomic_columns
from taxalm.formats.table import Table
from taxalm.formats.taxa import mostly_lineages, name_taxa


@dataclass
class _Abundances:
    matrix: Any  # an xarray.DataArray
    taxa_are_rows: bool


def read_phyloseq(content: Content, known: Container[str]) -> Table:
    """``known`` holds the feature ids of the taxonomy file, which orient a plain matrix."""
    found = _load(content)
    if isinstance(found, SimpleNamespace) and hasattr(found, "otu_table"):
        table = _from_matrix(content, "phyloseq", found.otu_table)
        if isinstance(found.tax_table, pd.DataFrame):
            lineage_of = _lineages(content, found.tax_table)
            table.lineages = [lineage_of.get(name, "") for name in table.features]
            table.notes.append("Lineages come from the object's taxonomy table.")
        if isinstance(found.sam_data, pd.DataFrame):
            table.metadata = found.sam_data.reindex(table.ids)
        return table
    if isinstance(found, _Abundances):
        return _from_matrix(content, "phyloseq", found)
    if len(getattr(found, "coords", ())) == 2:
        rows = [str(name) for name in found[found.dims[0]].values]
        taxa_are_rows = any(name in known for name in rows) or mostly_lineages(rows)
        return _from_matrix(content, "R matrix", _Abundances(found, taxa_are_rows))
    raise TaxalmError(
        f"{content.path} holds no phyloseq object and no numeric matrix with row and column names. "
        "Save one with saveRDS(), or write the table with write.csv()."
    )


def read_r_taxonomy(content: Content) -> dict[str, str]:
    found = _load(content)
    found = getattr(found, "tax_table", found)
    if not isinstance(found, pd.DataFrame):
        raise TaxalmError(
            f"{content.path} holds no taxonomy. Save the result of assignTaxonomy() with saveRDS()."
        )
    return _lineages(content, found)


def _load(content: Content) -> Any:
    """The file's one object, or the one phyloseq object of a workspace."""
    import rdata

    constructors = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "otu_table": lambda value, slots: _Abundances(value, bool(slots["taxa_are_rows"][0])),
        "taxonomyTable": _text_matrix,
        "sample_data": _sample_data,
    }
    is_workspace = content.data.startswith(b"RD")
    # rdata warns of every class that it has no constructor for, such as the tree.
    with intact(content.path, Exception), warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(content.data)
        found = rdata.conversion.convert(parsed, constructors, default_encoding="utf-8")
        if isinstance(found, np.ndarray) and found.dtype.kind in "OU" and parsed.object.attributes:
            slots = rdata.conversion.convert(parsed.object.attributes)
            return _text_matrix(found, slots) if "dimnames" in slots else found
    if not is_workspace:
        return found
    names = [str(name) for name, value in found.items() if hasattr(value, "otu_table")]
    names = names or [str(name) for name in found]
    if len(names) != 1:
        raise TaxalmError(
            f"{content.path} holds {len(names)} objects ({examples(names)}). Save the phyloseq "
            "object to use on its own, with saveRDS()."
        )
    return found[names[0]]


def _text_matrix(values: np.ndarray, slots: Mapping[str, Any]) -> pd.DataFrame:
    names = slots["dimnames"]
    rows, columns = names.values() if isinstance(names, Mapping) else names
    return pd.DataFrame(values.reshape(slots["dim"], order="F"), index=rows, columns=columns)


def _sample_data(columns: Mapping[str, Any], slots: Mapping[str, Any]) -> pd.DataFrame:
    frame = pd.DataFrame({str(name): pd.Series(values) for name, values in columns.items()})
    return frame.set_axis([str(name) for name in slots["row.names"]])


def _from_matrix(content: Content, name: str, found: _Abundances) -> Table:
    matrix = found.matrix.T if found.taxa_are_rows else found.matrix
    if len(getattr(matrix, "coords", ())) != 2:
        raise TaxalmError(f"{content.path}: the table lacks row or column names. Add them in R.")
    ids, features = ([str(name) for name in matrix[axis].values] for axis in matrix.dims)
    lineages = features if name_taxa(features) else None
    notes = [f"Taxa are {'rows' if found.taxa_are_rows else 'columns'}."]
    return Table(name, sparse.csr_array(matrix.values), ids, features, lineages, notes)


def _lineages(content: Content, taxonomy: pd.DataFrame) -> dict[str, str]:
    text = taxonomy.astype("str").fillna("")
    columns = {str(name): text[name].tolist() for name in text}
    columns = {name: columns[name] for name in taxonomic_columns(columns)}
    if not columns:
        raise TaxalmError(
            f"{content.path}: the taxonomy's columns ({examples(list(map(str, text)))}) are no "
            "ranks. Name them Kingdom, Phylum, Class, Order, Family, Genus and Species."
        )
    return dict(zip(map(str, text.index), join_columns(columns), strict=True))
