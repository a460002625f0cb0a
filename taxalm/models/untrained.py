"""A network with random weights that follow from a seed."""

import torch

from taxalm.models.architecture import Architecture
from taxalm.models.backbone import Backbone
from taxalm.models.gpt2 import new_gpt2
from taxalm.models.set import SetEncoder, trace_ancestry
from taxalm.tokens.encoding import Encoding


def new_network(architecture: Architecture, encoding: Encoding, seed: int) -> Backbone:
    if architecture.kind == "gpt2":
        return new_gpt2(architecture, len(encoding), seed)
    ancestry = trace_ancestry(encoding.tokens, encoding.lineages or [""] * len(encoding))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return SetEncoder(architecture, ancestry)
