"""The DICOM greyscale pipeline (PS3.3 C.11, PS3.4 N.2), without losing depth.

The standard ends in display values. Here the window is kept beside the pixels instead of applied to
them, so a reader can still look into the parts that it clips.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydicom import Dataset

from core.imaging.elements import number, text
from core.imaging.film import LEVELS
from domain.films import Window

CURVE_STEPS = 4096
SIGMOID_REACH = 2  # window widths from the centre, past which the sigmoid is flat in 8 bits


@dataclass(frozen=True)
class LookupTable:
    first: int  # the input value that maps to the first entry
    entries: NDArray[np.int64]
    bits: int


def to_display(stored: NDArray[Any], dataset: Dataset) -> tuple[NDArray[np.uint16], Window]:
    """Stored monochrome values as 16-bit values that brighten as they rise, with their window."""
    # The pipeline runs once a grey level, not once a pixel; one lookup then moves the pixels.
    levels, level_of_pixel = _levels(stored)
    output, step = _modality_transform(levels, dataset)
    window = _stated_window(dataset, output) or _own_range(levels, output, level_of_pixel, dataset)

    inverted = _is_inverted(dataset)
    step = max(step, float(np.ptp(output)) / (LEVELS - 1))
    origin, step = (float(output.max()), -step) if inverted else (float(output.min()), step)
    values = np.rint((output - origin) / step).astype(np.uint16)
    low, high = sorted(((window.low - origin) / step, (window.high - origin) / step))
    curve = (
        bytes(255 - grey for grey in reversed(window.curve)) if inverted and window.curve else window.curve
    )
    return _looked_up(values, level_of_pixel), Window(low + 0.0, high + 0.0, curve)


def _looked_up(values: NDArray[np.uint16], level_of_pixel: NDArray[Any]) -> NDArray[np.uint16]:
    """Most films keep their levels as they are, or only reverse them."""
    if level_of_pixel.dtype == np.uint16:
        if np.array_equal(values, unchanged := np.arange(len(values))):
            return level_of_pixel
        if np.array_equal(values[::-1], unchanged):
            return np.asarray(values[0] - level_of_pixel)
    return values.take(level_of_pixel)


def _levels(stored: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[Any]]:
    if stored.dtype.kind == "f" or stored.dtype.itemsize > 2:
        levels, level_of_pixel = np.unique(np.nan_to_num(stored), return_inverse=True)
        return levels.astype(np.float64), level_of_pixel
    lowest, highest = stored.min(), stored.max()
    # The difference may wrap around in a signed type; read as unsigned it is right again.
    offsets = (stored - lowest if lowest else stored).astype(f"u{stored.dtype.itemsize}", copy=False)
    return np.arange(int(lowest), int(highest) + 1, dtype=np.float64), offsets


def _modality_transform(levels: NDArray[np.float64], dataset: Dataset) -> tuple[NDArray[np.float64], float]:
    """C.11.1: each level's output value, and the smallest step between two outputs."""
    signed = dataset.get("PixelRepresentation") == 1
    if table := _lookup_table(dataset, "ModalityLUTSequence", signed=signed):
        index = np.clip(levels - table.first, 0, len(table.entries) - 1).astype(np.intp)
        return table.entries[index].astype(np.float64), 1.0
    slope = number(dataset, "RescaleSlope") or 1.0
    intercept = number(dataset, "RescaleIntercept") or 0.0
    smallest_step = float(np.diff(levels).min(initial=1.0))
    return levels * slope + intercept, abs(slope) * smallest_step


def _stated_window(dataset: Dataset, output: NDArray[np.float64]) -> Window | None:
    """C.11.2: the file's VOI lookup table, or else its first usable window."""
    signed = bool(output.min() < 0) or dataset.get("PixelRepresentation") == 1
    if table := _lookup_table(dataset, "VOILUTSequence", signed=signed):
        # Some writers declare 16 bits and fill 12 or fewer, which would show as a black film.
        used_bits = int(table.entries.max()).bit_length()
        bits = table.bits if table.bits - 4 < used_bits <= table.bits else max(used_bits, 8)
        position = np.linspace(0, len(table.entries) - 1, min(len(table.entries), CURVE_STEPS))
        brightness = table.entries[np.rint(position).astype(np.intp)] / (2**bits - 1)
        return Window(table.first, table.first + len(table.entries) - 1, _curve(brightness))

    centre, width = number(dataset, "WindowCenter"), number(dataset, "WindowWidth")
    if centre is None or width is None or width <= 0:
        return None
    match dataset.get("VOILUTFunction"):
        case "SIGMOID":  # C.11.2.1.3.1
            distance = np.linspace(-SIGMOID_REACH, SIGMOID_REACH, CURVE_STEPS)
            reach = SIGMOID_REACH * width
            return Window(centre - reach, centre + reach, _curve(1 / (1 + np.exp(-4 * distance))))
        case "LINEAR_EXACT":  # C.11.2.1.3.2
            return Window(centre - width / 2, centre + width / 2)
        case _ if width >= 1:  # C.11.2.1.2.1; a width of 1 is a threshold
            low = centre - width / 2
            return Window(low, low + max(width - 1, 1e-3))
    return None


def _own_range(
    levels: NDArray[np.float64], output: NDArray[np.float64], level_of_pixel: NDArray[Any], dataset: Dataset
) -> Window:
    """Without a window, 8-bit captures are already fit to show; deeper films span their own values."""
    if dataset.get("BitsStored") == 8 and output.min() >= 0 and output.max() <= 255:
        return Window(0, 255)
    in_use = (np.bincount(level_of_pixel.ravel(), minlength=len(output)) > 0) & ~_is_padding(levels, dataset)
    shown = output[in_use] if in_use.any() else output
    low, high = float(shown.min()), float(shown.max())
    return Window(low, high if high > low else low + 1)


def _is_padding(levels: NDArray[np.float64], dataset: Dataset) -> NDArray[np.bool_]:
    """C.7.5.1.1.2: values that fill the frame around the image."""
    value, limit = number(dataset, "PixelPaddingValue"), number(dataset, "PixelPaddingRangeLimit")
    if value is None:
        return np.zeros(len(levels), bool)
    low, high = sorted((value, value if limit is None else limit))
    return (levels >= low) & (levels <= high)


def _is_inverted(dataset: Dataset) -> bool:
    """C.7.6.1: INVERSE on a MONOCHROME1 film says the same thing twice, so it inverts once."""
    if (shape := text(dataset, "PresentationLUTShape").upper()) in ("INVERSE", "IDENTITY"):
        return shape == "INVERSE"
    return bool(dataset.get("PhotometricInterpretation") == "MONOCHROME1")


def _lookup_table(dataset: Dataset, keyword: str, *, signed: bool) -> LookupTable | None:
    """The sequence's first table (C.11.1.1), or None where it is absent or left empty."""
    item = next(iter(dataset.get(keyword) or ()), Dataset())
    descriptor, data = item.get("LUTDescriptor"), item.get("LUTData")
    if not descriptor or not data:
        return None
    count, first, bits = (int(value) % LEVELS for value in descriptor)
    count = count or LEVELS
    if signed and first >= LEVELS // 2:
        first -= LEVELS
    if isinstance(data, bytes):
        word = ">u2" if dataset.original_encoding[1] is False else "<u2"
        data = np.frombuffer(data, np.uint8 if bits <= 8 and len(data) < 2 * count else word)
    entries = np.atleast_1d(np.array(data, np.int64))[:count]
    return LookupTable(first, entries, bits) if len(entries) > 1 else None


def _curve(brightness: NDArray[np.float64]) -> bytes:
    return np.rint(np.clip(brightness, 0, 1) * 255).astype(np.uint8).tobytes()
