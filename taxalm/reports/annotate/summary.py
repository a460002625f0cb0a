"""The few lines that `taxalm annotate` prints."""

import pandas as pd

from taxalm.errors import examples
from taxalm.profiles.table import SAMPLE
from taxalm.reference.annotation import CAVEAT, Annotation
from taxalm.reference.kinds import UNKNOWN
from taxalm.reference.packaged import ReferenceModel

NO_SUBJECTS = (
    "Swaps were not checked. That needs subjects with several samples, most of which resemble "
    "their own subject best."
)
_LISTED_OUTLIERS = 5
_LISTED_CONTAMINANTS = 5


def summary_lines(annotation: Annotation, reference: ReferenceModel) -> list[str]:
    """Summarise the habitats, the outliers, the contaminants and the signatures."""
    table = annotation.table
    lines = [*_habitat_lines(annotation), *_outlier_lines(annotation)]
    if "subject_mismatch" in table and not table["subject_mismatch"].count():
        lines.append(NO_SUBJECTS)
    if annotation.contaminants is not None:
        lines.append(_contaminant_line(annotation.contaminants))
    return [*lines, *_signature_lines(annotation, reference)]


def _habitat_lines(annotation: Annotation) -> list[str]:
    table = annotation.table
    lines = [f"Habitats: {_counts(table['habitat'])}."]
    unknown = table[table["habitat"] == UNKNOWN]
    if (unknown["broad_habitat"] != UNKNOWN).any():
        lines.append(f"Broad habitats of the unknown samples: {_counts(unknown['broad_habitat'])}.")
    if len(unknown):
        # A note also holds flags, such as that of a duplicate, which do not make a habitat unknown.
        other_flags = annotation.flags.drop(columns=["not judged", "too few reads", "novel"])
        reasons = unknown["note"].str.split("; ").explode()
        reasons = reasons[~reasons.isin(other_flags.stack())].str.replace(r" \(.*", "", regex=True)
        lines.append(f"Most common reason for an unknown habitat: {reasons.mode()[0]}.")
    return lines


def _outlier_lines(annotation: Annotation) -> list[str]:
    flagged = annotation.table[annotation.table["outlier"]]
    if flagged.empty:
        return ["Outliers: none."]
    if len(flagged) <= _LISTED_OUTLIERS:
        lines = []
        for _, row in flagged.iterrows():
            taxa = f" ({row['outlier_taxa']})" if pd.notna(row["outlier_taxa"]) else ""
            lines.append(f"  {row[SAMPLE]}: {row['note']}{taxa}")
    else:
        ids = {name: flagged[SAMPLE][annotation.flags[name].notna()] for name in annotation.flags}
        lines = [
            f"  {name}: {len(each):,} ({examples(each.tolist())})"
            for name, each in ids.items()
            if len(each)
        ]
    return [f"Outliers: {len(flagged):,} of {len(annotation.table):,} samples.", *lines]


def _contaminant_line(taxa: pd.DataFrame) -> str:
    if taxa.empty:
        return "Likely contaminants: none."
    from taxalm.reports.page import taxon  # The page's libraries would slow every other run.

    names = examples([str(taxon(token)) for token in taxa["taxon"]], _LISTED_CONTAMINANTS)
    share = taxa["mean_share_in_samples"].sum()
    return f"Likely contaminants, {share:.1%} of the average sample: {names}."


def _signature_lines(annotation: Annotation, reference: ReferenceModel) -> list[str]:
    scored = annotation.scored.sum()
    if not scored:
        return ["No signatures: they are for human gut samples, past infancy, with named genera."]
    lines = [f"Scored {scored:,} of {len(annotation.table):,} samples. {CAVEAT}"]
    for name, transfer in reference.transfer.items():
        lines.append(f"  signature_{name:<4} AUROC on held-out studies {transfer}")
    return lines


def _counts(values: pd.Series) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in values.value_counts().items())
