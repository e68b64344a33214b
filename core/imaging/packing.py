"""The stored form of a film's pixels, which the server sends to the viewer as it is.

Each row is stored as its difference from the row above (modulo 65536): first all low bytes, then all
high bytes, in one gzip stream. That is lossless and small, and a browser inflates it natively.
"""

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from core.imaging.film import Film

PREVIEW_SIDE = 1024
PREVIEW_QUALITY = 85


def pack(values: NDArray[np.uint16]) -> bytes:
    steps = values.astype("<u2", order="C")
    steps[1:] -= values[:-1]
    planes = steps.view(np.uint8).reshape(-1, 2).T
    return bytes(imagecodecs.gzip_encode(planes.tobytes(), level=1))


def unpack(data: bytes, rows: int, columns: int) -> NDArray[np.uint16]:
    low, high = np.frombuffer(imagecodecs.gzip_decode(data), np.uint8).reshape(2, rows, columns)
    values: NDArray[np.uint16] = high.astype(np.uint16) << np.uint16(8)
    values |= low
    for row in range(1, rows):  # several times faster than cumsum along this axis
        values[row] += values[row - 1]
    return values


def preview(film: Film) -> bytes:
    picture = film.fitted(min(PREVIEW_SIDE, max(film.values.shape)))
    return bytes(imagecodecs.jpeg8_encode(picture, level=PREVIEW_QUALITY))


def to_png(picture: NDArray[np.uint8]) -> bytes:
    return bytes(imagecodecs.png_encode(picture, level=2))
