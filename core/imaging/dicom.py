"""Opening a DICOM file: is it whole, and what are its pixels?"""

import io
import logging
import warnings
import zlib
from typing import Any

import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom import Dataset, uid
from pydicom.dataelem import RawDataElement
from pydicom.encaps import generate_frames
from pydicom.filereader import read_dataset
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import get_expected_length, pixel_array

from core.imaging import codecs
from core.imaging.elements import number, text
from core.imaging.film import Film
from core.imaging.greyscale import to_display
from core.imaging.header import read_header
from core.imaging.kinds import NO_IMAGE, check_is_radiograph, object_class
from core.imaging.limits import check_bytes, check_size
from core.imaging.packing import END_OF_IMAGE
from core.imaging.radiograph import Radiograph
from core.imaging.raster import LUMA
from core.imaging.spacing import read_spacing
from core.imaging.structured_reports import REPORT_CLASSES, StructuredReport, read_structured_report
from domain.errors import CoxaError
from domain.films import Window

PREAMBLE_BYTES = 132
UNDEFINED_LENGTH = 0xFFFFFFFF
INFLATE_STEP = 1 << 16  # of the compressed stream, which can grow a thousandfold
PIXEL_KEYWORDS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
CUT_SHORT = "the pixel data is cut short"

# pydicom's complaints quote the value at fault, which may be a patient's name.
warnings.filterwarnings("ignore", module="pydicom")
logging.getLogger("pydicom").disabled = True
logging.getLogger("pydicom").propagate = False


def is_dicom(data: bytes) -> bool:
    """By its magic word or, as older systems leave out the preamble, by its first group number."""
    return data[128:132] == b"DICM" or data[:2] in (b"\x02\x00", b"\x08\x00")


def open_dicom(data: bytes) -> Dataset:
    _check_inflated_size(data)
    dataset = pydicom.dcmread(io.BytesIO(data), force=True)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        implicit = dataset.original_encoding[0]
        dataset.file_meta.TransferSyntaxUID = (
            uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        )
    return dataset


def decode_dicom(data: bytes, *, pixels: bool) -> Radiograph | StructuredReport:
    dataset = open_dicom(data)
    if object_class(dataset) in REPORT_CLASSES:
        _check_last_element_is_whole(dataset)
        return read_structured_report(dataset)
    check_is_radiograph(dataset)
    frames = max(1, int(number(dataset, "NumberOfFrames") or 1))
    _check_is_whole(dataset, data, frames)
    return Radiograph([_film(dataset, index) for index in range(frames * pixels)], read_header(dataset))


def _film(dataset: Dataset, index: int) -> Film:
    plugin = codecs.PLUGIN if dataset.file_meta.TransferSyntaxUID in codecs.SYNTAXES else ""
    stored = pixel_array(dataset, index=index, decoding_plugin=plugin)
    if stored.ndim == 3 or dataset.PhotometricInterpretation == "PALETTE COLOR":
        values, window = _colour_to_grey(stored, dataset)
    else:
        values, window = to_display(stored, dataset)
    return Film(values, window, read_spacing(dataset))


def _check_inflated_size(data: bytes) -> None:
    """pydicom inflates a deflated file whole, whatever that comes to."""
    if uid.DeflatedExplicitVRLittleEndian.encode() not in data[:4096]:
        return
    file = io.BytesIO(data)
    file.seek(PREAMBLE_BYTES if data[128:PREAMBLE_BYTES] == b"DICM" else 0)
    meta = read_dataset(file, False, True, stop_when=lambda tag, *_: tag.group != 2)
    if text(meta, "TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian:
        inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
        while step := file.read(INFLATE_STEP):
            check_bytes(size := size + len(inflater.decompress(step)))


def _check_last_element_is_whole(dataset: Dataset) -> None:
    """pydicom reads what there is of a sequence, and half a report may say the opposite of the whole."""
    last = dataset.get_item(max(dataset.keys()))
    if isinstance(last, RawDataElement) and len(last.value or b"") < last.length < UNDEFINED_LENGTH:
        raise CoxaError("the report is cut short")


def _check_is_whole(dataset: Dataset, data: bytes, frames: int) -> None:
    """JPEG decoders fill a missing end with grey and say nothing, so look before decoding."""
    pixel_data = next(filter(None, map(dataset.get, PIXEL_KEYWORDS)), None)
    if pixel_data is None:
        # pydicom drops a compressed pixel element whose end is missing; its tag is still in the file.
        dropped = "PixelData" not in dataset and b"\xe0\x7f\x10\x00O" in data
        raise CoxaError(CUT_SHORT if dropped else NO_IMAGE)
    check_size(dataset.Rows, dataset.Columns, frames)
    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_transfer_syntax or (syntax.is_compressed and syntax not in codecs.SYNTAXES):
        raise CoxaError(f"its compression ({syntax.name}) is not supported")
    if not syntax.is_compressed:
        if len(pixel_data) < get_expected_length(dataset):
            raise CoxaError(CUT_SHORT)
    elif syntax != uid.RLELossless:
        # Taking the frames apart copies them, and a lone one ends where the element does.
        streams = generate_frames(pixel_data, number_of_frames=frames) if frames > 1 else [pixel_data]
        ends = [stream.rstrip(b"\0")[-16:] for stream in streams]
        if len(ends) < frames or not all(END_OF_IMAGE in end for end in ends):
            raise CoxaError(CUT_SHORT)


def _colour_to_grey(stored: NDArray[Any], dataset: Dataset) -> tuple[NDArray[np.uint16], Window]:
    """Screen captures of radiographs often come as colour."""
    colour = stored if stored.ndim == 3 else apply_color_lut(stored, dataset)[..., :3]
    bits = dataset.BitsStored if stored.ndim == 3 else max(8, int(colour.max()).bit_length())
    return np.rint(colour @ LUMA).astype(np.uint16), Window(0.0, 2.0**bits - 1)
