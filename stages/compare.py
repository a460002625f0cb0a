"""Compare two runs on the same test rows: python -m stages.compare [OLD [NEW]]

OLD and NEW are git revisions, names of DVC experiments, or `workspace`. They default to HEAD and
the workspace, as in `dvc metrics diff`.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException

from stages.common import PARAMS, run
from stages.report import study_plan
from taxalm.errors import TaxalmError
from taxalm.files import write_bytes
from taxalm.reports.study.comparison import ScoredRun, comparison_table

WORKSPACE = "workspace"


def score(revision: str) -> ScoredRun:
    """Score a revision's predictions from DVC's cache, without checking it out."""
    try:
        files = DVCFileSystem(rev=None if revision == WORKSPACE else revision)
        plan = study_plan(files.read_bytes(f"/{PARAMS}"))
        with TemporaryDirectory() as folder:
            for path in ScoredRun.inputs(plan):
                write_bytes(folder / path, files.read_bytes(f"/{path.as_posix()}"))
            return ScoredRun.load(revision, Path(folder), plan)
    except FileNotFoundError as error:
        raise TaxalmError(
            f"The results of {revision} are not in DVC's cache ({error}). Run `dvc repro` or "
            "`dvc pull` on that revision first."
        ) from error
    except DvcException as error:
        raise TaxalmError(
            f"Cannot read {revision!r} ({error}). `dvc exp list` names the experiments."
        ) from error


def main(old: str = "HEAD", new: str = WORKSPACE) -> None:
    print(comparison_table(score(old), score(new)))


if __name__ == "__main__":
    run(main)
