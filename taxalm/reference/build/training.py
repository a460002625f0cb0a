"""Training of the network on all kinds of sample, as other labs' pipelines might report them."""

import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from taxalm.reference.build.batches import Batch, Batches
from taxalm.reference.build.settings import NetworkSettings
from taxalm.reference.build.studies import Studies
from taxalm.reference.kinds import KINDS
from taxalm.reference.network import (
    NOT_MIXED,
    HabitatNetwork,
    family_columns,
    family_shares,
    network_inputs,
)

_FOREIGN_WEIGHT = 12.0  # This loss is small beside the others, since only mixtures add to it.
_LABEL_SMOOTHING = 0.05
_WARM_UP = 0.05  # the share of the steps in which the learning rate rises


class Model(nn.Module):
    """The torch twin of `HabitatNetwork`. Its first layer visits only the taxa that are present."""

    def __init__(self, taxa: list[str], recipe: NetworkSettings) -> None:
        super().__init__()
        self.taxa = taxa
        self.first = nn.EmbeddingBag(len(taxa), recipe.width, mode="sum", include_last_offset=True)
        self.bias = nn.Parameter(torch.zeros(recipe.width))
        self.second = nn.Linear(recipe.width, recipe.width)
        self.dropout = nn.Dropout(recipe.dropout)
        self.kind = nn.Linear(recipe.width, len(KINDS))
        self.foreign = nn.Linear(recipe.width, len(family_columns(taxa)))
        self.source = nn.Linear(recipe.width, NOT_MIXED + 1)
        nn.init.normal_(self.first.weight, std=0.01)
        nn.init.constant_(self.foreign.bias, -3)

    def forward(self, inputs: sparse.csr_array) -> Tensor:
        columns = torch.from_numpy(inputs.indices).long()
        offsets = torch.from_numpy(inputs.indptr).long()
        states = self.first(columns, offsets, torch.from_numpy(inputs.data)) + self.bias
        states = self.dropout(states.relu())
        return states + self.dropout(self.second(states).relu())

    def loss(self, batch: Batch) -> Tensor:
        states = self(network_inputs(batch.shares))
        kind = functional.cross_entropy(
            self.kind(states), torch.from_numpy(batch.kinds), label_smoothing=_LABEL_SMOOTHING
        )
        source = functional.cross_entropy(self.source(states), torch.from_numpy(batch.sources))
        # A family weighs its share of the sample, and only mixtures count.
        is_mixture = batch.sources[:, None] != NOT_MIXED
        families = torch.from_numpy(family_shares(batch.shares, self.taxa).toarray() * is_mixture)
        foreign = functional.binary_cross_entropy_with_logits(
            self.foreign(states), torch.from_numpy(batch.foreign), families, reduction="sum"
        )
        return kind + source + _FOREIGN_WEIGHT * foreign / len(states)


def train_network(studies: Studies, recipe: NetworkSettings) -> HabitatNetwork:
    """Choose the taxa and fit the weights on these studies alone."""
    batches = Batches(studies, recipe)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(recipe.seed)
        model = Model(batches.taxa, recipe)
        optimiser = torch.optim.AdamW(
            model.parameters(), weight_decay=recipe.weight_decay, fused=True
        )
        for step in range(recipe.steps):
            rising, falling = (step + 1) / (_WARM_UP * recipe.steps), 1 - step / recipe.steps
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(rising, falling)
            optimiser.zero_grad()
            model.loss(batches.draw()).backward()
            optimiser.step()
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    return HabitatNetwork(batches.taxa, weights)
