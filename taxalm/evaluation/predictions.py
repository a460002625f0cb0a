"""What one method predicted for a task's test rows.

Methods store predictions and not scores, so a change to a metric retrains nothing.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from taxalm.files import reading, write_bytes


@dataclass(frozen=True, eq=False)
class Predictions:
    """Outputs by target, for the rows ``task.positions("test")`` in that order.

    Attributes:
        outputs: (rows, classes) probabilities in the order of ``task.levels(target)``, or (rows,)
            values for regression. A target with no training label has no entry.
        details: JSON facts about the run, such as the chosen hyperparameters.
    """

    outputs: dict[str, np.ndarray]
    details: dict[str, Any] = field(default_factory=dict)


def save_predictions(path: Path, predictions: Predictions) -> None:
    arrays = {name: np.ascontiguousarray(values) for name, values in predictions.outputs.items()}
    write_bytes(path, safetensors.numpy.save(arrays, {"details": json.dumps(predictions.details)}))


def load_predictions(path: Path) -> Predictions:
    with reading(path, SafetensorError), safe_open(path, "numpy") as file:
        return Predictions(
            safetensors.numpy.load_file(path), json.loads(file.metadata()["details"])
        )
