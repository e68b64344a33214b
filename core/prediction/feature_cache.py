"""Features on disk, so that training again costs minutes and its memory does not grow with the archive."""

import hashlib
import io
from pathlib import Path

import numpy as np

from core.files import write_whole
from models.backbone import Backbone
from models.features import Picture, encode


def cached_features(cache: Path, backbone: Backbone, picture: Picture) -> Path:
    """A file that holds (rows, columns, channels) in half precision."""
    digest = hashlib.sha256(repr(picture.shape).encode() + picture.tobytes()).hexdigest()
    path = cache / "features" / backbone.sha256[:16] / digest[:2] / f"{digest}.npy"
    if not path.exists():
        buffer = io.BytesIO()
        np.save(buffer, encode(backbone, picture)[0].transpose(1, 2, 0).astype(np.float16, order="C"))
        write_whole(path, buffer.getvalue())
    return path
