"""How far a line's mask must reach.

The detector loses a line where it runs onto anatomy as grey as its ink, though a window would bring the
rest out. So the mask goes on along the line for as long as it meets that grey.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from core.imaging import Film
from domain.findings import Box
from models.ocr import Corners

# In heights of the line as it was found, which are about two of its capitals.
MARGIN_ACROSS, MARGIN_ALONG = 0.15, 0.5
MAX_GAP, MAX_REACH = 1.0, 5.0
MAX_REACH_SHARE = 0.15  # of the film
LIKENESS = 0.2  # to the ink, as a share of its contrast


def covering_box(film: Film, corners: Corners, markers: Sequence[Corners]) -> Box:
    """It stops short of any marker beside the line."""
    size = np.ptp(corners, axis=0)
    if size[1] <= size[0]:
        return Box(*_along_rows(film.values, corners, markers))
    swapped = [marker[:, ::-1] for marker in markers]
    top, left, bottom, right = _along_rows(film.values.T, corners[:, ::-1], swapped)
    return Box(left, top, right, bottom)


def _along_rows(values: NDArray[np.uint16], corners: Corners, markers: Sequence[Corners]) -> list[float]:
    rows, columns = values.shape
    left, top = np.clip(np.floor(corners.min(axis=0)), 0, (columns - 1, rows - 1)).astype(int)
    right, bottom = np.clip(np.ceil(corners.max(axis=0)), (left + 1, top + 1), (columns, rows)).astype(int)
    height = float(np.linalg.norm(corners[[1, 3]] - corners[0], axis=1).min())
    band = values[top:bottom].astype(np.float32)
    ink, contrast = _ink(band[:, left:right], height)
    middle = band[len(band) // 4 : len(band) - len(band) // 4]
    may_be_ink = (np.abs(middle - ink) <= LIKENESS * contrast).any(axis=0)
    farthest = round(min(MAX_REACH * height, MAX_REACH_SHARE * max(rows, columns)))
    start = left - _reach(may_be_ink[:left][::-1][:farthest], height)
    end = right + _reach(may_be_ink[right:][:farthest], height)
    for marker in markers:
        (its_left, its_top), (its_right, its_bottom) = marker.min(axis=0), marker.max(axis=0)
        if its_bottom > top and its_top < bottom:
            start = max(start, min(left, its_right)) if its_left < left else start
            end = min(end, max(right, its_left)) if its_right > right else end
    across = MARGIN_ACROSS * height
    edges = np.array([start, top - across, end, bottom + across]) / (columns, rows, columns, rows)
    return [float(edge) for edge in np.clip(edges, 0, 1)]


def _ink(line: NDArray[np.float32], height: float) -> tuple[float, float]:
    """Its grey, and how far that is from the ground's. Strokes are what a median filter takes away."""
    greys = np.interp(line, (line.min(), line.max()), (0, 255)).astype(np.uint8)
    strokes = np.abs(greys.astype(int) - cv2.medianBlur(greys, 2 * min(100, math.ceil(height / 2)) + 1))
    is_ink = strokes >= np.quantile(strokes, 0.95)
    return float(np.median(line[is_ink])), float(np.median(strokes[is_ink]) * np.ptp(line) / 255)


def _reach(may_be_ink: NDArray[np.bool_], height: float) -> float:
    """Given for the columns beyond a line's end, nearest first."""
    reach = 0
    for column in np.flatnonzero(may_be_ink):
        if column - reach > MAX_GAP * height:
            break
        reach = int(column)
    return reach + MARGIN_ALONG * height
