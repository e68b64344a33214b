"""From tissue thickness to stored pixels, in one scanner's manner."""

import cv2
import numpy as np

from core.demo.synthetic.scanners import Scanner
from core.demo.synthetic.solids import Array, ramp
from core.demo.synthetic.texture import soften

# Effective attenuation per millimetre, behind a grid.
_WATER = 0.0125
_BONE = 0.052
_USUAL_KVP = 78


def detect(rng: np.random.Generator, scanner: Scanner, *, water: Array, bone: Array, kvp: int) -> Array:
    """Brightness from 0 to 1, with bone white."""
    primary = np.exp(-_WATER * water - _BONE * (_USUAL_KVP / kvp) * bone)
    scatter = rng.uniform(0.05, 0.12) * soften(np.minimum(primary, 0.25), 45)
    signal = cv2.GaussianBlur(primary + scatter, (0, 0), scanner.blur)
    # The quantum noise of a logarithm grows as fewer photons arrive.
    noise = 0.45 * scanner.noise * rng.uniform(0.8, 1.35) * rng.standard_normal(signal.shape, np.float32)
    shadow = noise / np.sqrt(signal) - np.log(signal)

    # Equalising by the flesh alone, and easing off at the skin, leaves no dark halo round either.
    shadow -= scanner.equalisation * _WATER * soften(water, 20) * ramp(water, 0, 90)
    shadow += scanner.edge_gain * (shadow - soften(shadow, 5))
    darkest, brightest = np.percentile(shadow[::8, ::8], (1, 99.8)).tolist()
    level = ramp(shadow, 0.6 * darkest - 0.08, brightest * rng.uniform(1.0, 1.12))
    return np.asarray(level ** (scanner.gamma * rng.uniform(0.9, 1.12)))


def collimate(rng: np.random.Generator, scanner: Scanner, film: Array) -> None:
    """Processing masks what lay behind the shutters."""
    rows, columns = film.shape
    top, bottom, left, right = (rng.uniform(0.2, 1, 4) * scanner.collimation * rows).astype(int)
    film[:top] = film[rows - bottom :] = 0
    film[:, :left] = film[:, columns - right :] = 0


def place_marker(rng: np.random.Generator, film: Array, letter: str, *, on_image_left: bool) -> None:
    rows, columns = film.shape
    inset = rng.uniform(0.07, 0.1)
    corner = int(columns * (inset if on_image_left else 1 - inset)) - 14, int(rows * rng.uniform(0.1, 0.2))
    lead = np.zeros(film.shape, np.uint8)
    cv2.putText(lead, letter, corner, cv2.FONT_HERSHEY_SIMPLEX, 1.4, (240,), 3, cv2.LINE_AA)
    np.maximum(film, cv2.GaussianBlur(lead, (0, 0), 0.8) / np.float32(255), out=film)
