"""One radiograph's pixels at full depth, and the pictures made from them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from domain.errors import CoxaError
from domain.films import Spacing, Window

MAX_PIXELS = 100_000_000  # a stitched whole-leg film has about 30 million
LEVELS = 1 << 16


def check_size(rows: int, columns: int) -> None:
    """Called with the header's numbers, before any memory is spent on decoding."""
    if rows * columns > MAX_PIXELS:
        raise CoxaError(f"it has {columns} x {rows} pixels, and the limit is {MAX_PIXELS // 10**6} million")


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
        greys: NDArray[np.uint8] = curve[np.rint(position * (len(curve) - 1)).astype(np.intp)]
        return greys.take(self.values)

    def fitted(self, longest_side: int) -> NDArray[np.uint8]:
        """Rendered in its true proportions, with the longest side as given."""
        rows, columns = self.values.shape
        height, width = rows * self.spacing.down, columns * self.spacing.across
        factor = longest_side / max(height, width)
        size = (max(1, round(width * factor)), max(1, round(height * factor)))
        method = cv2.INTER_AREA if size[0] < columns else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(self.render(), size, interpolation=method), np.uint8)
