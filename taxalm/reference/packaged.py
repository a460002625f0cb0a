"""The reference model's folder, and the one that the package holds.

``reference.json`` has the names, the sources, the calibration and the held-out scores.
``network.safetensors`` and ``centres.safetensors`` tell habitats. Each condition has its signature
in ``<condition>.safetensors``, and the cohorts behind it in ``<condition>.parquet``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from taxalm.arrays import load_arrays
from taxalm.errors import TaxalmError
from taxalm.files import check_format, read_json, reading
from taxalm.reference.calibration import Calibration
from taxalm.reference.cohorts import Cohorts
from taxalm.reference.community_types import CommunityTypes
from taxalm.reference.habitats import HabitatModel
from taxalm.reference.neighbours import Neighbours
from taxalm.reference.network import HabitatNetwork
from taxalm.reference.signature import Signature, fit_signature
from taxalm.reference.taxa import Communities

FORMAT_VERSION = 3
DOCUMENT = "reference.json"
NETWORK = "network.safetensors"
CENTRES = "centres.safetensors"


class Transfer(NamedTuple):
    """A signature's AUROC on studies that it had not seen."""

    mean: float
    min: float
    max: float
    studies: int

    def __str__(self) -> str:
        return f"{self.mean:.2f} ({self.min:.2f} to {self.max:.2f} in {self.studies} studies)"


@dataclass(frozen=True)
class ReferenceModel:
    """What was learned from public studies. Each part is read when it is first used."""

    folder: Path

    @cached_property
    def document(self) -> dict[str, Any]:
        document = read_json(self.folder / DOCUMENT)
        check_format(self.folder / DOCUMENT, document["format_version"], FORMAT_VERSION)
        return document

    @property
    def transfer(self) -> dict[str, Transfer]:
        """The conditions that have a signature, each with its held-out AUROC."""
        return {name: Transfer(**scores) for name, scores in self.document["signatures"].items()}

    @cached_property
    def habitats(self) -> HabitatModel:
        document, centres = self.document, self._arrays(CENTRES)
        calibration = document["calibration"]
        return HabitatModel(
            network=HabitatNetwork(document["taxa"], self._arrays(NETWORK)),
            neighbours=Neighbours(
                origin=centres["origin"],
                typical_length=document["typical_length"],
                centres=centres["centres"],
                sources=pd.DataFrame(document["centres"]),
                types=CommunityTypes(document["taxa"], centres["types"], document["types"]),
            ),
            alone=Calibration(**calibration["alone"]),
            in_table=Calibration(**calibration["in_table"]),
            min_similarity=calibration["min_similarity"],
            admixture_limits=calibration["admixture_limits"],
        )

    def signature(self, condition: str, leave_out: Sequence[str] = ()) -> Signature:
        """Load a condition's signature, or fit it again without some studies.

        Parameters
        ----------
        condition : str
            Such as ``"crc"``.
        leave_out : sequence of str
            Names of studies. The signature is fitted afresh without them, and without every study
            of the same people.
        """
        self._check(condition)
        people_of = self.document["people"]
        if unknown := [name for name in leave_out if name not in people_of]:
            names = ", ".join(self.signature(condition).studies)
            raise TaxalmError(
                f"{unknown[0]!r} is not a study of the reference. Choose among {names}."
            )
        people = {people_of[name] for name in leave_out}
        whole = Signature.from_arrays(load_arrays(self.folder / f"{condition}.safetensors"))
        behind = {people_of[name] for name in whole.studies}
        if not behind & people:
            return whole
        if len(behind - people) < 2:
            raise TaxalmError(
                f"Without {', '.join(leave_out)}, fewer than two studies of {condition} are left. "
                "Leave out fewer."
            )
        return fit_signature(self._cohorts(condition).without(sorted(people)))

    def recognise(self, condition: str, communities: Communities) -> list[str]:
        """List the studies behind a signature that some of these samples are from."""
        self._check(condition)
        return self._cohorts(condition).recognise(communities)

    def _check(self, condition: str) -> None:
        if condition not in self.transfer:
            raise TaxalmError(
                f"There is no signature of {condition!r}. Choose among {', '.join(self.transfer)}."
            )

    def _cohorts(self, condition: str) -> Cohorts:
        path = self.folder / f"{condition}.parquet"
        with reading(path, pa.ArrowException):
            return Cohorts(pd.read_parquet(path))

    def _arrays(self, name: str) -> dict[str, np.ndarray]:
        stored = load_arrays(self.folder / name)
        return {key: array.astype(np.float32) for key, array in stored.items()}


@cache
def packaged() -> ReferenceModel:
    return ReferenceModel(Path(__file__).with_name("weights"))
