"""Tokenise every task once, for all models and seeds that share the ENCODING folder."""

from pathlib import Path

from stages.common import param, run
from taxalm.evaluation.task import load_task_profiles
from taxalm.files import atomic, write_json
from taxalm.tokens.coverage import measure_coverage
from taxalm.tokens.encode import encode
from taxalm.tokens.encoding import load_encoding
from taxalm.tokens.sequences import save_sequences
from taxalm.tokens.synonyms import with_matching


def main(encoding: str, out: str) -> None:
    rules = with_matching(load_encoding(Path(encoding)), param("match_names", bool))
    coverage = {}
    with atomic(Path(out)) as draft:
        for name in param("tasks", list[str]):
            profiles = load_task_profiles(Path("data/tasks") / name)
            save_sequences(draft / f"{name}.safetensors", encode(profiles, rules))
            coverage[name] = measure_coverage(profiles, rules).totals()
        write_json(draft / "coverage.json", coverage)


if __name__ == "__main__":
    run(main)
