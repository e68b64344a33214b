"""Inception-v3 as Badgeley et al. used it: a film, padded to 299 pixels, as 2,048 features."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from models.backbone import Backbone
from models.features import Picture
from models.runtime import Array, Network, load_network

if TYPE_CHECKING:
    import torch

NAME, SIDE = "timm/inception_v3.tv_in1k", 299


def inception_features(picture: Picture, *, pretrained: bool) -> Array:
    """The picture's longer side is SIDE."""
    square = np.zeros((SIDE, SIDE), np.float32)
    top, left = ((SIDE - side) // 2 for side in picture.shape)
    square[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    normalised = (square - square.mean()) / square.std()
    return np.asarray(_network(pretrained)(np.stack([normalised] * 3)[None])[0][0])


@cache
def _network(pretrained: bool) -> Network:
    backbone = Backbone.named(NAME, SIDE) if pretrained else None

    def build() -> torch.nn.Module:
        import timm
        import torch

        torch.manual_seed(0)
        source = f"local-dir:{backbone.folder()}" if backbone else "inception_v3"
        network = timm.create_model(source, pretrained=pretrained, num_classes=0).eval()
        for layer in network.modules() if not backbone else ():
            if isinstance(layer, torch.nn.Conv2d):  # or the signal would fade away in the depth
                torch.nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        vars(network).update(in_channels=3, input_side=SIDE)
        return network

    return load_network(
        build, key=f"inception-{backbone.sha256[:16] if backbone else 'random'}", allow_bf16=True
    )
