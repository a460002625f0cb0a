"""Taxa that a model leans on and that a new table cannot report.

Another profiler or database lacks some of the training table's taxa, and a table of genera lacks
every species. Such a taxon reads as absent from each sample, and the model would take that for
evidence. A table that has a row for a taxon, even one of zeros, can report it.
"""

from dataclasses import replace

import numpy as np

from taxalm.predictors.features import is_listed, is_species
from taxalm.predictors.head import Head, Inputs
from taxalm.predictors.training_table import DEPTH, GENUS, SPECIES, TrainingTable
from taxalm.profiles.table import Profiles
from taxalm.profiles.taxonomy import ranked_names

# Shares of a model's reliance that rest on unreported taxa.
NEGLIGIBLE = 0.05
# Where a model has no class means to tell which predictions they would change.
TOO_MUCH_FOR_TREES, TOO_MUCH_FOR_EMBEDDINGS = 0.1, 1 / 3

_UNLIKELY = 0.01  # the chance that no sample of a table holds a taxon that it could report
_ASSUMED_PREVALENCE = 0.2  # where the model has no record of it
_FOREIGN = 0.2  # of a table's abundance under names that are new to the model
_SHIFT, _FEWEST_SAMPLES = 0.1, 5  # in log10 abundance, and to judge it by
_MOVED = 0.05  # in probability; a call that less would change was a toss-up anyway
_WITHOUT_SPECIES = 0.2
_FEWEST_LINEAGES = 5  # a simpler sample may lack a rank by chance


def find_unreported(
    placed: Profiles, head: Head, features: list[str], training: TrainingTable
) -> tuple[np.ndarray, float]:
    """(features,) which are unreported, and the share of the head's reliance that they bear."""
    prevalence: np.ndarray | float = _ASSUMED_PREVALENCE
    if features:
        # Extra trees split on weak features too, so squaring brings out those that matter.
        reliance = head.reliance(len(features)) ** 2
        reliance /= max(reliance.sum(), 1e-12)
        prevalence = prevalence if head.prevalence is None else head.prevalence
    else:
        # A language model reads genera, and leans on them about as much as they are abundant.
        typical = training.familiarity.typical
        features, reliance = [f"genus:{taxon}" for taxon in typical.index], typical.to_numpy()
    unreported = ~is_listed(placed, features)
    deepest = SPECIES if any(map(is_species, features)) else GENUS
    if unreported.any() and training.foreign_share(placed, deepest) <= _FOREIGN:
        # The table speaks the model's taxonomy, so most taxa that it omits are truly absent.
        unreported &= (1 - prevalence) ** len(placed) < _UNLIKELY
    return unreported, float(reliance[unreported].sum())


def stops_above(placed: Profiles, depth: int) -> np.ndarray:
    """(samples,) whether each was classified to no rank as deep as this."""
    paths = map(ranked_names, placed.lineages)
    deep = np.array([bool(path) and DEPTH[path[-1][0]] >= depth for path in paths], dtype=bool)
    rich = np.diff(placed.abundances.indptr) >= _FEWEST_LINEAGES
    return (placed.abundances @ deep == 0) & (rich | ~deep.any())


def lacks_species(placed: Profiles) -> bool:
    """Whether more samples have no species than a table of species would show by chance."""
    return bool(stops_above(placed, SPECIES).mean() > _WITHOUT_SPECIES)


def find_shifted(head: Head, abundances: np.ndarray) -> np.ndarray:
    """(features,) whose mean in (samples, features) log abundances no mix of classes would give.

    A profiler that cannot report some taxa counts their reads toward others.
    """
    if head.class_means is None or len(abundances) < _FEWEST_SAMPLES:
        return np.zeros(abundances.shape[1], dtype=bool)
    means, errors = abundances.mean(axis=0), abundances.std(axis=0) / np.sqrt(len(abundances))
    gaps = np.abs(means - means.clip(head.class_means.min(axis=0), head.class_means.max(axis=0)))
    return gaps > np.maximum(3 * errors, _SHIFT)


def would_change(head: Head, inputs: Inputs, unreported: np.ndarray) -> np.ndarray:
    """(samples,) whether a prediction changes if those features point plainly to any one class.

    A value has changed if it moves by more than the model's median error.
    """
    outputs, changed = head.predict(inputs), np.zeros(len(inputs.levels), dtype=bool)
    if head.class_means is None:
        return changed
    # Half of a class's samples are plainer than its mean, so its contrast is doubled.
    for plain in (2 * head.class_means - head.class_means.mean(axis=0)).clip(0):
        filled = np.where(unreported, plain, inputs.abundances)
        other = head.predict(replace(inputs, abundances=filled))
        if head.classes is None:
            changed |= np.abs(other - outputs)[:, 0] > head.blend.tolerance(0.5)
        else:
            moved = np.abs(other - outputs).max(axis=1) > _MOVED
            changed |= moved & (head.blend.call(other) != head.blend.call(outputs))
    return changed
