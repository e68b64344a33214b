"""The one way in for an image file, whatever its name or extension."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import pydicom

from core.imaging.dicom import PREAMBLE_BYTES, decode_dicom, is_dicom
from core.imaging.header import Header, read_header
from core.imaging.kinds import NO_IMAGE, NotAnImageError
from core.imaging.limits import check_bytes
from core.imaging.radiograph import Radiograph
from core.imaging.raster import decode_raster, is_raster
from core.imaging.structured_reports import StructuredReport
from domain.errors import CoxaError


def read_radiograph(path: Path) -> Radiograph:
    """Raises CoxaError with the cause alone, as in "the pixel data is cut short"."""
    return decode_radiograph(read_bytes(path))


def peek_header(path: Path) -> Header:
    """Without reading the pixels. A faulty file gets an empty header; reading it will name the fault."""
    with suppress(Exception), opened(path) as file:
        if is_dicom(file.read(PREAMBLE_BYTES)):
            file.seek(0)
            return read_header(pydicom.dcmread(file, force=True, stop_before_pixels=True))
    return Header()


def read_bytes(path: Path) -> bytes:
    with opened(path) as file:
        return read_image(file, path.stat().st_size)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        if not path.is_file():  # a pipe would wait for ever
            raise CoxaError("it cannot be opened" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise CoxaError(f"it cannot be read ({error.strerror})") from error


def read_image(file: IO[bytes], size: int) -> bytes:
    """Reads on only if the first bytes are an image's."""
    start = file.read(PREAMBLE_BYTES)
    if not (is_dicom(start) or is_raster(start)):
        raise NotAnImageError(
            "it is not an image (DICOM, PNG, JPEG or TIFF)" if start else "the file is empty"
        )
    check_bytes(size)
    file.seek(0)
    return file.read(size)


def decode_radiograph(data: bytes) -> Radiograph:
    if isinstance(decoded := decode_file(data), StructuredReport):
        raise CoxaError(NO_IMAGE)
    return decoded


def decode_file(data: bytes, *, pixels: bool = True) -> Radiograph | StructuredReport:
    """Raises OtherObjectError for anything else that is sound. Without `pixels`, it gives no films."""
    try:
        if is_dicom(data):
            return decode_dicom(data, pixels=pixels)
        return Radiograph(decode_raster(data) if pixels else [])
    except CoxaError:
        raise
    except MemoryError as error:
        raise CoxaError("there is not enough memory to decode it") from error
    except Exception as error:
        # Decoders raise errors of every type on a damaged file, and may quote its contents.
        raise CoxaError("the file is damaged: its header or pixel data cannot be decoded") from error
