"""What the classifiers' learners share."""

from abc import abstractmethod
from typing import Any

import torch
from scipy.stats import mannwhitneyu
from torch import Tensor, nn

from models.training.examples import Example
from models.training.learner import Learner


class Classifying(Learner[Example]):
    @abstractmethod
    def validate(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        """The cases' logits, and anything of the loss that those logits do not give."""

    def loss_of(self, logits: Tensor, labels: Tensor) -> float:
        return 0.0

    def notes_on(self, batch: dict[str, Any]) -> list[Any]:
        logits, loss = self.validate(batch)
        return [(*case, loss.item()) for case in zip(batch["labels"].tolist(), logits.tolist(), strict=True)]

    def judge(self, notes: list[Any]) -> tuple[float, float | None]:
        labels, logits, losses = map(torch.tensor, zip(*notes, strict=True))
        scores, fractured = logits.logsumexp(1).numpy(), labels.numpy() > 0
        pairs = fractured.sum() * (~fractured).sum()
        auc = mannwhitneyu(scores[fractured], scores[~fractured]).statistic / pairs
        return self.loss_of(logits, labels) + losses.mean().item(), float(auc)


def with_none(logits: Tensor) -> Tensor:
    """With "no fracture" put in front, at a logit of zero."""
    return nn.functional.pad(logits, (1, 0))
