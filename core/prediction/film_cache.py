"""Training pictures and their features on disk, so that training again skips the slowest step."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.files import write_whole
from core.film_store import load_film
from core.prediction.cache import is_cached
from core.prediction.pictures import model_picture
from core.workspace import Workspace
from db import StoredFilm
from models import ENCODER, NETWORK
from models.backbone import Backbone
from models.classifier import Classifier, Look
from models.features import encode
from models.training.examples import View


def cached_picture(workspace: Workspace, film: StoredFilm, side: int) -> Path | None:
    """None if there is nothing to see."""
    path = workspace.cache.resolve() / "films" / film.digest[:2] / f"{film.digest}-{side}.npy"
    if not is_cached(path):
        if (picture := model_picture(load_film(workspace, film), side)) is None:
            return None
        _write(path, picture)
    return path


def with_features(backbone: Backbone, job: tuple[View, bool]) -> View:
    """The view with its features, and with its mirror image's if that is asked for."""
    view, mirror_too = job
    return replace(
        view,
        features=_features(backbone, view.picture, mirrored=False),
        mirrored_features=_features(backbone, view.picture, mirrored=True) if mirror_too else None,
    )


def cached_looks(classifier: Classifier, views: Sequence[View]) -> list[Look]:
    if classifier.weights.keys() & {ENCODER, NETWORK}:
        return [classifier.look(np.load(view.picture)) for view in views]
    features = (np.load(_features(classifier.backbone, view.picture, mirrored=False)) for view in views)
    return [
        classifier.look_at_features(each.transpose(2, 0, 1)[None].astype(np.float32, order="C"))
        for each in features
    ]


def _features(backbone: Backbone, picture_file: Path, *, mirrored: bool) -> Path:
    """A file that holds (rows, columns, channels) in half precision."""
    path = picture_file.with_stem(f"{picture_file.stem}-{backbone.sha256[:16]}{'-mirrored' * mirrored}")
    if not is_cached(path):
        picture = np.load(picture_file)
        features = encode(backbone, np.fliplr(picture).copy() if mirrored else picture)
        _write(path, features[0].transpose(1, 2, 0).astype(np.float16, order="C"))
    return path


def _write(path: Path, array: NDArray[Any]) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array)
    write_whole(path, buffer.getvalue())
