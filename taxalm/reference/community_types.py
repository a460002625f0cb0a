"""How closely a sample matches the typical taxa of each kind, such as those of a pig's gut.

The network must spread its probability over the kinds that it knows, even for a sample of none of
them. This match is low for such a sample, which lets the calibration answer "unknown".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from taxalm.formats.counts import normalise
from taxalm.reference.kinds import max_by_kind


@dataclass(frozen=True, eq=False)
class CommunityTypes:
    """The community types of ``build/community_types.yaml``, over the network's taxa.

    Attributes
    ----------
    taxa : list of str
    directions : numpy.ndarray of shape (types, taxa)
        Each type's typical shares, after `fourth_root_directions`.
    kinds : list of str
        The kind of each type.
    """

    taxa: list[str]
    directions: np.ndarray
    kinds: list[str]

    def matches(self, shares: sparse.csr_array) -> np.ndarray:
        """Give the (samples, kinds) cosines with each kind's nearest type; zero if it has none."""
        cosines = fourth_root_directions(shares, self.taxa) @ self.directions.T
        return max_by_kind(cosines, self.kinds)


def fourth_root_directions(shares: sparse.csr_array, taxa: Sequence[str]) -> sparse.csr_array:
    """Give the fourth roots of the shares of orders, families and genera, as rows of length one.

    The fourth root lets rare taxa count, since a list says more of presence than of abundance.
    """
    is_compared = np.array([name[0] in "ofg" for name in taxa], dtype=np.float32)
    compared = shares @ sparse.diags_array(is_compared)
    return normalise(compared.sqrt()).sqrt()
