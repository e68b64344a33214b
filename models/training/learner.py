"""What the training loop needs of a recipe."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.training.examples import Example

WARM_UP = 0.15  # of all steps


class Learner(nn.Module, ABC):
    """Called on a batch, it gives the loss."""

    stage: str
    batch_size: int
    patience: float = math.inf  # epochs without a better validation loss
    averaged_epochs: float = 0  # the weights kept are a running average over about this many

    @abstractmethod
    def load(self, examples: Sequence[Example], random: np.random.Generator | None) -> dict[str, Any]:
        """A batch, augmented if there is a `random`."""

    @abstractmethod
    def optimiser(self) -> torch.optim.Optimizer: ...

    @abstractmethod
    def validate(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        """The cases' logits, and anything of the loss that those logits do not give."""

    def an_epoch_of(self, examples: Sequence[Example]) -> list[Example]:
        return list(examples)

    def validation_loss(self, logits: Tensor, labels: Tensor) -> float:
        return 0.0

    def pace(self, done: float) -> float:
        """The share of the learning rate, once this share of the steps is done."""
        if done < WARM_UP:
            return done / WARM_UP
        return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2


def with_none(logits: Tensor) -> Tensor:
    """With "no fracture" put in front, at a logit of zero."""
    return nn.functional.pad(logits, (1, 0))
