"""Find the samples whose habitat, admixture or depth is unusual for their cohort."""

import numpy as np
import pandas as pd

from taxalm.profiles.depth import LOW_READS
from taxalm.reference.habitats import Placement
from taxalm.reference.kinds import HABITATS, UNKNOWN

MIXED = 0.05  # the share of other habitats, beyond the cohort's usual share, that flags a sample
_MIN_GROUP = 4  # samples, for a group to have a usual habitat
_USUAL_IN_TABLE = 0.15  # of a table's samples, for their habitat to be a usual one
_USUAL_IN_GROUP = 0.35  # the same, among samples that the user says belong together
_MIN_COVERED = 0.7  # The usual habitats must hold this share of a group, or it has none.
_UNLIKELY = 0.15  # a sample's probability of the expected habitats, over its group's median
_MIN_PEERS = 10  # samples of a habitat, for their usual share of other habitats to be known
_SHALLOW = 0.5  # of the cohort's median reads


def find_unexpected(
    placement: Placement, judged: np.ndarray, expect: pd.Series | None = None
) -> pd.DataFrame:
    """Find the samples that are not from the habitat that is expected of them.

    Parameters
    ----------
    placement : Placement
    judged : numpy.ndarray of shape (samples,)
        The samples to check, which excludes blanks and samples that could not be placed.
    expect : pandas.Series, optional
        A value for each sample. A value that is a habitat's name states the habitat. For any other
        value, the usual habitats of the samples that share it are expected. Without ``expect``, the
        usual habitats of the whole table are.

    Returns
    -------
    pandas.DataFrame
        ``expected`` names the habitats, and is missing if none could be told. ``unexpected`` is
        the flag.
    """
    table = placement.table
    result = pd.DataFrame({"expected": pd.Series(None, table.index, "str"), "unexpected": False})
    groups = pd.Series("", table.index) if expect is None else expect
    usual_share = _USUAL_IN_TABLE if expect is None else _USUAL_IN_GROUP
    for value, rows in groups[judged].groupby(groups[judged]).groups.items():
        stated = str(value).strip().lower().replace("_", " ")
        if stated in HABITATS:
            expected = [stated]
        else:
            expected = _usual_habitats(table["likeliest"][rows], usual_share)
        if not expected:
            continue
        unexpected = ~table["habitat"][rows].isin([*expected, UNKNOWN])
        # The rest of a table pulls an odd sample its way, so the sample is also judged alone.
        for probabilities in (placement.probabilities, placement.alone):
            support = probabilities.loc[rows, expected].sum(axis=1)
            unexpected |= support < _UNLIKELY * support.median()
        result.loc[rows, "expected"] = " or ".join(expected)
        result.loc[rows, "unexpected"] = unexpected
    return result


def _usual_habitats(likeliest: pd.Series, share: float) -> list[str]:
    counts = likeliest.value_counts()
    usual = counts[counts >= max(2, share * len(likeliest))]
    if len(likeliest) < _MIN_GROUP or usual.sum() < _MIN_COVERED * len(likeliest):
        return []
    return sorted(usual.index)


def find_mixtures(placement: Placement, judged: np.ndarray) -> pd.Series:
    """Mark the samples with clearly more of other habitats in them than is usual in this table.

    Some communities always look partly like another habitat, as roots look like soil. Where a
    habitat has enough samples, a mixture must therefore also lie beyond their upper fence.
    With fewer, it must exceed what is usual for that habitat in the public studies.
    """
    shares = placement.table["admixture"].where(judged)
    peers = shares.groupby(placement.table["likeliest"])
    lower, upper = (peers.transform("quantile", quantile) for quantile in (0.25, 0.75))
    limit = np.maximum(peers.transform("median") + MIXED, upper + 3 * (upper - lower))
    public_limit = np.fmax(placement.table["admixture_limit"], MIXED)
    return shares >= limit.where(peers.transform("count") >= _MIN_PEERS, public_limit)


def find_novel(placement: Placement, judged: np.ndarray) -> pd.Series:
    """Mark the samples that are unlike every public study, unless that is usual in this table."""
    novel = placement.table["novel"] & judged
    is_usual = judged.sum() >= _MIN_GROUP and novel.sum() > judged.sum() / 2
    return novel & (not is_usual)


def find_shallow(reads: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    """Mark samples with few reads, unless the whole table has as few, as a rarefied one may."""
    known = reads[~is_blank & np.isfinite(reads)]
    median = np.median(known) if known.size else np.nan
    return (reads < LOW_READS) & (reads < _SHALLOW * median)
