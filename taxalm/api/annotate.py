"""Describe samples by what public studies have shown, from Python."""

import logging
from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from taxalm.errors import TaxalmError, examples
from taxalm.formats.frames import from_frame
from taxalm.profiles.table import SAMPLE
from taxalm.reference.annotation import annotate_profiles
from taxalm.reference.packaged import packaged

log = logging.getLogger(__name__)


def annotate(
    X: pd.DataFrame,
    groups: ArrayLike | None = None,
    leave_out: str | Sequence[str] = (),
    assume_gut: bool = False,
) -> pd.DataFrame:
    """Tell each sample's habitat, contamination and resemblance to diseases, without labels.

    Parameters
    ----------
    X : pandas.DataFrame
        Counts or proportions, with a row a sample and a column a lineage, as `taxalm.read` gives.
    groups : array-like, optional
        Each sample's subject, to look for swapped samples. A Series is matched by its index.
    leave_out : str or sequence of str, optional
        Public studies that no signature may learn from. Studies whose samples are recognised in
        ``X`` are always left out.
    assume_gut : bool, default False
        Give signatures whatever habitat a sample seems to have.

    Returns
    -------
    pandas.DataFrame
        The columns of ``taxalm annotate``, on the index of ``X``. Signatures are research scores
        of resemblance, not diagnoses.

    Examples
    --------
    >>> import pandas as pd, taxalm
    >>> counts = {"Streptococcus": 300, "Neisseria": 200, "Veillonella": 150, "Prevotella": 150,
    ...           "Haemophilus": 100, "Rothia": 40, "Fusobacterium": 40, "Leptotrichia": 20}
    >>> taxalm.annotate(pd.DataFrame(counts, index=["swab"]))["habitat"].tolist()
    ['human mouth']
    """
    profiles = from_frame(X)
    if not len(profiles):
        raise TaxalmError("X has no rows. Give at least one sample.")
    subjects = None if groups is None else _subjects(groups, X.index)
    names = [leave_out] if isinstance(leave_out, str) else leave_out
    annotation = annotate_profiles(profiles, packaged(), subjects, names, assume_gut)
    for line in annotation.notes:
        log.warning("%s", line)
    return annotation.table.drop(columns=SAMPLE).set_axis(X.index)


def _subjects(groups: ArrayLike, ids: pd.Index) -> pd.Series:
    if isinstance(groups, pd.Series) and not groups.index.equals(ids):
        if not groups.index.is_unique or not ids.isin(groups.index).any():
            raise TaxalmError(
                f"The index of groups ({examples(groups.index.map(str))}) must hold each sample id "
                "of X once. To match by position, pass groups.to_numpy()."
            )
        groups = groups.reindex(ids)
    subjects = pd.Series(groups).reset_index(drop=True)
    if len(subjects) != len(ids):
        raise TaxalmError(
            f"groups has {len(subjects)} values for {len(ids)} samples. Give one each."
        )
    return subjects
