"""From a grey picture to the frozen backbone's features."""

from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from models.backbone import STRIDE, Backbone
from models.runtime import Array, Network, load_network

if TYPE_CHECKING:
    import torch

Picture: TypeAlias = NDArray[np.uint8]

MIN_CELLS = 2


def to_input(picture: Picture) -> Array:
    """Stretched by a few pixels to whole cells. Padding to a square would only cost time."""
    height, width = (max(MIN_CELLS, round(side / STRIDE)) * STRIDE for side in picture.shape)
    stretched = cv2.resize(picture, (width, height), interpolation=cv2.INTER_CUBIC)
    return stretched.astype(np.float32)[None, None]


def encode(backbone: Backbone, picture: Picture) -> Array:
    """Features as (1, channels, rows, columns)."""
    stem, body = _encoder(backbone)
    return body(stem(to_input(picture))[0])[0]


@cache
def _encoder(backbone: Backbone) -> tuple[Network, Network]:
    @cache
    def parts() -> "torch.nn.Sequential":
        from models.networks import Encoder

        return Encoder(backbone.folder())

    # The stem is a sliver of the work, but in bf16 it would cause half of the rounding error.
    key = backbone.sha256[:16]
    return (
        load_network(lambda: parts()[0], key=f"{key}-stem", allow_bf16=False),
        load_network(lambda: parts()[1], key=f"{key}-body", allow_bf16=True),
    )
