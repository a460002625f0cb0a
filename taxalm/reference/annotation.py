"""What the reference says of each sample of a table that has no labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.table import SAMPLE, Profiles
from taxalm.reference.habitats import MIN_CONFIDENCE, MIXED, UNKNOWN
from taxalm.reference.packaged import ReferenceModel
from taxalm.reference.studies import GUT
from taxalm.reference.subjects import match_subjects
from taxalm.reference.taxa import MIN_PROKARYOTIC, Communities, prokaryotic_shares

CAVEAT = "Signatures are research scores of resemblance, not diagnoses."


@dataclass(frozen=True, eq=False)
class Annotation:
    """A row a sample, the studies behind each signature, and sentences on what was done."""

    table: pd.DataFrame
    studies: dict[str, list[str]]
    notes: list[str]


def annotate_profiles(
    profiles: Profiles,
    reference: ReferenceModel,
    subjects: pd.Series | None = None,
    leave_out: Sequence[str] = (),
    assume_gut: bool = False,
) -> Annotation:
    communities = Communities.of(profiles)
    found = reference.habitats.describe(communities)
    prokaryotic = prokaryotic_shares(profiles) >= MIN_PROKARYOTIC
    table = _habitat_columns(found, prokaryotic, reference.document["sources"])
    table.insert(0, SAMPLE, profiles.ids)

    gut = np.flatnonzero(prokaryotic & ((table["habitat"] == GUT) | assume_gut))
    samples, studies, notes = communities.take(gut), {}, []
    for condition in reference.transfer:
        seen = reference.recognise(condition, samples) if len(gut) else []
        if seen:
            notes.append(
                f"Some samples seem to be from {', '.join(seen)}, so signature_{condition} was "
                "fitted again without those people."
            )
        signature = reference.signature(condition, [*leave_out, *seen])
        scores = pd.Series(signature.score_communities(samples), gut)
        table[f"signature_{condition}"] = scores.astype(float).round(3)
        studies[condition] = signature.studies
    scored = table.filter(like="signature_").notna().any(axis=1)
    table.loc[table.index.isin(gut) & ~scored, "note"] += "; too few genera for a signature"
    table["note"] = table["note"].str.removeprefix("; ").replace("", None)
    if subjects is not None:
        table = table.join(match_subjects(profiles, subjects, _sites(found["likeliest"])))
    table["caveat"] = pd.Series(caveat(reference), table.index).where(scored)
    return Annotation(table, studies, notes)


def caveat(reference: ReferenceModel) -> str:
    scores = "; ".join(f"{name} {transfer}" for name, transfer in reference.transfer.items())
    return f"{CAVEAT} AUROC on held-out studies: {scores}."


def _habitat_columns(
    found: pd.DataFrame, prokaryotic: np.ndarray, sources: dict[str, str]
) -> pd.DataFrame:
    readable = found["placed"] & prokaryotic
    familiar = readable & ~found["novel"]
    mixed = readable & (found["admixture"] >= MIXED)
    reasons = [
        (~prokaryotic, "under half is bacteria and archaea"),
        (~found["placed"], "too little is named to a known family"),
        (found["novel"], "unlike every public study"),
        (found["confidence"] < MIN_CONFIDENCE, "unsure, perhaps " + found["likeliest"]),
        (mixed, "seems mixed with " + found["admixed"]),
    ]
    studies = found["studies"].map("; ".join)
    origins = found["studies"].map(lambda names: "; ".join(sources[name] for name in names))
    columns = {
        "habitat": found["habitat"].where(readable, UNKNOWN),
        "habitat_confidence": found["confidence"].where(familiar, 0),
        "other_habitat_share": found["admixture"].where(readable),
        "other_habitat": found["admixed"].where(mixed),
        "outlier": ~familiar | mixed,
        "note": pd.Series("", found.index).case_when(reasons),
        "similarity": found["similarity"].where(readable),
        "similar_studies": studies.where(readable),
        "similar_sources": origins.where(readable),
    }
    table = pd.DataFrame(columns)
    return table.astype(dict.fromkeys(table.select_dtypes("float32"), float)).round(3)


def _sites(habitats: pd.Series) -> pd.Series:
    """Habitats, with those of under a twentieth of the samples counted as the commonest.

    A rare one is more likely a mistake of the network than a site that was sampled.
    """
    shares = habitats.map(habitats.value_counts(normalize=True))
    return habitats.where(shares >= 0.05, habitats.mode()[0])
