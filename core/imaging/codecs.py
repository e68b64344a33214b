"""A pydicom decoding plug-in on imagecodecs, which is fast and also opens 12-bit lossy JPEG."""

import struct
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner, get_decoder

PLUGIN = "imagecodecs"
SYNTAXES = (
    *uid.JPEGTransferSyntaxes,
    *uid.JPEGLSTransferSyntaxes,
    *(uid.JPEG2000Lossless, uid.JPEG2000, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.HTJ2K),
    uid.RLELossless,
)
JPEG_START, JPEG_2000_START = b"\xff\xd8", b"\xff\x4f\xff\x51"
FRAME_MARKERS = {*range(0xC0, 0xD0), 0xF7} - {0xC4, 0xC8, 0xCC}


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode_frame(frame: bytes, runner: DecodeRunner) -> bytes | bytearray | memoryview:
    shape = (runner.rows, runner.columns, runner.samples_per_pixel)
    if runner.transfer_syntax == uid.RLELossless:
        runner.set_option("planar_configuration", 1)
        return imagecodecs.dicomrle_decode(frame, dtype=f"<u{runner.bits_allocated // 8}")
    # The limits were checked on the header's size, and a decoder goes by the stream's own.
    if _stream_size(frame) != shape[:2] or np.atleast_3d(pixels := _decompress(frame, runner)).shape != shape:
        raise ValueError("the compressed image differs in size from the header")
    runner.set_option("planar_configuration", 0)
    runner.set_option("bits_allocated", 8 * pixels.itemsize)
    return np.ascontiguousarray(pixels).data.cast("B")


def _stream_size(frame: bytes) -> tuple[int, int]:
    """Rows and columns, from the SIZ segment of JPEG 2000 or the frame header of JPEG and JPEG-LS."""
    if not frame.startswith(JPEG_START):
        right, bottom, left, top = struct.unpack_from(">4I", frame, frame.index(JPEG_2000_START) + 8)
        return bottom - top, right - left
    position = len(JPEG_START)
    while (marker := frame[position + 1]) not in FRAME_MARKERS:
        position += 1 if marker == 0xFF else 2 + int.from_bytes(frame[position + 2 : position + 4])
    rows, columns = struct.unpack_from(">2H", frame, position + 5)
    return rows, columns


def _decompress(frame: bytes, runner: DecodeRunner) -> NDArray[Any]:
    if runner.transfer_syntax in uid.JPEGLSTransferSyntaxes:
        return imagecodecs.jpegls_decode(frame)
    if runner.transfer_syntax in uid.JPEG2000TransferSyntaxes:
        return imagecodecs.jpeg2k_decode(frame)
    # Colour is left in the space that the header names, from which pydicom converts it.
    space = None if runner.samples_per_pixel == 1 else "YCbCr"
    return np.asarray(imagecodecs.jpeg8_decode(frame, colorspace=space, outcolorspace=space))


for _syntax in SYNTAXES:
    get_decoder(_syntax).add_plugin(PLUGIN, (__name__, "decode_frame"))
