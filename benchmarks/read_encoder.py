"""Where an encoder loses what its k-mers hold: neighbours' accuracy on the mean of each layer.

python -m benchmarks.read_encoder MARKER ENCODER...

MARKER and ENCODER are folders that the pipeline wrote. For speed it takes a seventh of the
marker's finest taxa, so its figures are higher than the pipeline's. Three folds are tested.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from taxalm.models.layout import make_batch
from taxalm.reads.comparison.baselines import neighbour_votes
from taxalm.reads.comparison.markers import load_marker
from taxalm.reads.dna import batches, kmer_counts, kmers
from taxalm.reads.metaberta.encoder import Encoder, load_encoder
from taxalm.tokens.sequences import Sequences


@torch.no_grad()
def layer_means(encoder: Encoder, dna: Sequences, depth: int) -> np.ndarray:
    parts = (make_batch(kmers(part, encoder.k), torch.device("cpu")) for part in batches(dna, 2000))
    means = [batch.sum_by_sample(encoder(batch, depth)) / batch.lengths[:, None] for batch in parts]
    return torch.cat(means).numpy()


def main(folder: str, *encoders: str) -> None:
    marker = load_marker(Path(folder))
    taxa = marker.codes[marker.sources, -1]
    rows = np.flatnonzero((np.random.default_rng(0).random(taxa.max() + 1) < 1 / 7)[taxa])
    dna, taxa, tested = (
        marker.fragments.take(rows),
        taxa[rows],
        marker.folds[marker.sources[rows]] < 3,
    )

    def accuracy(vectors: np.ndarray) -> float:
        votes = neighbour_votes(vectors[~tested], taxa[~tested], vectors[tested])
        return np.mean(votes.argmax(axis=1) == taxa[tested])

    print(f"6-mer counts: {accuracy(kmer_counts(dna, 6).toarray()):.3f} of {tested.sum():,}")
    table = {}
    for path in map(Path, encoders):
        encoder = load_encoder(path)
        for depth in range(len(encoder.layers) + 1):
            vectors = layer_means(encoder, dna, depth)
            pca = PCA(encoder.width - 1, whiten=True).fit(vectors[~tested])
            table[path.name, depth] = {
                "as pooled": accuracy(vectors),
                "centred": accuracy(normalize(vectors - pca.mean_)),
                "whitened": accuracy(normalize(pca.transform(vectors))),
                "variance in 10 directions": pca.explained_variance_ratio_[:10].sum(),
            }
    print(pd.DataFrame(table).T.rename_axis(["encoder", "layers"]).round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
