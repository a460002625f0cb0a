"""Taxa that a model relies on and that a new table cannot report.

Another profiler or database lacks some of the training table's taxa, and a table of genera lacks
every species. Such a taxon reads as absent from each sample, and the model would take that for
evidence. A table that has a row for a taxon, even one of zeros, can report it.
"""

from dataclasses import replace

import numpy as np

from taxalm.predictors.features import is_listed, is_species
from taxalm.predictors.head import Head, Inputs
from taxalm.predictors.training_table import GENUS, SPECIES, TrainingTable
from taxalm.profiles.table import Profiles
from taxalm.profiles.taxonomy import RANK_OF, ranked_names

# These two are shares of a model's reliance that rest on unreported taxa.
NEGLIGIBLE = 0.05
TOO_MUCH_FOR_EMBEDDINGS = 1 / 3  # Embeddings do not tell which predictions would change.

ASSUMED_PREVALENCE = 0.2  # of a taxon whose prevalence the model has not recorded
_UNLIKELY = 0.01  # the probability that no sample holds a taxon which the table could report
_FOREIGN = 0.2  # A table with more abundance under new names has another taxonomy.
_LEAST_SHIFT = 0.1  # in log10 abundance
_FEWEST_SAMPLES = 5  # to judge a shift by
_LEAST_CHANGE = 0.05  # A predicted class that a smaller change in probability flips was a toss-up.
_WITHOUT_SPECIES = 0.2  # A table of species has at most this share of samples without any.
_FEWEST_LINEAGES = 5  # A simpler sample may lack a rank by chance.


def find_unreported(
    placed: Profiles, head: Head, features: list[str], training: TrainingTable
) -> tuple[np.ndarray, float]:
    """Mark the unreported features, and return the share of the head's reliance that they bear."""
    if features:
        # Extra trees split on weak features too, so squaring brings out those that matter.
        reliance = head.reliance(len(features)) ** 2
        reliance /= max(reliance.sum(), 1e-12)
        prevalence = head.prevalence
    else:
        # A language model reads genera, and relies on them about as much as they are abundant.
        typical = training.familiarity.typical
        features, reliance = [f"genus:{taxon}" for taxon in typical.index], typical.to_numpy()
        prevalence = np.full(len(features), ASSUMED_PREVALENCE)
    unreported = ~is_listed(placed, features)
    finest = SPECIES if any(map(is_species, features)) else GENUS
    if unreported.any() and training.foreign_share(placed, finest) <= _FOREIGN:
        # The table speaks the model's taxonomy, so most taxa that it omits are truly absent.
        unreported &= (1 - prevalence) ** len(placed) < _UNLIKELY
    return unreported, float(reliance[unreported].sum())


def stops_above(placed: Profiles, rank: int) -> np.ndarray:
    """Mark the samples in which nothing is classified to this rank or a finer one."""
    paths = map(ranked_names, placed.lineages)
    deep = np.array([bool(path) and RANK_OF[path[-1][0]] >= rank for path in paths], dtype=bool)
    rich = np.diff(placed.abundances.indptr) >= _FEWEST_LINEAGES
    return (placed.abundances @ deep == 0) & (rich | ~deep.any())


def lacks_species(placed: Profiles) -> bool:
    """Say whether more samples have no species than a table of species would show by chance."""
    return bool(stops_above(placed, SPECIES).mean() > _WITHOUT_SPECIES)


def find_shifted(head: Head, abundances: np.ndarray) -> np.ndarray:
    """Mark the features whose mean log abundance no mix of the classes would give.

    A profiler that cannot report some taxa counts their reads toward others.
    """
    if len(abundances) < _FEWEST_SAMPLES:
        return np.zeros(abundances.shape[1], dtype=bool)
    means, errors = abundances.mean(axis=0), abundances.std(axis=0) / np.sqrt(len(abundances))
    gaps = np.abs(means - means.clip(head.class_means.min(axis=0), head.class_means.max(axis=0)))
    return gaps > np.maximum(3 * errors, _LEAST_SHIFT)


def would_change(head: Head, inputs: Inputs, unreported: np.ndarray) -> np.ndarray:
    """Mark the predictions that change if the unreported features clearly favour some class.

    A value has changed if it moves by more than the model's median error.
    """
    outputs, changed = head.predict(inputs), np.zeros(len(inputs.level_codes), dtype=bool)
    # Test an extreme case: double each class mean's distance from the overall mean.
    for extreme in (2 * head.class_means - head.class_means.mean(axis=0)).clip(0):
        filled = np.where(unreported, extreme, inputs.abundances)
        other = head.predict(replace(inputs, abundances=filled))
        if head.classes is None:
            changed |= np.abs(other - outputs)[:, 0] > head.blend.tolerance(0.5)
        else:
            moved = np.abs(other - outputs).max(axis=1) > _LEAST_CHANGE
            changed |= moved & (head.blend.call(other) != head.blend.call(outputs))
    return changed
