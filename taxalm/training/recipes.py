"""The recipes in taxalm/conf/recipe, which the pipeline's configuration reads too."""

from dataclasses import dataclass
from importlib.resources import files

import yaml

from taxalm.training.finetuning import FineTuning
from taxalm.training.settings import Optimisation


@dataclass(frozen=True)
class Recipe:
    pretrain: Optimisation
    finetune: FineTuning
    match_names: bool  # whether a task's unknown names are matched to the vocabulary


RECIPES = {
    conf["recipe"]: Recipe(
        Optimisation(**conf["pretrain"]), FineTuning(**conf["finetune"]), conf["match_names"]
    )
    for path in (files("taxalm") / "conf/recipe").iterdir()
    for conf in [yaml.safe_load(path.read_bytes())]
}
