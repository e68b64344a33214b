"""PNG, JPEG and TIFF files."""

import io
from itertools import islice
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, ImageSequence

from core.imaging.film import LEVELS, Film
from core.imaging.limits import MAX_FRAMES, check_size
from domain.errors import CoxaError
from domain.films import Window

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
PNG = b"\x89PNG\r\n\x1a\n"
JPEG = b"\xff\xd8\xff"
TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PNG_BIT_DEPTH_AT = 24
WHITE_IS_ZERO, SEPARATE_PLANES, THUMBNAIL = 0, 2, 1  # values of TIFF's tags
Tag = ExifTags.Base

Image.MAX_IMAGE_PIXELS = None  # check_size sets the limit, with a plainer message


def is_raster(data: bytes) -> bool:
    return data.startswith((PNG, JPEG, *TIFF))


def decode_raster(data: bytes) -> list[Film]:
    """Only a TIFF has pages that are films; a JPEG's or PNG's others are previews."""
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF")) as image:
        pages = islice(ImageSequence.Iterator(image), 2 * MAX_FRAMES + 1 if image.format == "TIFF" else 1)
        sizes = {page.tell(): page.size for page in pages if not _is_thumbnail(page)}
        for columns, rows in sizes.values():
            check_size(rows, columns, len(sizes))
        try:
            return [_film(image, page, data) for page in sizes]
        except OSError as error:
            raise CoxaError("the pixel data is cut short or damaged") from error


def _is_thumbnail(page: Image.Image) -> bool:
    is_reduced = page.format == "TIFF" and page.getexif().get(Tag.NewSubfileType, 0) & THUMBNAIL
    return bool(is_reduced and page.tell())


def _film(image: Image.Image, page: int, data: bytes) -> Film:
    image.seek(page)
    if image.format == "TIFF":
        tags = dict(image.getexif())
        deep = _deep_tiff(data, page, tags) if np.max(tags.get(Tag.BitsPerSample, 1)) > 8 else None
    else:
        image.load()
        is_deep = image.format == "PNG" and data[PNG_BIT_DEPTH_AT] == 16
        deep = _deep_grey(imagecodecs.png_decode(data)) if is_deep else None
    grey = _shallow_grey(image) if deep is None else Image.fromarray(deep)
    # Asked last, since Pillow turns a TIFF as it loads it, and then drops the tag.
    grey.getexif()[Tag.Orientation] = image.getexif().get(Tag.Orientation, 1)
    values = np.asarray(ImageOps.exif_transpose(grey), np.uint16)
    # A 16-bit file seldom fills its range, and says nothing about how to show it.
    low, high = (0, 255) if deep is None else (int(values.min()), int(values.max()))
    return Film(values, Window(float(low), float(max(high, low + 1))))


def _deep_tiff(data: bytes, page: int, tags: dict[int, Any]) -> NDArray[np.uint16]:
    samples = imagecodecs.tiff_decode(data, index=page)
    if samples.ndim == 3 and tags.get(Tag.PlanarConfiguration) == SEPARATE_PLANES:
        samples = np.moveaxis(samples, 0, -1)
    grey = _deep_grey(samples)
    return grey.max() - grey if tags.get(Tag.PhotometricInterpretation) == WHITE_IS_ZERO else grey


def _deep_grey(samples: NDArray[Any]) -> NDArray[np.uint16]:
    """Pillow would cut 16-bit colour down to 8 bits. Signed and wider values are fitted into 16."""
    channels = np.atleast_3d(samples)
    grey = channels[..., :3] @ LUMA if channels.shape[2] >= 3 else channels[..., 0]
    if samples.dtype != np.uint16:
        grey = np.nan_to_num(grey.astype(np.float32), posinf=0, neginf=0)
        grey -= grey.min()
        if grey.max() >= LEVELS or (samples.dtype.kind == "f" and grey.any()):
            grey *= (LEVELS - 1) / grey.max()
    return np.asarray(np.rint(grey) if grey.dtype.kind == "f" else grey, np.uint16)


def _shallow_grey(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    return image.convert("L")
