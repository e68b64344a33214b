"""Random fields with a chosen grain, each with a standard deviation near 1."""

import cv2
import numpy as np

from core.demo.synthetic.solids import Array


def mottle(rng: np.random.Generator, shape: tuple[int, ...], grain: float) -> Array:
    """Blotches about `grain` pixels across."""
    rows, columns = shape
    coarse = rng.standard_normal((int(rows / grain) + 2, int(columns / grain) + 2), np.float32)
    return cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_CUBIC)


def arcs(rng: np.random.Generator, columns: Array, rows: Array, grain: float) -> Array:
    """Short fibres that curve round the origin of the given pixel coordinates."""
    size = 256
    fibres = rng.standard_normal((size, size), np.float32)
    radius = np.hypot(columns, rows)
    along = np.arctan2(rows, columns) * radius.mean() / (7 * grain)
    return cv2.remap(fibres, radius / grain, along, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def soften(image: Array, sigma: float) -> Array:
    """A wide blur, done on a small copy."""
    rows, columns = image.shape
    factor = max(int(sigma / 2), 1)
    small = cv2.resize(image, (columns // factor, rows // factor), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / factor), (columns, rows))
