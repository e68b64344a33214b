"""Our recipe: a head learns case by case from labels and any boxes; then the encoder may learn with it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from domain.findings import Box, Detail
from models.backbone import STRIDE, Backbone
from models.calibration import fit_calibration
from models.features import to_input
from models.networks import NEVER, Encoder, Head, top_mean
from models.runtime import Array
from models.training.augmenting import random_warp, reexposed, warped
from models.training.classifying import Classifying, with_none
from models.training.examples import Example, View

WEIGHT_DECAY = 0.05
SAMPLE_CASES = 200  # enough to learn each channel's mean and spread
UNKNOWN = -100  # a target that PyTorch skips
DETAIL_WEIGHT = 0.25  # in the validation loss, where the fracture itself should choose the epoch


class HeadLearner(Classifying):
    stage = "Training the head"
    batch_size = 16
    averaged_epochs = 2.0

    def __init__(self, head: Head) -> None:
        super().__init__()
        self.head = head

    @classmethod
    def new(cls, training: Sequence[Example], classes: int, details: Mapping[Detail, int]) -> HeadLearner:
        sample = training[:: math.ceil(len(training) / SAMPLE_CASES)]
        films = [np.load(view.features) for example in sample for view in example.views[:2] if view.features]
        cells = torch.from_numpy(np.concatenate([film.reshape(-1, film.shape[2]) for film in films])).float()
        head = Head(cells.shape[1], classes - 1, details)
        head.mean.copy_(cells.mean(0).view_as(head.mean))
        head.std.copy_(cells.std(0).clamp(min=1e-6).view_as(head.std))
        return cls(head)

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.parameters(), 1e-3, weight_decay=WEIGHT_DECAY)

    def load(self, examples: Sequence[Example], random: np.random.Generator | None) -> dict[str, Any]:
        """A case is mirrored as a whole, with its side."""
        mirrored = [random is not None and random.random() < 0.5 for _ in examples]
        cases = list(zip(examples, mirrored, strict=True))
        films = [self.film(view, random, mirrored=flip) for example, flip in cases for view in example.views]
        known = [example.mirrored_details() if flip else example.details for example, flip in cases]
        details = map(Detail, self.head.details.outputs if self.head.details else ())
        return {
            "films": [torch.from_numpy(film) for film, _ in films],
            "boxed": _padded([torch.from_numpy(boxed)[..., None] for _, boxed in films]) > 0,
            "inside": _padded([torch.ones(*boxed.shape, 1) for _, boxed in films]) > 0,
            "views": [len(example.views) for example in examples],
            "labels": torch.tensor([example.label for example in examples]),
            "details": [torch.tensor([each.get(detail, UNKNOWN) for each in known]) for detail in details],
        }

    def film(self, view: View, random: np.random.Generator | None, *, mirrored: bool) -> tuple[Array, Array]:
        """What `features` takes, and which cells a box touches."""
        features = np.load((view.mirrored_features if mirrored else view.features) or "")
        boxed = _mask(view.boxes, features.shape[:2])
        return features, np.fliplr(boxed).copy() if mirrored else boxed

    def features(self, films: list[Tensor]) -> list[Tensor]:
        return films

    def forward(self, batch: dict[str, Any]) -> Tensor:
        cases, cells, detail_loss = self._outputs(batch)
        loss = functional.cross_entropy(with_none(cases), batch["labels"])
        return loss + _box_loss(cells, batch) + detail_loss

    def validate(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        cases, _, detail_loss = self._outputs(batch)
        return cases, DETAIL_WEIGHT * detail_loss

    def loss_of(self, logits: Tensor, labels: Tensor) -> float:
        """As calibration will leave it."""
        return fit_calibration(with_none(logits).numpy(), labels.numpy())[1]

    def _outputs(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor, Tensor]:
        films, cells, *details = self.head(_padded(self.features(batch["films"])), batch["inside"])
        # A fracture may show in one view only, so a case is as suspect as its most suspect view.
        cases = torch.stack([views.amax(0) for views in films.split(batch["views"])])
        detail_loss = torch.zeros((), device=cases.device)
        for logits, targets in zip(details, batch["details"], strict=True):
            fused = torch.stack([views.mean(0) for views in logits.split(batch["views"])])
            detail_loss = detail_loss + functional.cross_entropy(fused, targets, reduction="sum") / len(cases)
        return cases, cells, detail_loss


class EncoderLearner(HeadLearner):
    """Starts from a trained head: a random one's gradients would spoil the pretrained features."""

    stage = "Tuning the backbone"
    batch_size = 8
    averaged_epochs = 0.5

    def __init__(self, head: bytes, backbone: Backbone, *, whole: bool) -> None:
        super().__init__(Head.from_weights(head))
        self.encoder = Encoder(backbone.folder())
        for name, weights in self.encoder.named_parameters():
            # A CPU spends a quarter of a step on the gradients of these few filters.
            is_depthwise = weights.ndim == 4 and weights.shape[1] == 1
            weights.requires_grad_(
                whole or (f"_{self.encoder.last_stage}_" in name.replace(".", "_") and not is_depthwise)
            )

    def train(self, mode: bool = True) -> EncoderLearner:
        super().train(mode)
        self.encoder.eval()  # batches of one shape are too small for batch statistics
        return self

    def optimiser(self) -> torch.optim.Optimizer:
        tuned = [weights for weights in self.encoder.parameters() if weights.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": self.head.parameters(), "lr": 3e-4, "weight_decay": WEIGHT_DECAY},
            {"params": tuned, "lr": 8e-5, "weight_decay": 0},
        ]
        return torch.optim.AdamW(groups, fused=True)

    def an_epoch_of(self, examples: Sequence[Example]) -> list[Example]:
        """The rarer of fracture and none is repeated to at least half as many as the other."""
        rare, common = sorted(
            ([each for each in examples if (each.label > 0) is fractured] for fractured in (True, False)),
            key=len,
        )
        return [*common, *islice(cycle(rare), max(len(rare), len(common) // 2))]

    def film(self, view: View, random: np.random.Generator | None, *, mirrored: bool) -> tuple[Array, Array]:
        picture = to_input(np.load(view.picture))[0, 0]
        boxed = _mask(view.boxes, picture.shape)
        if random is not None:
            warp = random_warp(
                random, picture.shape, degrees=15, zoom=(0.9, 1.25), shear=0.05, mirrored=mirrored
            )
            if (moved := warped(boxed, warp)).sum() < boxed.sum() / 2:  # the fracture would leave the film
                warp = random_warp(random, picture.shape, degrees=0, zoom=(1, 1), shear=0, mirrored=mirrored)
                moved = warped(boxed, warp)
            picture, boxed = warped(reexposed(random, picture), warp), (moved > 0.5).astype(np.float32)
        cells = cv2.resize(boxed, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
        return picture, np.asarray(cells, np.float32)

    def features(self, films: list[Tensor]) -> list[Tensor]:
        """Films of one shape go through together. Padding would change their features."""
        by_shape, encoded = defaultdict(list), dict[int, Tensor]()
        for index, film in enumerate(films):
            by_shape[film.shape].append(index)
        for indices in by_shape.values():
            features = self.encoder(torch.stack([films[index] for index in indices])[:, None])
            encoded |= zip(indices, features.permute(0, 2, 3, 1), strict=True)
        return [encoded[index] for index in range(len(films))]


def _box_loss(cells: Tensor, batch: dict[str, Any]) -> Tensor:
    """A box says more than a label: the evidence is in it, and none lies well outside it."""
    has_box = batch["boxed"].flatten(1).any(1)
    labels = batch["labels"].repeat_interleave(batch["labels"].new_tensor(batch["views"]))[has_box]
    cells, boxed = cells[has_box], batch["boxed"][has_box]
    near = functional.max_pool2d(boxed.float(), 3, stride=1, padding=1) > 0
    within = cells.masked_fill(~boxed, NEVER).flatten(2).amax(2)
    beyond = top_mean(cells.masked_fill(near, NEVER))
    targets = torch.cat([labels, torch.zeros_like(labels)])
    return functional.cross_entropy(with_none(torch.cat([within, beyond])), targets, reduction="sum") / len(
        has_box
    )


def _padded(films: list[Tensor]) -> Tensor:
    """From (rows, columns, channels) each, to (films, channels, rows, columns)."""
    rows, columns = np.max([film.shape[:2] for film in films], axis=0)
    padded = [
        functional.pad(film.float(), (0, 0, 0, columns - film.shape[1], 0, rows - len(film)))
        for film in films
    ]
    return torch.stack(padded).permute(0, 3, 1, 2)


def _mask(boxes: Sequence[Box], shape: tuple[int, ...]) -> Array:
    (rows, columns), mask = shape, np.zeros(shape, np.float32)
    for box in boxes:
        top, bottom = int(box.top * rows), math.ceil(box.bottom * rows)
        mask[top:bottom, int(box.left * columns) : math.ceil(box.right * columns)] = 1
    return mask
