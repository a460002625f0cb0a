"""Score every method on every marker, and write metrics/NAME.json and its report."""

from pathlib import Path
from typing import Any

from stages.common import param, run
from taxalm.files import atomic, write_json
from taxalm.reads.metaberta.design import Design
from taxalm.reports.reads.page import reads_page
from taxalm.reports.reads.results import ReadsPlan, load_study, summary


def main(name: str) -> None:
    plan = ReadsPlan(
        name=param("reads.name", str),
        markers=list(param("reads.markers", dict[str, Any])),
        encoders=param("reads.encoders", list[str]),
        controls=param("reads.controls", list[str]),
        finetuned=param("reads.finetuned", list[str]),
        baselines=param("reads.baselines", list[str]),
        learners=param("reads.learners", list[str]),
        design=param("reads.encoder", Design),
        fragments=param("reads.fragments", int),
    )
    study = load_study(Path(), plan)
    with (
        atomic(Path(f"metrics/{name}.json")) as summary_draft,
        atomic(Path(f"metrics/{name}.html")) as page_draft,
    ):
        write_json(summary_draft, summary(study))
        page_draft.write_bytes(reads_page(study))


if __name__ == "__main__":
    run(main)
