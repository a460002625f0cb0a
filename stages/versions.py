"""Record each numerical library's version in data/versions, for the stages that use it.

This reruns when requirements.txt changes. After upgrading a library by hand, run
`dvc repro --force versions`.
"""

import re
from importlib.metadata import version
from pathlib import Path

from stages.common import run
from taxalm.files import atomic

# The libraries that compute results, by the name under which they are imported.
LIBRARIES = {
    **{name: name for name in ("numpy", "scipy", "pandas", "pyarrow", "numba", "matplotlib")},
    **{name: name for name in ("torch", "transformers", "accelerate")},
    **{name: name for name in ("h5py", "rdata", "openpyxl")},
    "sklearn": "scikit-learn",
}


def main() -> None:
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", Path("requirements.txt").read_text(), re.M))
    with atomic(Path("data/versions")) as out:
        out.mkdir()
        for name in LIBRARIES.values():
            # A build tag such as +cpu is left out, so that two machines can share their results.
            installed = version(name).partition("+")[0]
            (out / name).write_text(f"pinned: {pins.get(name)}\ninstalled: {installed}\n")


if __name__ == "__main__":
    run(main)
