import json
import re

import pandas as pd
import pytest

from stages.report import main
from taxalm.errors import TaxalmError
from taxalm.files import write_json
from tests.reports.finished_run import write_run


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def report(root):
    main()
    folder = root / "metrics"
    return json.loads((folder / "summary.json").read_text()), (folder / "report.html").read_text()


def figure_numbers(page):
    return sorted(map(int, re.findall(r"<figcaption>Figure (\d)", page)))


def test_one_simulated_model_gives_the_same_bytes_twice(root):
    write_run(root, tasks=["biome", "rate", "flat"])
    summary, page = report(root)
    assert summary["data"] == "demo (simulated)"
    assert (summary["model"], summary["smoke_test"]) == ("tiny", False)
    assert summary["corpus"] == {"samples": 100}
    assert summary["pretrain"] == {"val_loss": 3.2905}
    biome, rate, flat = summary["task"].values()
    assert flat is None
    assert summary["score"]["pretrained"] == pytest.approx((biome + rate) / 2, abs=1e-4)
    assert summary["score"]["pretrained"] > summary["score"]["linear"] > summary["score"]["scratch"]
    grid = pd.read_csv(root / "metrics/study.csv").query("init == 'pretrained'").set_index("task")
    half = (grid["high"] - grid["low"]) / 2
    expected = {"score": half["mean"], "biome": half["biome"], "rate": half["rate"], "flat": None}
    assert summary["noise"] == pytest.approx(expected, abs=0.0051)
    assert pd.read_csv(root / "metrics/loss.csv")["step"].tolist() == [20, 40, 60, 80, 100]

    assert figure_numbers(page) == [1, 2, 3, 5, 6, 7, 8, 9]
    for words in ("are simulated", "Budget-limited (tiny)", "2 of 3 tasks", "73.2%", "too simple"):
        assert words in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert report(root) == (summary, page)


def test_a_study_has_a_fixed_headline_and_the_full_grid(root):
    write_run(
        root,
        data={"name": "open"},
        recipe="paper",
        models={"6m": {}, "45m": {}},
        comparisons=["mgm"],
        study={"inits": ["pretrained", "scratch"], "seeds": [0, 1]},
    )
    write_json(root / "data/tasks/report.json", {"notes": ["The values are not proportions."]})
    summary, page = report(root)
    assert (summary["model"], summary["smoke_test"]) == ("45m", True)
    assert summary["published_values"] == "not proportions"
    assert summary["score"]["pretrained_seen_labels"] > summary["score"]["pretrained"]
    assert figure_numbers(page) == list(range(1, 10))
    for words in ("not Compass", "model-labelled", "Smoke test (45m)", "Without unseen labels"):
        assert words in page
    assert "simulated" not in page

    grid = pd.read_csv(root / "metrics/study.csv")
    assert len(grid) == 2 * ((5 + 5) * 3 + 1)  # seeds × (methods × (tasks + mean) + covariate only)
    assert grid["score"].between(grid["low"], grid["high"]).all()
    means = grid.query("method == 'mgm' and task == 'mean'")["score"]
    assert summary["score"]["mgm"] == pytest.approx(means.mean(), abs=1e-4)


@pytest.mark.parametrize("task", ["rate", "flat"])
def test_a_run_without_pretraining_still_reports(root, task):
    write_run(root, tasks=[task], study={"inits": ["scratch"], "seeds": [0]})
    summary, page = report(root)
    assert not {"pretrain", "task"} & set(summary)
    assert (summary["score"]["scratch"] is None) == (task == "flat")
    assert figure_numbers(page) == ([6] if task == "flat" else [2, 5, 6])
    assert pd.read_csv(root / "metrics/loss.csv").empty


def test_a_cut_off_result_is_named_and_nothing_is_written(root):
    write_run(root)
    path = root / "results/finetune/tiny-scratch-rate-0.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(TaxalmError, match=r"tiny-scratch-rate-0\.safetensors is cut off"):
        main()
    assert not (root / "metrics").exists()
