"""Read one marker gene's sequences and lineages, cut fragments, and deal out the folds."""

from pathlib import Path

from stages.common import param, run, write_report
from taxalm.files import atomic
from taxalm.profiles.taxonomy import Rank
from taxalm.reads.comparison.markers import Protocol, build_marker, find_reference, save_marker
from taxalm.reads.reference_file import read_reference


def main(name: str) -> None:
    ranks, protocol = param(f"reads.markers.{name}", list[Rank]), param("reads.protocol", Protocol)
    raw = Path("data/raw/reads") / param("reads.name", str) / name
    reference, notes = read_reference(*find_reference(raw))
    marker, kept = build_marker(reference, ranks, protocol)
    with atomic(Path("data/reads/markers") / name) as draft:
        save_marker(draft, marker)
        write_report(draft, [*notes, *kept])


if __name__ == "__main__":
    run(main)
