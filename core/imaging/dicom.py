"""Opening a DICOM file: is it a radiograph, is it whole, and what are its pixels?"""

import io
import logging
import warnings
from typing import Any

import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom import Dataset, uid
from pydicom.encaps import generate_frames
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import get_expected_length, pixel_array

from core.imaging import codecs
from core.imaging.elements import number, text
from core.imaging.film import Film, check_size
from core.imaging.greyscale import to_display
from core.imaging.header import Header, read_header
from core.imaging.raster import LUMA
from core.imaging.spacing import read_spacing
from domain.errors import CoxaError
from domain.films import Window

RADIOGRAPH_MODALITIES = {"CR", "DX", "DR", "RG", "OT", "SC", ""}
PIXEL_KEYWORDS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
END_OF_IMAGE = b"\xff\xd9"  # closes a JPEG, JPEG-LS and JPEG 2000 stream alike
CUT_SHORT = "the pixel data is cut short"

# pydicom's complaints quote the value at fault, which may be a patient's name.
warnings.filterwarnings("ignore", module="pydicom")
logging.getLogger("pydicom").disabled = True
logging.getLogger("pydicom").propagate = False


def is_dicom(data: bytes) -> bool:
    """By its magic word or, as older systems leave out the preamble, by its first group number."""
    return data[128:132] == b"DICM" or data[:2] in (b"\x02\x00", b"\x08\x00")


def decode_dicom(data: bytes) -> tuple[Film, Header]:
    dataset = pydicom.dcmread(io.BytesIO(data), force=True)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        implicit = dataset.original_encoding[0]
        dataset.file_meta.TransferSyntaxUID = (
            uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        )
    _check_is_radiograph(dataset, data)
    _check_is_whole(dataset)
    plugin = codecs.PLUGIN if dataset.file_meta.TransferSyntaxUID in codecs.SYNTAXES else ""
    stored = pixel_array(dataset, index=0, decoding_plugin=plugin)
    if stored.ndim == 3 or dataset.PhotometricInterpretation == "PALETTE COLOR":
        values, window = _colour_to_grey(stored, dataset)
    else:
        values, window = to_display(stored, dataset)
    return Film(values, window, read_spacing(dataset)), read_header(dataset)


def _check_is_radiograph(dataset: Dataset, data: bytes) -> None:
    if not any(dataset.get(keyword) for keyword in PIXEL_KEYWORDS):
        # pydicom drops a compressed pixel element whose end is missing; its tag is still in the file.
        dropped = "PixelData" not in dataset and b"\xe0\x7f\x10\x00O" in data
        raise CoxaError(CUT_SHORT if dropped else "it is DICOM, but holds no image")
    modality = text(dataset, "Modality").upper()
    if modality not in RADIOGRAPH_MODALITIES:
        raise CoxaError(f"its modality is {modality[:8]}, which is not a radiograph")
    if (frames := number(dataset, "NumberOfFrames") or 1) > 1:
        raise CoxaError(f"it holds {frames:.0f} frames, and only single films are read")
    check_size(dataset.Rows, dataset.Columns)


def _check_is_whole(dataset: Dataset) -> None:
    """JPEG decoders fill a missing end with grey and say nothing, so look before decoding."""
    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_transfer_syntax or (syntax.is_compressed and syntax not in codecs.SYNTAXES):
        raise CoxaError(f"its compression ({syntax.name}) is not supported")
    if not syntax.is_compressed:
        pixel_data = next(filter(None, map(dataset.get, PIXEL_KEYWORDS)))
        if len(pixel_data) < get_expected_length(dataset):
            raise CoxaError(CUT_SHORT)
    elif syntax != uid.RLELossless:
        frame = next(generate_frames(dataset.PixelData, number_of_frames=1))
        if END_OF_IMAGE not in frame.rstrip(b"\0")[-16:]:
            raise CoxaError(CUT_SHORT)


def _colour_to_grey(stored: NDArray[Any], dataset: Dataset) -> tuple[NDArray[np.uint16], Window]:
    """Screen captures of radiographs often come as colour."""
    colour = stored if stored.ndim == 3 else apply_color_lut(stored, dataset)[..., :3]
    bits = dataset.BitsStored if stored.ndim == 3 else max(8, int(colour.max()).bit_length())
    return np.rint(colour @ LUMA).astype(np.uint16), Window(0.0, 2.0**bits - 1)
