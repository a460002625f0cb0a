"""dvc.yaml and conf/ say what the code does."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest
import yaml

from taxalm.models.architecture import SIZES, Architecture
from taxalm.training.recipes import RECIPES
from tests.pipeline.imports import ROOT, imported_files

STAGES = {
    name: stage.get("do", stage)
    for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items()
}


def script_of(stage):
    return STAGES[stage]["cmd"].split()[2]


@pytest.mark.parametrize("stage", STAGES)
def test_deps_cover_the_scripts_imports_and_their_data_files(stage):
    needed = imported_files(script_of(stage))
    assert len(needed) > 2
    for module in list(needed):
        text = (ROOT / module).read_text()
        beside = [path for path in (ROOT / module.parent).glob("*.*") if path.suffix != ".py"]
        needed |= {module.parent / path.name for path in beside if path.name in text}
    deps = [Path(dep) for dep in STAGES[stage]["deps"]]
    assert not [str(path) for path in needed if not any(map(path.is_relative_to, deps))]


@pytest.mark.parametrize("stage", STAGES)
def test_params_cover_what_the_script_reads(stage):
    source = (ROOT / f"{script_of(stage).replace('.', '/')}.py").read_text()
    declared = [re.sub(r"\$\{.*\}", "*", key) for key in STAGES[stage].get("params", [])]
    for key in re.findall(r'param\(\s*f?"([^"]+)"', source):
        read = re.sub(r"\{.*\}", "*", key)
        assert any(f"{read}.".startswith(f"{section}.") for section in declared), key


@pytest.mark.parametrize("stage", STAGES)
def test_only_stages_that_hold_a_network_import_torch(stage):
    sources = [(ROOT / path).read_text() for path in imported_files(script_of(stage))]
    holds_a_network = bool(re.search("pretrain|finetune|^comparison|embed|control", stage))
    assert (
        any(re.search(r"^(import|from) torch", text, re.M) for text in sources) == holds_a_network
    )


@pytest.mark.parametrize(
    ("stage", "unrelated"),
    [
        ("download", ["taxalm/profiles/taxonomy.py", "taxalm/formats/read.py"]),
        ("pretrain", ["taxalm/reports/figures.py", "taxalm/training/finetuning.py"]),
        ("finetune", ["taxalm/evaluation/metrics.py"]),
        ("reads_download", ["taxalm/profiles/taxonomy.py", "taxalm/formats/fastx.py"]),
        (
            "reads_pretrain",
            ["taxalm/reads/classifier/model.py", "taxalm/reads/metaberta/finetuning.py"],
        ),
        ("reads_finetune", ["taxalm/reads/classifier/model.py", "taxalm/formats/sheet.py"]),
    ],
)
def test_costly_stages_do_not_depend_on_cheap_code(stage, unrelated):
    for path in map(Path, unrelated):
        assert (ROOT / path).exists()
        assert not any(map(path.is_relative_to, STAGES[stage]["deps"]))


def test_conf_and_the_library_hold_the_same_sizes_and_recipes():
    sizes = {}
    for path in (ROOT / "conf/model").iterdir():
        sizes |= yaml.safe_load(path.read_text())
    assert {name: Architecture(**size) for name, size in sizes.items()} == SIZES
    for name, recipe in RECIPES.items():
        conf = yaml.safe_load((ROOT / f"conf/recipe/{name}.yaml").read_text())
        assert conf == {"recipe": name, **asdict(recipe)}
