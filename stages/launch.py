"""What the training stages share: their checkpoints, and a launcher that DVC does not see."""

import os
import shlex
import sys
from pathlib import Path

from taxalm.models.hardware import keep_freed_memory


def checkpoint_folder() -> Path:
    """In the main checkout even under `dvc exp run --temp`, so that such a run resumes too."""
    return Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints"


def relaunch(module: str) -> None:
    """Start the stage again under ``TAXALM_LAUNCHER``, such as `torchrun --nproc-per-node 4`.

    In the process that goes on to train, set up the allocator.
    """
    if launcher := shlex.split(os.environ.pop("TAXALM_LAUNCHER", "")):
        os.execvp(launcher[0], [*launcher, "-m", module, *sys.argv[1:]])
    keep_freed_memory()
