"""Our classifier: an encoder, and a small head that scores every cell of a film."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load
from timm.layers.patch_embed import PatchEmbed
from torch import Tensor, nn

from domain.errors import CoxaError
from domain.findings import Detail
from models.backbone import STRIDE

TOP_CELLS = 3
HIDDEN = 96
DETAIL_HIDDEN = 48
DROPOUT = 0.35
NEVER = -1e4  # the logit of a cell that only pads a batch


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_fixed_size(backbone: nn.Module) -> bool:
    stated = getattr(backbone, "pretrained_cfg", {}).get("fixed_input_size")
    return bool(stated) or any(isinstance(layer, PatchEmbed) for layer in backbone.modules())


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
        if STRIDE not in strides or has_fixed_size(outline):
            raise CoxaError(
                f"This recipe needs a backbone for films of any size, with a stage at a stride of {STRIDE} "
                "pixels, such as a ConvNeXt or ResNet; the recipe paalvast takes any."
            )
        stage = len(strides) - 1 - strides[::-1].index(STRIDE)
        stages = timm.create_model(source, pretrained=True, features_only=True, out_indices=(stage,)).eval()
        layers = []
        if isinstance(stages, nn.ModuleDict):
            layers = [stages.pop(name) for name in list(stages) if name.startswith("stem")]
        stem = Stem(layers, outline.pretrained_cfg)
        super().__init__(stem, Body(stages, stem(torch.zeros(1, 1, STRIDE, STRIDE)).shape[1]))
        self.last_stage: str = outline.feature_info.module_name(stage).replace(".", "_")
        self.eval().requires_grad_(False)


class Details(nn.Module):
    """Each detail is read where its own attention falls; a fracture's details, near the evidence too."""

    def __init__(self, channels: int, sizes: Mapping[Detail, int]) -> None:
        super().__init__()
        self.reduce = nn.Conv2d(channels, DETAIL_HIDDEN, 1)
        self.context = nn.Conv2d(DETAIL_HIDDEN, DETAIL_HIDDEN, 3, padding=1)
        self.outputs = nn.ModuleDict(
            {detail.value: nn.Conv2d(DETAIL_HIDDEN, 1 + sizes[detail], 1) for detail in sorted(sizes)}
        )

    def forward(self, features: Tensor, evidence: Tensor, inside: Tensor) -> list[Tensor]:
        hidden = nn.functional.gelu(self.context(nn.functional.gelu(self.reduce(features)) * inside))
        pooled = []
        for name, output in self.outputs.items():
            cells = output(hidden)
            attention = cells[:, :1] + evidence if Detail(name).is_of_the_fracture else cells[:, :1]
            weights = attention.masked_fill(~inside, NEVER).flatten(2).softmax(2)
            pooled.append((weights * cells[:, 1:].flatten(2)).sum(2))
        return pooled


class Head(nn.Module):
    """Gives each cell a logit for each kind of fracture, against no fracture.

    A film's logit is the mean of its highest cells, so the cells are the evidence itself and not an
    explanation worked out afterwards.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, channels: int, kinds: int, details: Mapping[Detail, int]) -> None:
        super().__init__()
        self.in_channels = channels
        self.register_buffer("mean", torch.zeros(1, channels, 1, 1))
        self.register_buffer("std", torch.ones(1, channels, 1, 1))
        self.reduce = nn.Conv2d(channels, HIDDEN, 1)
        self.context = nn.Conv2d(HIDDEN, HIDDEN, 3, padding=1)
        self.score = nn.Conv2d(HIDDEN, kinds, 1)
        self.details = Details(channels, details) if details else None
        self.dropout = nn.Dropout2d(DROPOUT)

    @classmethod
    def from_weights(cls, weights: bytes) -> Head:
        state = load(weights)
        biases = {detail: state.get(f"details.outputs.{detail}.bias") for detail in Detail}
        details = {detail: len(bias) - 1 for detail, bias in biases.items() if bias is not None}
        head = cls(state["reduce.weight"].shape[1], len(state["score.bias"]), details)
        head.load_state_dict(state)
        return head.eval()

    def forward(self, features: Tensor, inside: Tensor | None = None) -> tuple[Tensor, ...]:
        """The logits of the films (n, kinds), of their cells (n, kinds, rows, columns), and of each detail.

        `inside` marks the real cells of films that were padded into one batch.
        """
        if inside is None:
            inside = torch.ones_like(features[:, :1], dtype=torch.bool)
        features = self.dropout((features - self.mean) / self.std)
        hidden = nn.functional.gelu(self.reduce(features)) * inside
        cells = self.score(self.dropout(nn.functional.gelu(self.context(hidden)))).masked_fill(~inside, NEVER)
        evidence = cells.detach().amax(1, keepdim=True)
        return top_mean(cells), cells, *(self.details(features, evidence, inside) if self.details else ())


def top_mean(cells: Tensor) -> Tensor:
    return cells.flatten(2).topk(TOP_CELLS).values.mean(2)
