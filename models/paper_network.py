"""Paalvast's classifier: a whole backbone, pooled, and two dense layers."""

from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from models.networks import Stem, has_fixed_size

UNITS = 1024
DROPOUT = 0.5


class PaperNetwork(nn.Module):
    in_channels = 1

    def __init__(self, folder: Path, side: int, classes: int) -> None:
        super().__init__()
        source, self.input_side = f"local-dir:{folder}", side
        outline: Any = timm.create_model(source, device="meta")
        size: dict[str, Any] = {"img_size": side} if has_fixed_size(outline) else {}
        backbone = timm.create_model(source, pretrained=True, num_classes=0, **size)
        self.pool = Stem([backbone], outline.pretrained_cfg).eval()
        self.dense = nn.Sequential(
            *_dense(self.pool(torch.zeros(1, 1, side, side)).shape[1]),
            *_dense(UNITS),
            nn.Linear(UNITS, classes),
        )
        self.eval()

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each kind of fracture's logit against none; the pooled features; the last dense layer's."""
        pooled = self.pool(pictures)
        encoding = self.dense[:-1](pooled)
        logits = self.dense[-1](encoding)
        return logits[:, 1:] - logits[:, :1], pooled, encoding


def _dense(inputs: int) -> tuple[nn.Module, ...]:
    return nn.Linear(inputs, UNITS), nn.ReLU(), nn.Dropout(DROPOUT)
