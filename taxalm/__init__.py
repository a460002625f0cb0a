"""Language models of the microbiome.

Names are imported on first use, so that the command line and the data stages start without torch.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "read": "formats.frames",
    "read_metadata": "formats.frames",
    "load": "api.estimators",
    "TaxaClassifier": "api.estimators",
    "TaxaEmbedder": "api.estimators",
    "TaxaRegressor": "api.estimators",
    "TaxalmError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'taxalm' has no attribute {name!r}")
    return getattr(import_module(f"taxalm.{_HOMES[name]}"), name)
