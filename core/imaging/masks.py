"""Painting over regions of a film."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.imaging.film import Film
from domain.findings import Box

RIM = 3  # pixels


def masked(film: Film, boxes: Sequence[Box]) -> Film:
    """Each box takes the one grey of its surroundings, which neither dazzles a reader nor draws a model."""
    if not boxes:
        return film
    values = film.values.copy()
    covered = np.zeros(values.shape, bool)
    for box in boxes:
        covered[region(box, values.shape)] = True
    for box in boxes:
        around = region(box, values.shape, margin=RIM)
        rim = values[around][~covered[around]]
        values[region(box, values.shape)] = np.median(rim) if rim.size else 0
    return replace(film, values=values)


def region(box: Box, shape: Sequence[int], margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that the box touches."""

    def span(start: float, end: float, length: int) -> slice:
        return slice(max(0, math.floor(start * length) - margin), math.ceil(end * length) + margin)

    return span(box.top, box.bottom, shape[0]), span(box.left, box.right, shape[1])
