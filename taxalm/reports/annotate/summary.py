"""The few lines that `taxalm annotate` prints."""

from taxalm.errors import examples
from taxalm.profiles.table import SAMPLE
from taxalm.reference.annotation import CAVEAT, Annotation
from taxalm.reference.habitats import UNKNOWN
from taxalm.reference.packaged import ReferenceModel

NO_SUBJECTS = (
    "No check for swaps: it needs subjects with several samples, most of which resemble their own "
    "subject best."
)


def summary_lines(annotation: Annotation, reference: ReferenceModel) -> list[str]:
    table = annotation.table

    def listed(column: str) -> str:
        names = table[SAMPLE][table[column].fillna(False)].tolist()
        return f"{len(names):,} ({examples(names)})" if names else "none"

    counts = table["habitat"].value_counts()
    lines = [
        f"Habitats: {', '.join(f'{name} {count:,}' for name, count in counts.items())}.",
        f"Outliers: {listed('outlier')}.",
    ]
    if UNKNOWN in counts:
        reason = table["note"][table["habitat"] == UNKNOWN].mode()[0]
        lines.insert(1, f"The commonest reason for an unknown habitat: {reason}.")
    if "subject_mismatch" in table and not table["subject_mismatch"].count():
        lines.append(NO_SUBJECTS)
    elif "subject_mismatch" in table:
        lines.append(
            f"More like another subject: {listed('subject_mismatch')}, of the "
            f"{table['subject_mismatch'].count():,} samples that could be checked."
        )
    scored = table["caveat"].count()
    if not scored:
        return [*lines, "No signatures: they need human gut samples with named genera."]
    return [
        *lines,
        f"Scored {scored:,} of {len(table):,} samples. {CAVEAT}",
        *(
            f"  signature_{name:<4} AUROC on held-out studies {transfer}"
            for name, transfer in reference.transfer.items()
        ),
    ]
