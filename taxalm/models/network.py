"""What the training loop needs to know of any network, and the file of its weights."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor, nn

from taxalm.files import reading
from taxalm.models.architecture import Shape


class Network(nn.Module, ABC):
    architecture: Shape

    @property
    @abstractmethod
    def blocks(self) -> nn.ModuleList:
        """The transformer's layers: Muon updates their matrices, and a GPU compiles them."""


def save_weights(path: Path, weights: Mapping[str, Tensor]) -> None:
    on_host = {name: tensor.cpu() for name, tensor in weights.items()}
    path.write_bytes(safetensors.torch.save(on_host, {"format": "pt"}))


def load_weights(path: Path) -> dict[str, Tensor]:
    with reading(path, SafetensorError):
        return safetensors.torch.load(path.read_bytes())
