"""This process's place in a training run, which is alone unless a launcher started several."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from torch import Tensor, nn

from taxalm.models.hardware import best_device

# torchrun and accelerate set the first of these variables, and MPI's launchers set the others.
_PROCESS_COUNTS = ("WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")


class Processes:
    """A single process, which has nothing to exchange."""

    def __init__(self) -> None:
        self.device = best_device()
        self.index = 0
        self.count = 1

    @property
    def is_main_process(self) -> bool:
        return self.index == 0

    def replicate(self, module: nn.Module) -> nn.Module:
        """Wrap the module so that its backward pass averages the gradients over the processes."""
        return module

    def no_sync(self, replicated: nn.Module) -> AbstractContextManager[Any]:
        """Inside this context, gradients add up without being exchanged."""
        return nullcontext()

    def sum(self, value: Tensor) -> Tensor:
        return value


class _LaunchedProcesses(Processes):
    def __init__(self) -> None:
        from accelerate import Accelerator  # A single process is spared this slow import.

        self._accelerator = Accelerator(cpu=best_device().type == "cpu", mixed_precision="no")
        self.device = self._accelerator.device
        self.index = self._accelerator.process_index
        self.count = self._accelerator.num_processes

    def replicate(self, module: nn.Module) -> nn.Module:
        return self._accelerator.prepare_model(module)

    def no_sync(self, replicated: nn.Module) -> AbstractContextManager[Any]:
        return self._accelerator.no_sync(replicated)

    def sum(self, value: Tensor) -> Tensor:
        return self._accelerator.reduce(value, "sum")


def join_processes() -> Processes:
    """Each call gives a new object, since an ``Accelerator`` keeps every module that it wraps."""
    if any(int(os.environ.get(name, 1)) > 1 for name in _PROCESS_COUNTS):
        return _LaunchedProcesses()
    return Processes()
