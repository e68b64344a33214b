"""The one way in for an image file, whatever its name or extension."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pydicom

from core.imaging.dicom import decode_dicom, is_dicom
from core.imaging.film import Film
from core.imaging.header import Header, read_header
from core.imaging.raster import decode_raster, is_raster
from domain.errors import CoxaError

MAX_FILE_BYTES = 500 * 10**6
SIGNATURE_BYTES = 132


@dataclass(frozen=True)
class Radiograph:
    film: Film
    header: Header


def read_radiograph(path: Path) -> Radiograph:
    """Raises CoxaError with the cause alone, as in "the pixel data is cut short"."""
    return decode_radiograph(read_bytes(path))


def peek_header(path: Path) -> Header:
    """Without reading the pixels. A faulty file gets an empty header; reading it will name the fault."""
    with suppress(Exception), path.open("rb") as file:
        if is_dicom(file.read(SIGNATURE_BYTES)):
            file.seek(0)
            return read_header(pydicom.dcmread(file, force=True, stop_before_pixels=True))
    return Header()


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise CoxaError("it cannot be opened" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            start = file.read(SIGNATURE_BYTES)
            if not (is_dicom(start) or is_raster(start)):
                raise CoxaError("it is not an image (DICOM, PNG or JPEG)" if start else "the file is empty")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise CoxaError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
            return start + file.read()
    except OSError as error:
        raise CoxaError(f"it cannot be read ({error.strerror})") from error


def decode_radiograph(data: bytes) -> Radiograph:
    try:
        return (
            Radiograph(*decode_dicom(data)) if is_dicom(data) else Radiograph(decode_raster(data), Header())
        )
    except CoxaError:
        raise
    except Exception as error:
        # Decoders raise errors of every type on a damaged file, and may quote its contents.
        raise CoxaError("the file is damaged: its header or pixel data cannot be decoded") from error
