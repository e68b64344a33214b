"""PNG and JPEG files."""

import io

import imagecodecs
import numpy as np
from PIL import ExifTags, Image, ImageOps

from core.imaging.film import Film, check_size
from domain.errors import CoxaError
from domain.films import Window

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
PNG = b"\x89PNG\r\n\x1a\n"
JPEG = b"\xff\xd8\xff"
PNG_BIT_DEPTH_AT = 24

Image.MAX_IMAGE_PIXELS = None  # check_size sets the limit, with a plainer message


def is_raster(data: bytes) -> bool:
    return data.startswith((PNG, JPEG))


def decode_raster(data: bytes) -> Film:
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
        check_size(image.height, image.width)
        try:
            image.load()
        except OSError as error:
            raise CoxaError("the pixel data is cut short or damaged") from error
        deep = image.format == "PNG" and data[PNG_BIT_DEPTH_AT] == 16
        grey = _deep_grey(data) if deep else _shallow_grey(image)
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    grey.getexif()[ExifTags.Base.Orientation] = orientation
    values = np.asarray(ImageOps.exif_transpose(grey), np.uint16)
    # A 16-bit file seldom fills its range, and says nothing about how to show it.
    low, high = (int(values.min()), int(values.max())) if deep else (0, 255)
    return Film(values, Window(float(low), float(max(high, low + 1))))


def _deep_grey(data: bytes) -> Image.Image:
    """Pillow would cut 16-bit colour down to 8 bits."""
    channels = np.atleast_3d(imagecodecs.png_decode(data))
    grey = np.rint(channels[..., :3] @ LUMA) if channels.shape[2] >= 3 else channels[..., 0]
    return Image.fromarray(grey.astype(np.uint16))


def _shallow_grey(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    return image.convert("L")
