"""Fine-tune the language model itself for a user's question, whole or by LoRA."""

from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace

import numpy as np

from taxalm.evaluation.labelled import Question
from taxalm.evaluation.task import COMMUNITY, SPLIT, Task
from taxalm.models.backbone import Pooling
from taxalm.models.embedding import embed
from taxalm.models.folder import LanguageModel
from taxalm.models.lora import low_rank
from taxalm.predictors.blend import fit_blend
from taxalm.predictors.linear import Linear
from taxalm.predictors.predictor import LANGUAGE_MODEL, Head
from taxalm.profiles.table import Profiles
from taxalm.tokens.encode import encode
from taxalm.training.finetuning import Tuned, finetune
from taxalm.training.recipes import RECIPES
from taxalm.training.settings import Budget

_LORA_RATE = 5  # times that of a full fine-tuning: the updates start at zero and are few


def tune(
    model: LanguageModel,
    profiles: Profiles,
    question: Question,
    levels: np.ndarray,
    held_out: np.ndarray,
    lora: bool,
    pooling: Pooling,
    seed: int,
) -> tuple[LanguageModel, dict[str, Head]]:
    """A tuned copy and its heads. The ``held_out`` rows stop the training and calibrate it."""
    # A class or a level that only held-out rows show would get no output.
    categories = [] if question.covariate is None else [question.covariate]
    if question.kind == "classification":
        categories += [column for _, column in question.labels.items()]
    for column in categories:
        held_out = held_out & (column.isin(column[~held_out]) | column.isna()).to_numpy()
    rows = question.labels.assign(
        **{COMMUNITY: np.arange(len(profiles)), SPLIT: np.where(held_out, "validation", "train")}
    )
    covariate = None if question.covariate is None else str(question.covariate.name)
    if covariate:
        rows[covariate] = question.covariate
    task = Task(", ".join(question.labels), question.kind, tuple(question.labels), rows, covariate)

    settings = replace(RECIPES["default"].finetune, pooling=pooling)
    if lora:
        settings = replace(settings, learning_rate=settings.learning_rate * _LORA_RATE)
    network, sequences = deepcopy(model.network), encode(profiles, model.encoding)
    with low_rank(network, seed) if lora else nullcontext():
        tuned = finetune(network, task, sequences, settings, Budget(), seed)

    unseen = np.flatnonzero(held_out)
    embeddings = embed(network, sequences.take(unseen), pooling)
    heads = {}
    for target, linear, shift in zip(
        tuned.labels.targets, _linear_heads(tuned), tuned.labels.shift.T, strict=True
    ):
        labelled = rows[target].notna().to_numpy()
        classes = task.levels(target) if question.kind == "classification" else None
        truth = task.codes(target) if classes else rows[target].to_numpy() - shift
        outputs = linear.predict(embeddings, levels[unseen])[labelled[unseen]]
        sizes = np.bincount(truth[labelled]) if classes else None
        blend = fit_blend(outputs[None], truth[held_out & labelled], np.ones(1), sizes)
        baseline = shift[np.unique(levels, return_index=True)[1]]
        heads[target] = Head(classes, {LANGUAGE_MODEL: linear}, blend, baseline)
    return LanguageModel(network, model.encoding), heads


def _linear_heads(tuned: Tuned) -> list[Linear]:
    """The network's heads as arrays, in the targets' own units."""
    heads, labels = tuned.objective.heads, tuned.labels
    hidden = tuned.objective.network.architecture.hidden
    additive = heads.additive.weight.detach().double().numpy().T  # (hidden + levels, outputs)
    weights = additive[None, :hidden]
    if heads.by_level is not None:
        weights = weights + heads.by_level.detach().numpy()
    bias = heads.additive.bias.detach().double().numpy()[None]
    if len(additive) > hidden:
        bias = bias + additive[hidden:]
    parts = np.split(np.arange(sum(labels.widths)), np.cumsum(labels.widths)[:-1])
    return [
        Linear(scale * weights[..., outputs], scale * bias[:, outputs])
        for outputs, scale in zip(parts, labels.scale, strict=True)
    ]
