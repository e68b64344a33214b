"""A film as a model sees it."""

from core.imaging import Film
from models.features import Picture

MIN_SIDE = 64


def model_picture(film: Film, input_side: int) -> Picture | None:
    """None if there is nothing to see."""
    picture = film.fitted(input_side)
    return picture if min(film.values.shape) >= MIN_SIDE and picture.min() < picture.max() else None
