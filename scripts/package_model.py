"""Put a pretrained model into the package, with its weights in half precision to halve their size.

Usage: python -m scripts.package_model models/set-base/pretrained
"""

import shutil
import sys
import tempfile
from pathlib import Path

from taxalm.models.folder import load_model, save_model
from taxalm.models.locate import PACKAGED_FOLDER


def main(folder: str) -> None:
    model = load_model(Path(folder))
    model.network.half()
    # Saving replaces a whole folder, and the model card must stay.
    with tempfile.TemporaryDirectory() as scratch:
        save_model(Path(scratch, "model"), model)
        shutil.copytree(Path(scratch, "model"), PACKAGED_FOLDER, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
