"""What the reference says of each sample of a table that has no labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from taxalm.profiles.depth import MIN_READS, reads_of, too_shallow
from taxalm.profiles.table import SAMPLE, Profiles
from taxalm.reference.blanks import find_contaminants
from taxalm.reference.checks import NOVEL, Checks, join_reasons, reason_where
from taxalm.reference.habitats import Placement
from taxalm.reference.kinds import HUMAN_GUT, UNKNOWN
from taxalm.reference.packaged import ReferenceModel
from taxalm.reference.taxa import MIN_PROKARYOTIC, Communities, microbial_shares, prokaryotic_shares

CAVEAT = "Signatures are research scores of resemblance, not diagnoses."


@dataclass(frozen=True, eq=False)
class Design:
    """What the user states about the samples. Each field has a value for each sample.

    Attributes
    ----------
    subjects : pandas.Series, optional
        Each sample's subject.
    expect : pandas.Series, optional
        The habitat that each sample should have, or any name for its type of sample.
    is_blank : numpy.ndarray, optional
        Marks the negative controls.
    """

    subjects: pd.Series | None = None
    expect: pd.Series | None = None
    is_blank: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Annotation:
    """The result of `annotate`.

    Attributes
    ----------
    table : pandas.DataFrame
        One row for each sample, with the columns of the command's output.
    flags : pandas.DataFrame
        One column for each reason to flag a sample. It holds the details, or is missing.
    contaminants : pandas.DataFrame, optional
        The likely contaminants, if there were blanks.
    studies : dict of str to list of str
        The studies behind each signature.
    notes : list of str
        Sentences on what was done.
    """

    table: pd.DataFrame
    flags: pd.DataFrame
    contaminants: pd.DataFrame | None
    studies: dict[str, list[str]]
    notes: list[str]

    @property
    def scored(self) -> pd.Series:
        """Mark the samples that have a signature."""
        return self.table.filter(like="signature_").notna().any(axis=1)


def annotate_profiles(
    profiles: Profiles,
    reference: ReferenceModel,
    design: Design,
    leave_out: Sequence[str] = (),
    assume_gut: bool = False,
) -> Annotation:
    """Name the habitats, score the human guts, and check the cohort against itself."""
    communities = Communities.of(profiles)
    reads = np.rint(reads_of(profiles) * microbial_shares(profiles))
    is_blank = np.zeros(len(profiles), dtype=bool) if design.is_blank is None else design.is_blank
    notes: list[str] = []

    # Name the habitat of each sample that can be judged.
    placement = reference.habitats.place(communities)
    prokaryotic = prokaryotic_shares(profiles) >= MIN_PROKARYOTIC
    obstacle = _obstacles(placement, reads, prokaryotic)
    table = _habitat_columns(placement, obstacle.isna(), reference.document["sources"])
    table.insert(0, SAMPLE, profiles.ids)
    table.insert(1, "reads", pd.array(reads, dtype="Int64"))

    # Score the samples for which a signature means something.
    infant = placement.table["infant"] & (table["habitat"] == HUMAN_GUT)
    if assume_gut:
        wanted = prokaryotic & ~too_shallow(reads) & ~is_blank
    else:
        wanted = (table["habitat"] == HUMAN_GUT).to_numpy() & ~infant.to_numpy() & ~is_blank
    signatures, studies = _signatures(communities, wanted, reference, leave_out, notes)

    # Check the cohort against itself.
    judged = obstacle.isna().to_numpy() & ~is_blank
    checks = Checks(profiles, placement, judged, is_blank)
    checks.flags["not judged"] = obstacle.mask(is_blank | too_shallow(reads))
    checks.check_reads(reads)
    checks.check_habitats(design.expect)
    checks.check_duplicates(design.subjects, notes)
    if design.subjects is not None:
        checks.check_subjects(design.subjects)
    contaminants = None
    if design.is_blank is not None:
        contamination = find_contaminants(profiles, is_blank)
        checks.check_blanks(contamination, table["habitat"])
        contaminants = contamination.taxa

    # Say why a sample is flagged, and why anything was withheld.
    flags = pd.DataFrame(checks.flags, dtype="str")
    unsure = judged & (table["habitat"] == UNKNOWN) & ~placement.table["novel"]
    remarks = [
        reason_where(is_blank, "negative control"),
        reason_where(judged & placement.table["novel"] & flags["novel"].isna(), NOVEL),
        reason_where(unsure, "unsure, perhaps " + placement.table["likeliest"]),
        reason_where(infant & ~wanted & ~is_blank, "resembles an infant's gut, so no signatures"),
        reason_where(wanted & signatures.isna().all(axis=1), "too few genera for a signature"),
    ]
    table["outlier"] = flags.notna().any(axis=1)
    table["note"] = join_reasons([*(flags[name] for name in flags), *remarks])
    table["outlier_taxa"] = checks.taxa()
    table = pd.concat([table, pd.DataFrame(checks.columns), signatures], axis=1)
    return Annotation(table, flags, contaminants, studies, notes)


def _obstacles(placement: Placement, reads: np.ndarray, prokaryotic: np.ndarray) -> pd.Series:
    """Say why a sample cannot be judged. The value is missing if it can."""
    reasons = [
        (too_shallow(reads), f"under {MIN_READS} reads"),
        (~prokaryotic, "under half is bacteria and archaea"),
        (~placement.table["placed"], "too little is named to a known family"),
    ]
    return pd.Series(None, placement.table.index, dtype="str").case_when(reasons)


def _habitat_columns(
    placement: Placement, readable: pd.Series, sources: dict[str, str]
) -> pd.DataFrame:
    found = placement.table
    familiar = readable & ~found["novel"]
    origins = found["studies"].map(lambda names: "; ".join(sources[name] for name in names))
    columns = {
        "habitat": found["habitat"].where(readable, UNKNOWN),
        "habitat_confidence": found["confidence"].where(familiar, 0),
        "broad_habitat": found["broad_habitat"].where(readable, UNKNOWN),
        "broad_habitat_confidence": found["broad_confidence"].where(familiar, 0),
        "other_habitat_share": found["admixture"].astype(float).where(readable),
        "similarity": found["similarity"].astype(float).where(readable),
        "similar_studies": found["studies"].map("; ".join).where(readable),
        "similar_sources": origins.where(readable),
    }
    return pd.DataFrame(columns).round(3)


def _signatures(
    communities: Communities,
    wanted: np.ndarray,
    reference: ReferenceModel,
    leave_out: Sequence[str],
    notes: list[str],
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Score the wanted samples, without any public study that they are from."""
    rows = np.flatnonzero(wanted)
    samples = communities.take(rows)
    columns, studies = pd.DataFrame(index=range(len(communities))), {}
    for condition in reference.transfer:
        seen = reference.recognise(condition, samples) if len(rows) else []
        if seen:
            notes.append(
                f"Some samples seem to be from {', '.join(seen)}, so signature_{condition} was "
                "refitted without those people."
            )
        signature = reference.signature(condition, [*leave_out, *seen])
        scores = pd.Series(signature.score_communities(samples), rows, dtype=float)
        columns[f"signature_{condition}"] = scores.round(3)
        studies[condition] = signature.studies
    return columns, studies
