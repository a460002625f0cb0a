"""The page that `taxalm annotate --report` writes."""

import pandas as pd

from taxalm.profiles.table import SAMPLE
from taxalm.reference.annotation import CAVEAT, Annotation
from taxalm.reference.habitats import MIXED
from taxalm.reference.packaged import ReferenceModel
from taxalm.reports.annotate.summary import NO_SUBJECTS
from taxalm.reports.figures import BLUE, GREY, ORANGE, panels, render, styled
from taxalm.reports.page import Notes, Picture, Section, Table, count, number, render_page

_MOST_ROWS = 50
_CONDITIONS = {"cd": "Crohn's disease", "crc": "colorectal cancer", "uc": "ulcerative colitis"}


def annotation_page(annotation: Annotation, reference: ReferenceModel, command: str) -> bytes:
    table = annotation.table
    sections = [_habitats(table, reference), _outliers(table)]
    if "subject_mismatch" in table:
        sections.append(_subjects(table))
    if table["caveat"].count():
        sections.append(_signatures(annotation, reference))
    sections += [
        _studies(table, reference),
        Section("Method", [Notes([command, *annotation.notes])]),
    ]
    lead = (
        f"{len(table):,} samples, compared with {reference.document['samples']:,} samples of "
        f"{len(reference.document['people']):,} public studies. No label of yours was used."
    )
    return render_page("Annotation", lead, [CAVEAT] if table["caveat"].count() else [], sections)


def _habitats(table: pd.DataFrame, reference: ReferenceModel) -> Section:
    groups = table.groupby("habitat")["habitat_confidence"].agg(["size", "median"])
    right = reference.document["habitats"]
    rows = [
        [name, count(row["size"]), number(row["median"], ".2f"), number(right.get(name), ".0%")]
        for name, row in groups.sort_values("size", ascending=False).iterrows()
    ]
    caption = (
        "The last column is how often a sample of this habitat was named right, in studies that "
        "the network had not seen."
    )
    header = ["Habitat", "Samples", "Median confidence", "Right in new studies"]
    return Section("Habitats", [Table(caption, header, rows)])


def _outliers(table: pd.DataFrame) -> Section:
    flagged = table[table["outlier"]].sort_values("other_habitat_share", ascending=False)
    rows = [
        [
            row[SAMPLE],
            row["habitat"],
            row["note"],
            number(row["other_habitat_share"], ".0%"),
            number(row["similarity"], ".2f"),
        ]
        for _, row in flagged.head(_MOST_ROWS).iterrows()
    ]
    header = ["Sample", "Habitat", "Why", "From other habitats", "Similarity"]
    text = (
        f"{len(flagged):,} of {len(table):,} samples are outliers: {MIXED:.0%} or more seems to "
        "come from another habitat, or they resemble no public study. Contamination is one cause; "
        "disease, antibiotics and infancy can bring mouth bacteria into a stool too."
    )
    picture = Picture("Each dot is a sample. Outliers are orange.", _scatter(table))
    return Section("Outliers", [text, picture, Table(_first(flagged), header, rows)])


def _subjects(table: pd.DataFrame) -> Section:
    if not table["subject_mismatch"].count():
        return Section("Subjects", [NO_SUBJECTS])
    flagged = table[table["subject_mismatch"].fillna(False)]
    rows = flagged[[SAMPLE, "closest_subject"]].head(_MOST_ROWS).to_numpy().tolist()
    text = (
        f"{len(flagged):,} of the {table['subject_mismatch'].count():,} samples that could be "
        "checked resemble a different subject more. A swap is one cause; a shared home and "
        "a community that changes fast are others."
    )
    return Section("Subjects", [text, Table(_first(flagged), ["Sample", "Closest subject"], rows)])


def _signatures(annotation: Annotation, reference: ReferenceModel) -> Section:
    rows = [
        [
            f"signature_{name}",
            _CONDITIONS.get(name, name),
            str(transfer),
            ", ".join(annotation.studies[name]),
        ]
        for name, transfer in reference.transfer.items()
    ]
    header = ["Column", "Condition", "AUROC on held-out studies", "Fitted on"]
    text = (
        "A higher score means more like the cases of public studies. Each lab's methods shift all "
        "of its scores, so compare samples within one study, and never with a fixed threshold."
    )
    picture = Picture(
        "The scores of the human gut samples.", _histograms(annotation.table, reference)
    )
    return Section("Signatures", [text, picture, Table("An AUROC of 0.5 is chance.", header, rows)])


def _studies(table: pd.DataFrame, reference: ReferenceModel) -> Section:
    nearest = table["similar_studies"].dropna().astype("str").str.split("; ").str[0]
    groups = table["similarity"].groupby(nearest).agg(["size", "median"]).nlargest(10, "size")
    rows = [
        [
            name,
            reference.document["sources"][name],
            count(row["size"]),
            number(row["median"], ".2f"),
        ]
        for name, row in groups.iterrows()
    ]
    caption = (
        "The studies nearest to the most samples. Methods make studies alike, as biology does."
    )
    header = ["Study", "Source", "Samples", "Median similarity"]
    return Section("Similar studies", [Table(caption, header, rows) if rows else "None."])


def _first(flagged: pd.DataFrame) -> str:
    return f"The first {_MOST_ROWS}; the output has all." if len(flagged) > _MOST_ROWS else ""


@styled()
def _scatter(table: pd.DataFrame) -> bytes:
    figure, (axes,) = panels(1, 1, 6.5, 3.2)
    colours = table["outlier"].map({True: ORANGE, False: BLUE}).tolist()
    axes.scatter(
        table["similarity"],
        100 * table["other_habitat_share"],
        14,
        colours,
        alpha=0.7,
        linewidths=0,
    )
    axes.axhline(100 * MIXED, color=GREY, linewidth=0.8, linestyle="--")
    axes.set(
        xlabel="Similarity to the nearest public study",
        ylabel="From other habitats (%)",
        ylim=(0, None),
    )
    return render(figure)


@styled()
def _histograms(table: pd.DataFrame, reference: ReferenceModel) -> bytes:
    figure, grid = panels(len(reference.transfer), 3, 9, 2.6)
    for axes, (name, transfer) in zip(grid, reference.transfer.items(), strict=True):
        axes.hist(table[f"signature_{name}"].dropna(), bins=25, color=BLUE)
        axes.set_title(f"AUROC {transfer}", fontsize=8)
        axes.set(xlabel=f"signature_{name}", ylabel="Samples")
    return render(figure, CAVEAT)
