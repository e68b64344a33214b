"""From image files to pixels that are ready to show, store and predict on."""

from core.imaging.film import Film
from core.imaging.header import Header, Identity
from core.imaging.reading import Radiograph, decode_radiograph, peek_header, read_bytes, read_radiograph

__all__ = [
    "Film",
    "Header",
    "Identity",
    "Radiograph",
    "decode_radiograph",
    "peek_header",
    "read_bytes",
    "read_radiograph",
]
