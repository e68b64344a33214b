"""Paalvast's recipe (sections 5.2 and 6.1): each view is an example of its own, with its case's label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.backbone import Backbone
from models.features import to_square
from models.paper_network import PaperNetwork
from models.runtime import Array
from models.training.augmenting import random_warp, warped
from models.training.classifying import Classifying, with_none
from models.training.examples import Example, View

LEARNING_RATE = 1e-5
DEGREES, SHEAR, KEPT_AREA = 40, 0.2, 0.8


class PaperLearner(Classifying):
    stage = "Training"
    batch_size = 4
    patience = 7

    def __init__(self, backbone: Backbone, classes: int) -> None:
        super().__init__()
        self.network = PaperNetwork(backbone.folder(), backbone.input_side, classes)

    def an_epoch_of(self, examples: Sequence[Example]) -> list[Example]:
        return [replace(example, views=(view,)) for example in examples for view in example.views]

    def load(self, examples: Sequence[Example], random: np.random.Generator | None) -> dict[str, Any]:
        pictures = [self._picture(view, random) for example in examples for view in example.views]
        return {
            "pictures": torch.from_numpy(np.stack(pictures))[:, None],
            "views": [len(example.views) for example in examples],
            "labels": torch.tensor([example.label for example in examples]),
        }

    def forward(self, batch: dict[str, Any]) -> Tensor:
        return functional.cross_entropy(with_none(self.network(batch["pictures"])[0]), batch["labels"])

    def validate(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        labels = batch["labels"].repeat_interleave(batch["labels"].new_tensor(batch["views"]))
        views = with_none(self.network(batch["pictures"])[0].float())
        cases = torch.stack([each.mean(0) for each in torch.split(views.softmax(1), batch["views"])]).log()
        return cases[:, 1:] - cases[:, :1], functional.cross_entropy(views, labels)

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), LEARNING_RATE, fused=True)

    def pace(self, done: float) -> float:
        return 1

    def _picture(self, view: View, random: np.random.Generator | None) -> Array:
        picture: Array = to_square(np.load(view.picture), self.network.input_side)[0, 0]
        if random is None:
            return picture
        zoom, mirrored = (1, KEPT_AREA**-0.5), random.random() < 0.5
        return warped(
            picture,
            random_warp(random, picture.shape, degrees=DEGREES, zoom=zoom, shear=SHEAR, mirrored=mirrored),
        )
