"""AdamW as the paper uses it, and Muon for the matrices inside the blocks."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from taxalm.models.hardware import autocast
from taxalm.training.objective import Objective
from taxalm.training.settings import Optimisation


class Muon(torch.optim.Optimizer):
    """Nesterov momentum whose update is orthogonalised (Jordan et al. 2024).

    ``torch.optim.Muon`` iterates matrix by matrix and always in bf16, which most CPUs emulate.
    This one stacks the matrices of a shape, and uses bf16 only where training does. Updates are
    scaled to AdamW's typical size, so the two share a learning rate.
    """

    MOMENTUM = 0.9

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": alike} for alike in by_shape.values()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            state["momentum"].lerp_(gradients, 1 - self.MOMENTUM)
            updates = orthogonalise(gradients.lerp_(state["momentum"], self.MOMENTUM))
            size = 0.2 * max(matrices[0].shape) ** 0.5
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(matrices, updates.unbind(), alpha=-group["lr"] * size)


def orthogonalise(matrices: Tensor) -> Tensor:
    """Move the singular values of (count, rows, columns) matrices near 1, by Newton-Schulz."""
    tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT if tall else matrices
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-7)
    with autocast(wide.device, training=True):
        for _ in range(5):
            gram = wide @ wide.mT
            polynomial = torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315)
            wide = torch.baddbmm(wide, polynomial, wide, beta=3.4445)
    return (wide.mT if tall else wide).to(matrices.dtype).contiguous()


def make_optimisers(objective: Objective, settings: Optimisation) -> list[torch.optim.Optimizer]:
    """Biases and layer norms do not decay, as in the ``transformers`` trainer."""
    orthogonal, decayed, plain = [], [], []
    in_blocks = set(objective.network.blocks.parameters())
    for parameter in objective.parameters():
        if not parameter.requires_grad:
            continue
        if parameter.ndim < 2:
            plain.append(parameter)
        elif settings.optimiser == "muon" and parameter in in_blocks:
            orthogonal.append(parameter)
        else:
            decayed.append(parameter)
    rate, decay = settings.learning_rate, settings.weight_decay
    groups = [{"params": decayed, "weight_decay": decay}, {"params": plain, "weight_decay": 0.0}]
    adamw = torch.optim.AdamW(groups, lr=rate, fused=True)
    return [adamw, Muon(orthogonal, rate, decay)] if orthogonal else [adamw]
