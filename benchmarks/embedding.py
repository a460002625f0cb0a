"""Tokenise and embed real samples with a 6m model, ours beside two peers."""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import torch

from benchmarks.measure import isolated, matrix_peak, timed
from taxalm.formats.read import read_table
from taxalm.models.embedding import embed
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.hardware import best_device, keep_freed_memory
from taxalm.models.sizes import SIZES
from taxalm.profiles.table import Profiles
from taxalm.tokens.encode import encode
from taxalm.tokens.encoding import CONTEXT, Encoding
from taxalm.tokens.vocabulary import build_encoding

SIZE = SIZES["6m"]


def ours(profiles: Profiles, encoding: Encoding) -> float:
    keep_freed_memory()
    network = new_gpt2(SIZE, len(encoding), seed=0)
    return timed(lambda: embed(network, encode(profiles, encoding), "mean"))[1]


@torch.no_grad()
def theirs(profiles: Profiles, encoding: Encoding) -> float:
    from transformers import GPT2Model
    from waypoint_bio.embed import tokenize_for_embedding

    from benchmarks import peer

    device, rows = best_device(), peer.rows_of(profiles)
    model = GPT2Model(peer.config_of(SIZE, len(encoding))).eval()
    torch.nn.Module.to(model, device)
    tokenizer, statistics = peer.tokenizer_of(encoding)

    def run() -> None:
        samples = tokenize_for_embedding(rows, tokenizer, CONTEXT, statistics)
        for batch in torch.utils.data.DataLoader(samples, batch_size=32):
            model(**{name: batch[name].to(device) for name in batch}).last_hidden_state[:, 0].cpu()

    return timed(run)[1]


@torch.inference_mode()
def careful(profiles: Profiles, encoding: Encoding) -> float:
    """Plain transformers on our tokens, sorted by length so that a batch has almost no padding."""
    from transformers import GPT2Model

    from benchmarks import peer

    device, sequences = best_device(), encode(profiles, encoding)
    model = GPT2Model(peer.config_of(SIZE, len(encoding))).eval()
    torch.nn.Module.to(model, device)

    def run() -> None:
        for rows in np.array_split(np.argsort(sequences.lengths), -(-len(sequences) // 16)):
            ids = peer.padded(sequences.take(rows)).to(device)
            states, real = model(ids, use_cache=False).last_hidden_state, ids[..., None] > 0
            ((states * real).sum(dim=1) / real.sum(dim=1)).cpu()

    return timed(run)[1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument(
        "--peer-samples", type=int, default=128, help="The authors' time is scaled up."
    )
    options = parser.parse_args()
    profiles = read_table(options.table).profiles
    profiles = profiles.take(np.random.default_rng(0).permutation(len(profiles))[: options.samples])
    encoding = build_encoding([profiles], "genus", 1e-4)
    lengths = encode(profiles, encoding).lengths
    print(f"{len(profiles):,} samples of {lengths.mean():.0f} tokens on average")

    subset = profiles.take(np.arange(min(options.peer_samples, len(profiles))))
    peer_seconds, memory = isolated(theirs, subset, encoding)
    peer_seconds *= len(profiles) / len(subset)
    print(f"waypoint-bio: {peer_seconds:.1f} s (measured on {len(subset):,}), {memory:.1f} GB")
    careful_seconds, memory = isolated(careful, profiles, encoding)
    print(f"careful transformers: {careful_seconds:.1f} s, {memory:.1f} GB")
    seconds, memory = isolated(ours, profiles, encoding)
    flops = SIZE.training_flops(float(lengths.mean()), float((lengths**2).mean()), 0) / 3
    share = flops * len(profiles) / seconds / matrix_peak(half=False)
    print(
        f"taxalm: {seconds:.1f} s, {memory:.1f} GB, {careful_seconds / seconds:.2f}x careful "
        f"transformers; {share:.0%} of the matrix peak"
    )


if __name__ == "__main__":
    main()
