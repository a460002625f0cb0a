"""The device, the precision and how many tokens to compute at once."""

import ctypes
import logging
import os
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch

from taxalm.errors import TaxalmError

# On a CPU, more tokens than this add memory and no speed. A GPU takes 64 full-length samples.
_MICRO_BATCH_TOKENS = {"cpu": 2048, "cuda": 32_768}

# Below this, waking a second thread for each small operation costs more time than it saves.
_FLOPS_WORTH_THREADS = 2e9

log = logging.getLogger(__name__)


@cache
def best_device() -> torch.device:
    """The GPU if this build of torch has kernels for it, unless ``TAXALM_DEVICE`` says which."""
    choice = os.environ.get("TAXALM_DEVICE", "auto")
    if choice not in ("auto", "cpu", "cuda"):
        raise TaxalmError(f"TAXALM_DEVICE is {choice!r}. Set it to auto, cpu or cuda.")
    device = torch.device("cpu") if choice == "cpu" else _usable_device()
    if choice == "cuda" and device.type != "cuda":
        raise TaxalmError(
            "TAXALM_DEVICE is 'cuda', and this build of torch finds no GPU that it can use. "
            "Install a build for your GPU from pytorch.org, or set it to auto."
        )
    return device


def _usable_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    major, minor = torch.cuda.get_device_capability()
    built = [int(number) for number in re.findall(r"sm_(\d+)", str(torch.cuda.get_arch_list()))]
    if built and 10 * major + minor < min(built):
        log.warning(
            "This build of torch has no kernels for the %s, so the CPU is used. To use that GPU, "
            "install a build for an older CUDA from pytorch.org.",
            torch.cuda.get_device_name(),
        )
        return torch.device("cpu")
    return torch.device("cuda")


def describe_hardware(device: torch.device) -> str:
    """What decides the last digits of a training run, besides the libraries' versions."""
    precision = "bf16" if _in_bf16(device, training=True) else "fp32"
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)}, {precision}"
    return f"{torch.backends.cpu.get_cpu_capability()} x{torch.get_num_threads()}, {precision}"


def autocast(device: torch.device, training: bool) -> torch.autocast:
    """bf16 for training on hardware that has it, unless ``TAXALM_PRECISION`` says otherwise.

    Prediction is in fp32, where a sample's result does not depend on its neighbours in a batch.
    """
    # A CUDA graph must convert the weights anew at each replay, so it can have no cache of them.
    return torch.autocast(
        device.type,
        torch.bfloat16,
        enabled=_in_bf16(device, training),
        cache_enabled=device.type == "cpu",
    )


@contextmanager
def deterministic(device: torch.device) -> Iterator[None]:
    """Make a GPU's kernels add in a fixed order, so that two runs give the same gradients."""
    if device.type == "cpu":
        yield
        return
    settings: Any = torch.utils.deterministic
    mode, fill = torch.get_deterministic_debug_mode(), settings.fill_uninitialized_memory
    torch.set_deterministic_debug_mode("error")
    settings.fill_uninitialized_memory = False  # No kernel here reads it, and filling takes time.
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(mode)
        settings.fill_uninitialized_memory = fill


def _in_bf16(device: torch.device, training: bool) -> bool:
    choice = os.environ.get("TAXALM_PRECISION", "auto")
    if choice not in ("auto", "fp32", "bf16"):
        raise TaxalmError(f"TAXALM_PRECISION is {choice!r}. Set it to auto, fp32 or bf16.")
    return choice == "bf16" or (choice == "auto" and training and has_bf16(device))


@cache
def has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # A torch too old to list the CPU's features trains in fp32.
    return hasattr(torch.cpu, "get_capabilities") and bool(
        torch.cpu.get_capabilities().get("avx512_bf16")
    )


def micro_batches(lengths: np.ndarray, device: torch.device) -> list[np.ndarray]:
    """Divide samples, in order, into even runs that are small enough to compute at once."""
    ends = np.cumsum(lengths)
    count = -(-ends[-1] // _MICRO_BATCH_TOKENS[device.type])
    batch_of = (ends - 1) * count // ends[-1]
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(batch_of)) + 1)


def send(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """Copy to the device without waiting for it."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        tensor = tensor.pin_memory()
    return tensor.to(device, non_blocking=True)


@contextmanager
def threads_for(flops_per_step: float) -> Iterator[None]:
    """Run very small steps on one thread, unless the user has chosen a number of threads."""
    threads = torch.get_num_threads()
    if flops_per_step < _FLOPS_WORTH_THREADS and "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@cache
def keep_freed_memory() -> None:
    """Stop glibc from returning large blocks, whose pages every step would fault in again.

    This lasts for the whole process, so only taxalm's own commands and stages call it.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 2**31 - 1)
        mallopt(mmap_max, 0)
