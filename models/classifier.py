"""Running a trained classifier on a case's pictures."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from models.backbone import Backbone
from models.features import Picture, encode
from models.runtime import Array, load_network

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class ViewScores:
    probabilities: Array  # for each class, no fracture first
    evidence: Array  # each cell's probability of any fracture


@dataclass(frozen=True)
class CaseScores:
    probabilities: Array
    views: list[ViewScores]


class Classifier:
    def __init__(self, backbone: Backbone, weights: bytes) -> None:
        def build() -> "torch.nn.Module":
            from models.networks import Head

            return Head.from_weights(weights)

        self._backbone = backbone
        # The head costs next to nothing, so it keeps full precision.
        self._head = load_network(build, key=hashlib.sha256(weights).hexdigest()[:16], allow_bf16=False)

    def score(self, pictures: Sequence[Picture]) -> CaseScores:
        outputs = [self._head(encode(self._backbone, picture)) for picture in pictures]
        views = [ViewScores(_softmax(film[0]), 1 - _softmax(cells[0])[0]) for film, cells in outputs]
        # As in training, a case is as suspect as its most suspect view.
        return CaseScores(_softmax(np.max([film[0] for film, _ in outputs], axis=0)), views)


def _softmax(logits: Array) -> Array:
    """Over the first axis, with "no fracture" put in front at a logit of zero."""
    logits = np.insert(logits, 0, 0, axis=0)
    odds = np.exp(logits - logits.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0), np.float32)
