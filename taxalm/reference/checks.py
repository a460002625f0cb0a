"""Check a cohort against itself: flag each sample that a careful person would look at again."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from taxalm.profiles.depth import too_shallow
from taxalm.profiles.table import Profiles
from taxalm.reference.blanks import Contamination
from taxalm.reference.duplicates import MOST_COMPARED, find_duplicates
from taxalm.reference.genera import Genera
from taxalm.reference.habitats import Placement
from taxalm.reference.kinds import UNKNOWN
from taxalm.reference.outliers import find_mixtures, find_novel, find_shallow, find_unexpected
from taxalm.reference.subjects import match_subjects

NOVEL = "unlike every public study"
_LEAKED = 0.5  # A blank with a smaller share of contaminants may hold some of a sample.
_MIN_SITE_SHARE = 0.05  # A rarer habitat is more likely an error than a site that was sampled.


class Checks:
    """Collects the results of the checks on one table.

    Parameters
    ----------
    profiles : Profiles
    placement : Placement
    judged : numpy.ndarray of shape (samples,)
        The samples whose habitat could be judged, without the blanks.
    is_blank : numpy.ndarray of shape (samples,)

    Attributes
    ----------
    flags : dict of str to pandas.Series
        For each reason to flag a sample, the details. They are missing for other samples.
    columns : dict of str to pandas.Series
        The columns that the checks add to the output.
    """

    def __init__(
        self, profiles: Profiles, placement: Placement, judged: np.ndarray, is_blank: np.ndarray
    ) -> None:
        self._profiles = profiles
        self._placement = placement
        self._judged = judged
        self._is_blank = is_blank
        self._taxa: dict[int, str] = {}
        self.flags: dict[str, pd.Series] = {}
        self.columns: dict[str, pd.Series] = {}

    def taxa(self) -> pd.Series:
        """Give the genera behind each sample's flag. Of several flags, the last checked counts."""
        named = {row: names for row, names in self._taxa.items() if names}
        return pd.Series(named, dtype="str").reindex(range(len(self._profiles)))

    def check_reads(self, reads: np.ndarray) -> None:
        few = (too_shallow(reads) | find_shallow(reads, self._is_blank)) & ~self._is_blank
        counts = pd.Series(reads).map("too few reads ({:,.0f})".format)
        self.flags["too few reads"] = reason_where(few, counts)

    def check_habitats(self, expect: pd.Series | None) -> None:
        """Flag samples of another habitat than expected, novel samples, and mixtures."""
        found = self._placement.table
        checked = find_unexpected(self._placement, self._judged, expect)
        unexpected, expected = checked["unexpected"], checked["expected"]
        novel = find_novel(self._placement, self._judged)
        mixed = find_mixtures(self._placement, self._judged) & ~unexpected & ~found["novel"]

        pairs = zip(found["habitat"], expected.fillna(""), strict=True)
        is_other = [name != UNKNOWN and name not in names.split(" or ") for name, names in pairs]
        other = "seems " + found["habitat"] + ", not " + expected
        details = other.where(is_other, "unlike the expected " + expected)
        self.flags["unexpected habitat"] = reason_where(unexpected, details)
        self.flags["novel"] = reason_where(novel, NOVEL)
        self.flags["mixture"] = reason_where(mixed, "seems mixed with " + found["admixed"])
        self.columns["expected_habitat"] = expected
        self.columns["other_habitat"] = found["admixed"].where(mixed)

        # A sample's peers are the unflagged samples of the habitat that it should have.
        flagged = unexpected | novel | mixed
        groups = expected.where(unexpected, found["likeliest"])
        for names, rows in groups[flagged].groupby(groups[flagged]).groups.items():
            peers = self._judged & ~flagged & found["likeliest"].isin(str(names).split(" or "))
            self._taxa |= self._genera.in_excess(rows, np.flatnonzero(peers))

    def check_duplicates(self, subjects: pd.Series | None, notes: list[str]) -> None:
        copies = find_duplicates(self._profiles, subjects)
        copied = (copies["row"] >= 0) & ~self._is_blank
        ids = pd.Series(np.array(self._profiles.ids)[copies["row"]], dtype="str").where(copied)
        words = copies["exact"].map({True: "duplicate of ", False: "near duplicate of "})
        self.flags["duplicate"] = reason_where(copied, words.astype("str") + ids)
        self.columns["duplicate_of"] = ids
        if len(self._profiles) > MOST_COMPARED:
            notes.append(
                f"Near duplicates were not checked: the table has over {MOST_COMPARED:,} samples."
            )

    def check_subjects(self, subjects: pd.Series) -> None:
        """Flag the samples that resemble another subject more than their own."""
        habitats = self._placement.table["likeliest"]
        shares = habitats.map(habitats.value_counts(normalize=True))
        sites = habitats.where(shares >= _MIN_SITE_SHARE, habitats.mode()[0])
        matched = match_subjects(self._profiles, subjects.mask(self._is_blank), sites)
        swapped = matched["subject_mismatch"].fillna(False).to_numpy(bool)
        details = "more like subject " + matched["closest_subject"].astype("str")
        self.flags["swapped subject"] = reason_where(swapped, details)
        self.columns |= dict(matched.items())
        codes = pd.factorize(subjects)[0]
        for row in np.flatnonzero(swapped).tolist():
            own = (codes == codes[row]) & (sites == sites[row]) & ~swapped
            self._taxa |= self._genera.in_excess([row], np.flatnonzero(own))

    def check_blanks(self, contamination: Contamination, habitats: pd.Series) -> None:
        """Flag samples that resemble the blanks, and blanks that resemble the samples."""
        resembling = contamination.resembles_blanks
        shares = pd.Series(contamination.shares)
        details = shares.map("resembles the blanks ({:.0%} contaminants)".format)
        self.flags["resembles the blanks"] = reason_where(resembling, details)
        self.columns["contaminant_share"] = shares.round(4)
        self._taxa |= self._genera.among(np.flatnonzero(resembling), contamination.is_contaminant)

        sampled = set(habitats[self._judged]) - {UNKNOWN}
        leaked = self._is_blank & habitats.isin(sampled) & (shares < _LEAKED)
        self.flags["blank with sample"] = reason_where(leaked, "a blank that seems " + habitats)
        self._taxa |= self._genera.among(np.flatnonzero(leaked), ~contamination.is_contaminant)

    @cached_property
    def _genera(self) -> Genera:
        return Genera(self._profiles)


def reason_where(applies: np.ndarray | pd.Series, reason: str | pd.Series) -> pd.Series:
    """Give the reason where it applies, and a missing value elsewhere."""
    return pd.Series(reason, range(len(applies)), dtype="str").where(np.asarray(applies))


def join_reasons(reasons: Sequence[pd.Series]) -> pd.Series:
    """Join each sample's reasons with semicolons. The value is missing if there are none."""
    rows = pd.concat(reasons, axis=1).fillna("").to_numpy().tolist()
    return pd.Series(["; ".join(filter(None, row)) or None for row in rows], dtype="str")
