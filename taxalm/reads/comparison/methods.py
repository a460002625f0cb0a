"""The methods of the comparison that need no network, by their names in `reads.baselines`."""

import re
from functools import partial
from typing import cast

import numpy as np

from taxalm.errors import TaxalmError
from taxalm.reads.classifier.index import Index
from taxalm.reads.classifier.model import lineage_order
from taxalm.reads.classifier.voting import vote
from taxalm.reads.comparison.baselines import Learner, learn, naive_bayes
from taxalm.reads.comparison.markers import FoldPredictor, Marker, Split
from taxalm.reads.dna import batches, kmer_counts
from taxalm.reads.taxa import taxon_codes


def baseline(name: str, marker: Marker, trees: int, seed: int) -> FoldPredictor:
    if counted := re.fullmatch(r"(forest|neighbours)-([1-6])", name):
        counts = kmer_counts(marker.fragments, int(counted[2])).astype(np.uint16).toarray()
        return partial(learn, cast(Learner, counted[1]), marker, counts, trees, seed)
    if name == "naive_bayes":
        return partial(naive_bayes, marker)
    if name in ("classifier", "classifier-fragments"):
        return partial(_classified, marker, name == "classifier")
    raise TaxalmError(
        f"There is no baseline {name!r}. Choose among forest-K and neighbours-K for a K of up to "
        "6, naive_bayes, classifier and classifier-fragments."
    )


def _classified(marker: Marker, whole: bool, split: Split) -> np.ndarray:
    """The default classifier with no cut, on whole sequences or on the forest's fragments."""
    rows = split.sequences if whole else split.training
    sources = rows if whole else marker.sources[rows]
    lineages = [marker.reference.lineages[source] for source in sources]
    order = lineage_order(lineages)
    index = Index.build((marker.reference.dna if whole else marker.fragments).take(rows[order]))
    codes = taxon_codes([lineages[row] for row in order])
    parts = batches(marker.fragments.take(split.test), 500_000)
    winners = np.concatenate([vote(index, codes, part).winners for part in parts])
    return marker.codes[sources[order][winners]]
