"""Score every run, and write the summary, the loss curve, the full grid and the HTML report."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from stages.common import param, run
from taxalm.files import atomic, write_json
from taxalm.reports.study.metrics import grid, loss_curve, score_table, summary
from taxalm.reports.study.page import study_page
from taxalm.reports.study.results import Init, StudyPlan, load_study


def study_plan(params: bytes | None = None) -> StudyPlan:
    """Read what the pipeline was asked to run, from params.yaml or from another revision of it."""
    return StudyPlan(
        data=param("data.name", str, params),
        recipe=param("recipe", str, params),
        models=list(param("models", dict[str, Any], params)),
        comparisons=param("comparisons", list[str], params),
        inits=param("study.inits", list[Init], params),
        seeds=param("study.seeds", list[int], params),
        tasks=param("tasks", list[str], params),
    )


def main() -> None:
    plan = replace(study_plan(), networks_alone=param("study.networks_alone", list[Init]))
    study = load_study(Path(), plan)
    with (
        atomic(Path("metrics/summary.json")) as summary_draft,
        atomic(Path("metrics/loss.csv")) as loss_draft,
        atomic(Path("metrics/study.csv")) as grid_draft,
        atomic(Path("metrics/report.html")) as page_draft,
    ):
        write_json(summary_draft, summary(study))
        loss_curve(study).to_csv(loss_draft, index=False, lineterminator="\n")
        grid(study).to_csv(grid_draft, index=False, lineterminator="\n")
        page_draft.write_bytes(study_page(study))
    print(score_table(study))
    # `dvc exp run` deletes another model's metrics unless their time has changed since DVC wrote
    # them. Each would then fill a row of `dvc metrics diff` as removed.
    for path in Path("metrics/stages").glob("*.json"):
        path.touch()


if __name__ == "__main__":
    run(main)
