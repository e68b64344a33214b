"""Limits far above any radiograph. Each is checked before memory is spent on decoding."""

from domain.errors import CoxaError

MAX_FILE_BYTES = 500 * 10**6
MAX_PIXELS = 100_000_000  # a stitched whole-leg film has about 30 million
MAX_FRAMES = 50  # more is a fluoroscopy run or a stack of slices


def check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise CoxaError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def check_size(rows: int, columns: int, frames: int = 1) -> None:
    if frames > MAX_FRAMES:
        raise CoxaError(f"it holds {frames:,} frames, and the limit is {MAX_FRAMES}")
    if rows * columns * frames > MAX_PIXELS:
        size = f"{f'{frames} frames of ' * (frames > 1)}{columns} x {rows} pixels"
        raise CoxaError(f"it has {size}, and the limit is {MAX_PIXELS // 10**6} million")
