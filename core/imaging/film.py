"""One radiograph's pixels at full depth, and the pictures made from them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from domain.films import Spacing, Window

LEVELS = 1 << 16


@dataclass(frozen=True, eq=False)
class Film:
    """Higher values are always brighter, whatever convention the file used."""

    values: NDArray[np.uint16]
    window: Window
    spacing: Spacing = field(default_factory=Spacing)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.values.shape, self.window, self.spacing)).encode())
        digest.update(np.ascontiguousarray(self.values).data)
        return digest.hexdigest()

    def render(self) -> NDArray[np.uint8]:
        """At full size in 8 bits, as the viewer first shows it."""
        window = self.window
        levels = np.arange(int(self.values.max()) + 1)
        position = np.clip((levels - window.low) / (window.high - window.low), 0, 1)
        curve = np.frombuffer(window.curve or bytes(range(256)), np.uint8)
        greys = np.zeros(LEVELS, np.uint8)
        greys[levels] = curve[np.rint(position * (len(curve) - 1)).astype(np.intp)]
        return np.asarray(cv2.LUT(self.values, greys), np.uint8)  # four times as fast as NumPy's take

    def fitted(self, longest_side: int, shrinking: int = cv2.INTER_AREA) -> NDArray[np.uint8]:
        """Rendered in its true proportions, with the longest side as given."""
        rows, columns = self.values.shape
        height, width = rows * self.spacing.down, columns * self.spacing.across
        factor = longest_side / max(height, width)
        size = (max(1, round(width * factor)), max(1, round(height * factor)))
        method = shrinking if size[0] < columns else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(self.render(), size, interpolation=method), np.uint8)
