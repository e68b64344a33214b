"""Training a head on cached features, one case at a time, from labels and any boxes."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional

from domain.findings import Box
from domain.progress import Progress, silent
from models.networks import NEVER, Head, best_device, top_mean
from models.runtime import Array

OnEpoch = Callable[[float, float], None]  # given the epoch's training and validation loss

BATCH_CASES = 16
LEARNING_RATE = 1e-3
WEIGHT_DECAY = 0.05
AVERAGED_EPOCHS = 2  # the weights kept are a running average over about this many epochs
SAMPLE_CASES = 200  # enough to learn each channel's mean and spread
CALIBRATION_PRIOR = 2.0  # keeps a small, separable validation set from making the model certain


@dataclass(frozen=True)
class View:
    features: Path
    mirrored_features: Path | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Example:
    views: tuple[View, ...]
    label: int  # 0 is no fracture; the kinds of fracture follow


@dataclass(frozen=True)
class Batch:
    features: Tensor  # (films, channels, rows, columns), padded to one size
    inside: Tensor  # (films, 1, rows, columns): the cells that are not padding
    boxed: Tensor  # likewise: the cells that a box touches
    views_per_case: list[int]
    labels: Tensor


def train_head(
    training: Sequence[Example],
    validation: Sequence[Example],
    *,
    classes: int,
    epochs: int,
    seed: int = 0,
    progress: Progress = silent,
    on_epoch: OnEpoch | None = None,
) -> bytes:
    """The weights, as safetensors, of the epoch that did best on validation, calibrated there."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    head = _new_head(training, classes, random).to(best_device())
    steps = math.ceil(len(training) / BATCH_CASES)
    optimiser = torch.optim.AdamW(head.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=max(epochs * steps, 10)
    )
    average = copy.deepcopy(head).eval()
    labels = torch.tensor([example.label for example in validation])
    best, best_loss = average, math.inf
    for epoch in range(epochs):
        total = 0.0
        shuffled = [training[index] for index in random.permutation(len(training))]
        for step, batch in enumerate(_batches(shuffled, head, random), start=epoch * steps):
            optimiser.zero_grad()
            progress("Training", step, epochs * steps)
            batch_loss = _loss(head, batch)
            batch_loss.backward()  # type: ignore[no-untyped-call]
            total += batch_loss.item()
            optimiser.step()
            schedule.step()
            _follow(average, head, rate=max(1 / (AVERAGED_EPOCHS * steps), 4 / (step + 4)))
        candidate, loss = _calibrated(average, case_logits(average, validation), labels)
        if on_epoch:
            on_epoch(total / steps, loss / len(validation))
        if loss < best_loss:
            best, best_loss = candidate, loss
    return save({name: tensor.cpu().contiguous() for name, tensor in best.state_dict().items()})


def case_probabilities(weights: bytes, examples: Sequence[Example]) -> Array:
    head = Head.from_weights(weights).to(best_device())
    return _with_none(case_logits(head, examples)).softmax(1).numpy()


@torch.no_grad()
def case_logits(head: Head, examples: Sequence[Example]) -> Tensor:
    batches = _batches(examples, head, random=None)
    return torch.cat([_over_views(head(batch.features, batch.inside)[0], batch) for batch in batches]).cpu()


def _new_head(training: Sequence[Example], classes: int, random: np.random.Generator) -> Head:
    chosen = random.permutation(len(training))[:SAMPLE_CASES]
    films = [np.load(training[index].views[0].features) for index in chosen]
    cells = torch.from_numpy(np.concatenate([film.reshape(-1, film.shape[2]) for film in films])).float()
    head = Head(channels=cells.shape[1], kinds=classes - 1)
    head.mean.copy_(cells.mean(0).view_as(head.mean))
    head.std.copy_(cells.std(0).clamp(min=1e-6).view_as(head.std))
    return head


def _loss(head: Head, batch: Batch) -> Tensor:
    films, cells = head(batch.features, batch.inside)
    loss = functional.cross_entropy(_with_none(_over_views(films, batch)), batch.labels)

    # A box says more than a label: the evidence is in it, and none lies well outside it.
    has_box = batch.boxed.flatten(1).any(1)
    if has_box.any():
        labels = batch.labels.repeat_interleave(batch.labels.new_tensor(batch.views_per_case))[has_box]
        cells, boxed = cells[has_box], batch.boxed[has_box]
        near = functional.max_pool2d(boxed.float(), 3, stride=1, padding=1) > 0
        within = cells.masked_fill(~boxed, NEVER).flatten(2).amax(2)
        beyond = top_mean(cells.masked_fill(near, NEVER))
        box_loss = functional.cross_entropy(_with_none(within), labels, reduction="sum")
        box_loss += functional.cross_entropy(_with_none(beyond), torch.zeros_like(labels), reduction="sum")
        loss = loss + box_loss / len(films)
    return loss


def _over_views(films: Tensor, batch: Batch) -> Tensor:
    """A fracture may show in one view only, so a case is as suspect as its most suspect view."""
    return torch.stack([views.amax(0) for views in films.split(batch.views_per_case)])  # type: ignore[no-untyped-call]


def _with_none(logits: Tensor) -> Tensor:
    return functional.pad(logits, (1, 0))


@torch.no_grad()
def _follow(average: Head, head: Head, *, rate: float) -> None:
    for slow, fast in zip(average.parameters(), head.parameters(), strict=True):
        slow.lerp_(fast, rate)


def _calibrated(head: Head, logits: Tensor, labels: Tensor) -> tuple[Head, float]:
    """Platt scaling, folded into a copy of the last layer; and the validation loss that it leaves."""
    log_scale, shift = torch.zeros(1, requires_grad=True), torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.LBFGS([log_scale, shift], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        scaled = _with_none(logits * log_scale.exp() + shift)
        total = functional.cross_entropy(scaled, labels, reduction="sum")
        total = total + (CALIBRATION_PRIOR * log_scale**2 + shift**2 / CALIBRATION_PRIOR).sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total.detach()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    calibrated = copy.deepcopy(head).requires_grad_(False)
    assert calibrated.score.bias is not None
    calibrated.score.weight.mul_(log_scale.exp().item())
    calibrated.score.bias.mul_(log_scale.exp().item()).add_(shift.item())
    return calibrated, loss().item()


def _batches(examples: Sequence[Example], head: Head, random: np.random.Generator | None) -> Iterator[Batch]:
    """With `random`, half of the films are mirrored."""
    device = head.mean.device
    for start in range(0, len(examples), BATCH_CASES):
        cases = examples[start : start + BATCH_CASES]
        films = [_load(view, random) for case in cases for view in case.views]
        rows, columns, channels = np.max([features.shape for features, _ in films], axis=0)
        padded = torch.zeros(len(films), rows, columns, channels)
        inside, boxed = torch.zeros(2, len(films), 1, rows, columns, dtype=torch.bool)
        for index, (features, in_box) in enumerate(films):
            height, width = in_box.shape
            padded[index, :height, :width] = features
            inside[index, :, :height, :width] = True
            boxed[index, :, :height, :width] = in_box
        yield Batch(
            features=padded.permute(0, 3, 1, 2).to(device),
            inside=inside.to(device),
            boxed=boxed.to(device),
            views_per_case=[len(case.views) for case in cases],
            labels=torch.tensor([case.label for case in cases], device=device),
        )


def _load(view: View, random: np.random.Generator | None) -> tuple[Tensor, Tensor]:
    mirrored = view.mirrored_features if random is not None and random.random() < 0.5 else None
    features = torch.from_numpy(np.load(mirrored or view.features))
    rows, columns = features.shape[:2]
    in_box = torch.zeros(rows, columns, dtype=torch.bool)
    for box in view.boxes:
        top, bottom = int(box.top * rows), math.ceil(box.bottom * rows)
        in_box[top:bottom, int(box.left * columns) : math.ceil(box.right * columns)] = True
    return features, in_box.flip(1) if mirrored else in_box
