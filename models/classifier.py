"""Running a trained classifier on a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from domain.findings import Detail
from models import ENCODER, HEAD, NETWORK
from models.backbone import Backbone
from models.calibration import Calibration
from models.features import Picture, encode, to_square
from models.runtime import Array, Network, graph_key, load_network

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Look:
    """What a network makes of one view. In logits, "no fracture" comes first and is zero."""

    logits: Array
    cells: Array | None  # (classes, rows, columns)
    details: dict[Detail, Array]
    summary: Array  # of the whole film, to compare with the training films
    encoding: Array  # for a report generator


@dataclass(frozen=True)
class Classifier:
    backbone: Backbone
    weights: Mapping[str, bytes]
    classes: int
    details: Sequence[Detail]

    def look(self, picture: Picture) -> Look:
        if NETWORK not in self.weights:
            return self.look_at_features(encode(self.backbone, picture, self.weights.get(ENCODER)))
        logits, pooled, encoding = self._network(to_square(picture, self.backbone.input_side))
        return Look(_with_none(logits[0]), None, {}, pooled[0], encoding[0])

    def look_at_features(self, features: Array) -> Look:
        film, cells, *details = (output[0] for output in self._network(features))
        by_detail = dict(zip(sorted(self.details), details, strict=True))
        by_cell, evidence = features[0].reshape(features.shape[1], -1), cells.max(axis=0).ravel()
        summary, at_evidence = by_cell.mean(1), by_cell @ Calibration().probabilities(evidence)
        encoding = np.concatenate([summary, at_evidence], dtype=np.float32)
        return Look(_with_none(film), _with_none(cells), by_detail, summary, encoding)

    def fuse(self, looks: Sequence[Look], blend: float) -> Array:
        """A case's logits: its most suspect view's, with this share of the views' mean.

        The paper's network takes the mean of the views' probabilities.
        """
        views = np.array([look.logits for look in looks])
        if NETWORK not in self.weights:
            return np.asarray((1 - blend) * views.max(axis=0) + blend * views.mean(axis=0))
        return np.asarray(np.log(Calibration().probabilities(views.T).mean(axis=1) + 1e-30), np.float32)

    @cached_property
    def _network(self) -> Network:
        is_papers = NETWORK in self.weights
        # A head costs next to nothing, so it keeps full precision.
        return load_network(
            self._build, key=graph_key(self.weights[NETWORK if is_papers else HEAD]), allow_bf16=is_papers
        )

    def _build(self) -> torch.nn.Module:
        from safetensors.torch import load

        from models.networks import Head
        from models.paper_network import PaperNetwork

        if NETWORK not in self.weights:
            return Head.from_weights(self.weights[HEAD])
        network = PaperNetwork(self.backbone.folder(), self.backbone.input_side, self.classes)
        network.load_state_dict(load(self.weights[NETWORK]))
        return network

    def __getstate__(self) -> dict[str, Any]:
        """Another process compiles the network for its own device."""
        return {name: value for name, value in vars(self).items() if name != "_network"}


def fuse_detail(looks: Sequence[Look], detail: Detail) -> Array:
    return np.asarray(np.mean([look.details[detail] for look in looks], axis=0))


def _with_none(logits: Array) -> Array:
    return np.insert(logits, 0, 0, axis=0)
