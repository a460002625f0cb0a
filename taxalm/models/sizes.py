"""The named sizes in taxalm/conf/model: the paper's Table 3, and the set encoders."""

from importlib.resources import files

import yaml

from taxalm.models.architecture import Architecture

_sizes = {
    name: Architecture(**shape)
    for path in (files("taxalm") / "conf/model").iterdir()
    for name, shape in yaml.safe_load(path.read_bytes()).items()
}
SIZES = dict(sorted(_sizes.items(), key=lambda s: (s[1].kind, s[1].parameters, -s[1].heads)))
