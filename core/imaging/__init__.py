"""From image files to pixels that are ready to show, store and predict on."""

from core.imaging.film import Film, Radiograph
from core.imaging.header import Header, Identity
from core.imaging.kinds import NotAnImageError, OtherObjectError
from core.imaging.reading import (
    decode_file,
    decode_radiograph,
    peek_header,
    read_bytes,
    read_image,
    read_radiograph,
)
from core.imaging.structured_reports import StructuredReport

__all__ = [
    "Film",
    "Header",
    "Identity",
    "NotAnImageError",
    "OtherObjectError",
    "Radiograph",
    "StructuredReport",
    "decode_file",
    "decode_radiograph",
    "peek_header",
    "read_bytes",
    "read_image",
    "read_radiograph",
]
