"""From a grey picture to a backbone's features."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from models.backbone import STRIDE, Backbone
from models.runtime import Array, Network, graph_key, load_network

if TYPE_CHECKING:
    import torch

type Picture = NDArray[np.uint8]

MIN_CELLS = 2


def to_input(picture: Picture) -> Array:
    """Stretched by a few pixels to whole cells. Padding to a square would only cost time."""
    height, width = (max(MIN_CELLS, round(side / STRIDE)) * STRIDE for side in picture.shape)
    stretched = cv2.resize(picture, (width, height), interpolation=cv2.INTER_CUBIC)
    return stretched.astype(np.float32)[None, None]


def to_square(picture: Picture, side: int) -> Array:
    """As in Paalvast's recipe, whatever the film's shape."""
    return cv2.resize(picture, (side, side), interpolation=cv2.INTER_CUBIC).astype(np.float32)[None, None]


def encode(backbone: Backbone, picture: Picture, tuning: bytes | None = None) -> Array:
    """Features as (1, channels, rows, columns)."""
    stem, body = _encoder(backbone, tuning)
    return body(stem(to_input(picture))[0])[0]


@lru_cache(4)
def _encoder(backbone: Backbone, tuning: bytes | None) -> tuple[Network, Network]:
    @cache
    def parts() -> torch.nn.Sequential:
        from models.networks import Encoder
        from models.tuning import add_difference

        encoder = Encoder(backbone.folder())
        if tuning:
            add_difference(encoder, tuning)
        return encoder

    # The stem is a sliver of the work, but in bf16 it would cause half of the rounding error.
    key = backbone.sha256[:16] + (f"-{graph_key(tuning)}" if tuning else "")
    return (
        load_network(lambda: parts()[0], key=f"{key}-stem", allow_bf16=False),
        load_network(lambda: parts()[1], key=f"{key}-body", allow_bf16=True),
    )
