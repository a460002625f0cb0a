"""Makes `python stages/filter.py` work like `python -m stages.filter`.

Python puts a script's own folder first on the path, so a script's `import stages` finds this
file. It puts the checkout there instead, so that the script gets the real package and the library
beside it, and not a copy that is installed from somewhere else.
"""

import sys
from importlib import import_module
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)
del sys.modules["stages"]
import_module("stages")
