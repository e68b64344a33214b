"""A film as the OCR sees it: made from its full depth, since a rater can move the window."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.imaging import Film
from domain.films import Window
from models.ocr import Corners, Picture

SIDE = 1600
MAX_ENLARGEMENT = 2.0
GRID = 32  # the detector takes sides that are multiples of this
BORDER = GRID // 2  # it overlooks text that touches an edge
NEIGHBOURHOOD = 12  # pixels
NOISE = 0.04  # as a share of the window; fainter detail is not brought up in full


def evened(values: NDArray[Any], window: Window) -> Picture:
    """With the same contrast everywhere, so that text stands out on bone as it does on black."""
    detail = values.astype(np.float32)
    detail -= cv2.GaussianBlur(detail, (0, 0), NEIGHBOURHOOD)
    spread = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), NEIGHBOURHOOD))
    greys = 128 + 56 * detail / (spread + NOISE * (window.high - window.low))
    return np.asarray(np.clip(greys, 0, 255), np.uint8)


class SearchPicture:
    def __init__(self, film: Film) -> None:
        size = np.array(film.values.shape[::-1])
        factor = min(MAX_ENLARGEMENT, SIDE / size.max())
        fitted = GRID * np.maximum(1, np.rint(size * factor / GRID)).astype(int)
        method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
        values = cv2.resize(film.values.astype(np.float32), fitted.tolist(), interpolation=method)
        bordered = np.pad(evened(values, film.window), BORDER, "edge")
        self.picture: Picture = np.vstack([bordered, _primer(bordered.shape[1])])
        self._scale, self._rows = size / fitted, len(bordered)

    def on_film(self, found: Iterable[Corners]) -> list[Corners]:
        """Those that are not the primer's, in the film's own pixels."""
        own = (corners for corners in found if corners[:, 1].min() < self._rows - BORDER)
        return [np.asarray((corners - BORDER) * self._scale, np.float32) for corners in own]


def _primer(width: int) -> Picture:
    """A strip of small print. The detector weighs a picture as a whole, and overlooks a lone small line."""
    strip = np.full((2 * GRID, width), 128, np.uint8)
    for left in range(10, width, 260):
        cv2.putText(strip, "Sample Text 123", (left, 26), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 230, 1, cv2.LINE_AA)
        cv2.putText(strip, "SAMPLE, TEXT", (left, 54), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 200, 1, cv2.LINE_AA)
    return strip


def line_picture(film: Film, corners: Corners) -> Picture:
    """Cut out at full size and laid flat, though perhaps upside down."""
    width, height = (max(2, round(float(np.linalg.norm(corners[at] - corners[0])))) for at in (1, 3))
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(corners, flat)
    values = cv2.warpPerspective(film.values, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
    line = np.interp(values, (values.min(), values.max()), (0, 255)).astype(np.uint8)
    return np.rot90(line) if height > 1.5 * width else line
