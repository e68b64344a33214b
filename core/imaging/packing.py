"""The stored form of a film's pixels, which the server sends to the viewer as it is.

Each row is stored as its difference from the row above (modulo 65536): first all low bytes, then all
high bytes, in one gzip stream. That is lossless and small, and a browser inflates it natively.
"""

from dataclasses import replace

import cv2
import imagecodecs
import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from core.imaging.film import Film

GZIP = 31  # as zlib names the format
ROWS_AT_A_TIME = 128
PREVIEW_SIDE = 1024
PREVIEW_QUALITY = 85
END_OF_IMAGE = b"\xff\xd9"  # closes a JPEG, JPEG-LS and JPEG 2000 stream alike


def pack(values: NDArray[np.uint16]) -> bytes:
    planes = np.empty((2, *values.shape), np.uint8)
    for top in range(0, len(values), ROWS_AT_A_TIME):  # few enough to stay in the processor's cache
        rows = slice(top, top + ROWS_AT_A_TIME)
        steps = values[rows].copy()
        steps[1:] -= values[rows][:-1]
        steps[0] -= values[top - 1] if top else np.uint16(0)
        planes[0, rows], planes[1, rows] = steps, steps >> 8
    # ISA-L makes the same size as zlib's fastest level, in a third of the time.
    return isal_zlib.compress(planes.data, level=1, wbits=GZIP)


def unpack(data: bytes, rows: int, columns: int) -> NDArray[np.uint16]:
    planes = imagecodecs.gzip_decode(data, out=2 * rows * columns)  # a damaged file may claim any size
    low, high = np.frombuffer(planes, np.uint8).reshape(2, rows, columns)
    values: NDArray[np.uint16] = high.astype(np.uint16) << np.uint16(8)
    values |= low
    for row in range(1, rows):  # several times faster than cumsum along this axis
        values[row] += values[row - 1]
    return values


def preview(film: Film) -> bytes:
    side = min(PREVIEW_SIDE, max(film.values.shape))
    while max(film.values.shape) >= 2 * side and min(film.values.shape) > 1:
        film = _halved(film)
    picture = film.fitted(side, cv2.INTER_LINEAR)
    return bytes(imagecodecs.jpeg8_encode(picture, level=PREVIEW_QUALITY))


def check_preview(picture: bytes) -> None:
    """The decoder fills a missing end with grey and says nothing."""
    if not picture.endswith(END_OF_IMAGE):
        raise ValueError("the preview is cut short")
    imagecodecs.jpeg8_decode(picture)


def checksum(pixels: bytes, picture: bytes) -> bytes:
    return isal_zlib.crc32(picture, isal_zlib.crc32(pixels)).to_bytes(4)


def _halved(film: Film) -> Film:
    """Averaging blocks of four is many times faster than averaging over any other area."""
    rows, columns = (side // 2 for side in film.values.shape)
    even = film.values[: 2 * rows, : 2 * columns]
    return replace(film, values=np.asarray(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)))


def to_png(picture: NDArray[np.uint8]) -> bytes:
    return bytes(imagecodecs.png_encode(picture, level=2))
