"""The read model's report."""

from taxalm.reports.page import (
    Block,
    Cell,
    Notes,
    Picture,
    Row,
    Section,
    Table,
    count,
    number,
    render_page,
)
from taxalm.reports.reads import figures
from taxalm.reports.reads.results import ReadsStudy

_METHODS = (
    "forest-K and neighbours-K learn from K-mer counts. classifier is `taxalm reads classify` "
    "with no cut. An encoder's name with a learner's means that learner on its frozen embeddings."
)


def reads_page(study: ReadsStudy) -> bytes:
    plan = study.plan
    caveat = "Simulated data" if plan.simulated else ""
    chart = Picture("Accuracy by rank and method.", figures.accuracy(study, caveat))
    tables = [_scores(study, name) for name in study.markers]
    sections = [Section("Scores", [_METHODS, chart, *tables])]
    if plan.encoders:
        about = f"t-SNE of a sample of fragments; the embeddings are those of {plan.encoders[0]}."
        maps = [
            Picture(f"{name}: {about}", figures.maps(study, name, caveat)) for name in study.markers
        ]
        sections += [Section("Maps", maps), Section("Training", _training(study, caveat))]
    sections.append(Section("Data", [Notes(study.notes)]))
    lead = "Fragments of marker genes, classified in folds that keep each source sequence whole."
    warnings = []
    if plan.simulated:
        warnings.append("The sequences are simulated: these scores say nothing about real reads.")
    if short := [name for name, record in study.training.items() if record["smoke_test"]]:
        warnings.append(f"The budget ended these within their first epoch: {', '.join(short)}.")
    return render_page(f"Reads: {plan.name}", lead, warnings, sections)


def _scores(study: ReadsStudy, name: str) -> Table:
    scores = study.scores[study.scores["marker"] == name]
    tested = dict(zip(scores["rank"], scores["fragments"], strict=True))
    rows = [
        [
            method,
            *(Cell(f"{row.accuracy:.3f}", f"{row.macro_f1:.3f}") for row in ranks.itertuples()),
        ]
        for method, ranks in scores.groupby("method", sort=False)
    ]
    header = ["Method", *(f"{rank} ({size:,} fragments)" for rank, size in tested.items())]
    return Table(f"{name}: accuracy, with macro-F1 below it.", header, rows)


def _training(study: ReadsStudy, caveat: str) -> list[Block]:
    header = ["Run", "Parameters", "Tokens", "Epochs", "Validation loss"]
    rows: list[Row] = [
        [
            name,
            *(count(record[key]) for key in ("parameters", "tokens")),
            number(record["epochs"], ".2f"),
            number(record["val_loss"]),
        ]
        for name, record in study.training.items()
    ]
    blocks: list[Block] = [
        Table("Budgets. Parameters exclude embeddings; fine-tuning is for one fold.", header, rows),
        Picture("Zipf curves of the pretraining corpus.", figures.zipf(study, caveat)),
    ]
    if figures.swept(study) and study.plan.learners:
        caption = (
            f"One setting at a time. Accuracy is that of {study.plan.learners[0]}, over all "
            "markers and ranks. Masked losses at different k are of different vocabularies."
        )
        blocks.append(Picture(caption, figures.sweeps(study, caveat)))
    return blocks
