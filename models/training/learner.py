"""What the training loop needs of a recipe."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

WARM_UP = 0.15  # of all steps


class Learner[Item](nn.Module, ABC):
    """Called on a batch, it gives the loss."""

    stage: str
    batch_size: int
    patience: float = math.inf  # epochs without a better validation loss
    averaged_epochs: float = 0  # the weights kept are a running average over about this many

    @abstractmethod
    def load(self, examples: Sequence[Item], random: np.random.Generator | None) -> dict[str, Any]:
        """A batch, augmented if there is a `random`."""

    @abstractmethod
    def optimiser(self) -> torch.optim.Optimizer: ...

    def an_epoch_of(self, examples: Sequence[Item]) -> list[Item]:
        return list(examples)

    def pace(self, done: float) -> float:
        """The share of the learning rate, once this share of the steps is done."""
        if done < WARM_UP:
            return done / WARM_UP
        return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2

    def notes_on(self, batch: dict[str, Any]) -> list[Any]:
        """What `judge` needs to know of a validation batch."""
        return [self(batch).item()]

    def judge(self, notes: list[Any]) -> tuple[float, float | None]:
        """The validation loss, and any AUC."""
        return float(np.mean(notes)), None
