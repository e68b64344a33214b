"""The classifier: a frozen encoder, and a small head that scores every cell of a film."""

from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load
from torch import Tensor, nn

from domain.errors import CoxaError
from models.backbone import STRIDE

TOP_CELLS = 3
HIDDEN = 96
DROPOUT = 0.35
NEVER = -1e4  # the logit of a cell that only pads a batch


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Stem(nn.Module):
    """Grey pictures from 0 to 255, (n, 1, height, width), through the backbone's first layers."""

    in_channels = 1
    mean: Tensor
    std: Tensor

    def __init__(self, layers: list[nn.Module], config: dict[str, Any]) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)
        for name in ("mean", "std"):
            self.register_buffer(name, 255 * torch.tensor(config[name]).view(1, -1, 1, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        result: Tensor = self.layers((pictures - self.mean) / self.std)
        return result


class Body(nn.Module):
    def __init__(self, stages: nn.Module, in_channels: int) -> None:
        super().__init__()
        self.stages, self.in_channels = stages, in_channels

    def forward(self, stem_output: Tensor) -> Tensor:
        features: Tensor = self.stages(stem_output)[0]
        return features


class Encoder(nn.Sequential):
    """Pictures to one feature vector a cell, in two parts so that each can run at its own precision."""

    def __init__(self, folder: Path) -> None:
        source = f"local-dir:{folder}"
        outline: Any = timm.create_model(source, features_only=True, device="meta")
        strides = outline.feature_info.reduction()
        if STRIDE not in strides:
            raise CoxaError(f"The backbone in {folder} has no stage with a stride of {STRIDE} pixels.")
        stage = len(strides) - 1 - strides[::-1].index(STRIDE)
        stages = timm.create_model(source, pretrained=True, features_only=True, out_indices=(stage,)).eval()
        layers = []
        if isinstance(stages, nn.ModuleDict):
            layers = [stages.pop(name) for name in list(stages) if name.startswith("stem")]
        stem = Stem(layers, outline.pretrained_cfg)
        super().__init__(stem, Body(stages, stem(torch.zeros(1, 1, STRIDE, STRIDE)).shape[1]))
        self.eval().requires_grad_(False)


class Head(nn.Module):
    """Gives each cell a logit for each kind of fracture, against no fracture.

    A film's logit is the mean of its highest cells, so the cells are the evidence itself and not an
    explanation worked out afterwards.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, channels: int, kinds: int, hidden: int = HIDDEN) -> None:
        super().__init__()
        self.in_channels = channels
        self.register_buffer("mean", torch.zeros(1, channels, 1, 1))
        self.register_buffer("std", torch.ones(1, channels, 1, 1))
        self.reduce = nn.Conv2d(channels, hidden, 1)
        self.context = nn.Conv2d(hidden, hidden, 3, padding=1)
        self.score = nn.Conv2d(hidden, kinds, 1)
        self.dropout = nn.Dropout2d(DROPOUT)

    @classmethod
    def from_weights(cls, weights: bytes) -> "Head":
        state = load(weights)
        hidden, channels = state["reduce.weight"].shape[:2]
        head = cls(channels, len(state["score.bias"]), hidden)
        head.load_state_dict(state)
        return head.eval()

    def forward(self, features: Tensor, inside: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The films' logits (n, kinds) and their cells' (n, kinds, rows, columns).

        `inside` marks the real cells of films that were padded into one batch.
        """
        hidden = nn.functional.gelu(self.reduce(self.dropout((features - self.mean) / self.std)))
        if inside is not None:
            hidden = hidden * inside
        cells = self.score(self.dropout(nn.functional.gelu(self.context(hidden))))
        if inside is not None:
            cells = cells.masked_fill(~inside, NEVER)
        return top_mean(cells), cells


def top_mean(cells: Tensor) -> Tensor:
    return cells.flatten(2).topk(TOP_CELLS).values.mean(2)
