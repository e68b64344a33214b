"""Random changes to a training picture."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from models.runtime import Array

type Matrix = NDArray[np.float64]


def random_warp(
    random: np.random.Generator,
    shape: tuple[int, ...],
    *,
    degrees: float,
    zoom: tuple[float, float],
    shear: float,
    mirrored: bool,
) -> Matrix:
    """Zooming in is a crop, at a random place."""
    angle, scale = math.radians(random.uniform(-degrees, degrees)), random.uniform(*zoom)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    linear = scale * turn @ np.array([[-1 if mirrored else 1, random.uniform(-shear, shear)], [0, 1]])
    centre = (np.array(shape[::-1]) - 1) / 2
    shift = centre * abs(scale - 1) * random.uniform(-1, 1, 2)
    return np.column_stack([linear, centre + shift - linear @ centre])


def warped(picture: Array, matrix: Matrix) -> Array:
    return np.asarray(cv2.warpAffine(picture, matrix, picture.shape[::-1], flags=cv2.INTER_CUBIC), np.float32)


def reexposed(random: np.random.Generator, picture: Array) -> Array:
    """As if by another detector and window."""
    gamma, contrast = np.exp(random.uniform(-1, 1, 2) * (0.3, 0.2))
    greys = (picture.clip(0, 255) / 255) ** gamma * contrast + random.uniform(-0.04, 0.04)
    return np.asarray(255 * greys.clip(0, 1), np.float32)
