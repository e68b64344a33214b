"""How a film's pixel values are shown and measured."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Window:
    """Values from `low` to `high` run from black to white, along `curve` if there is one."""

    low: float
    high: float
    curve: bytes | None = None  # grey levels at even steps from low to high


class Scale(StrEnum):
    """What a pixel's size is worth: a hip lies well above the detector, which magnifies it."""

    CALIBRATED = "calibrated"
    ESTIMATED = "estimated"
    DETECTOR = "at the detector"
    UNSTATED = "calibration not stated"
    PIXELS = "pixels"  # no physical size is known


@dataclass(frozen=True)
class Spacing:
    """A pixel's height and width: in millimetres, unless the scale is PIXELS."""

    down: float = 1.0
    across: float = 1.0
    scale: Scale = Scale.PIXELS
