"""Where a film has text, other than its markers."""

from core.imaging import Film
from core.screening.markers import is_marker
from domain.findings import Box
from models.ocr import Ocr

SIDE = 1280
MAX_ENLARGEMENT = 2.0
MIN_SIDE = 32


def text_boxes(film: Film, ocr: Ocr) -> list[Box]:
    rows, columns = film.values.shape
    picture = film.fitted(min(SIDE, 2 * max(rows, columns)))
    if min(picture.shape) < MIN_SIDE:
        return []
    height, width = picture.shape
    boxes = []
    for corners, _ in ocr.find(picture):
        (left, top), (right, bottom) = corners.min(axis=0).astype(int), corners.max(axis=0).astype(int)
        [(text, confidence)] = ocr.read([picture[top : bottom + 1, left : right + 1]])
        if confidence > 0.5 and len(text) > 1 and not is_marker(text):
            boxes.append(Box(*map(float, (left / width, top / height, right / width, bottom / height))))
    return boxes
