"""Where a film has text, other than its markers. What the text says is never kept."""

from dataclasses import dataclass

from core.imaging import Film
from core.screening.extent import covering_box
from core.screening.markers import is_marker
from core.screening.pictures import SearchPicture, line_picture
from domain.findings import Box
from models.ocr import Corners, Ocr, Picture

LIKELY, SURE = 0.8, 0.95  # the reader's confidence
METAL = set("01ILTEFHMOU")  # what screws, staples and the holes of a plate are read as


@dataclass(frozen=True)
class Line:
    corners: Corners
    text: str
    confidence: float

    @property
    def is_writing(self) -> bool:
        """A mask over an implant would ruin the film, so a reading that could be one must be sure."""
        characters = set(filter(str.isalnum, self.text.upper()))
        is_telling = len(characters) > 2 and len(characters - METAL) > 1
        return len(characters) > 1 and self.confidence >= (LIKELY if is_telling else SURE)


def text_boxes(film: Film, ocr: Ocr) -> list[Box]:
    lines = find_lines(film, ocr)
    markers = [line.corners for line in lines if is_marker(line.text)]
    return [
        covering_box(film, line.corners, markers)
        for line in lines
        if line.is_writing and not is_marker(line.text)
    ]


def find_lines(film: Film, ocr: Ocr) -> list[Line]:
    search = SearchPicture(film)
    found = search.on_film(ocr.find(search.picture))
    return [Line(corners, *_best_reading(line_picture(film, corners), ocr)) for corners in found]


def _best_reading(line: Picture, ocr: Ocr) -> tuple[str, float]:
    """Films are turned and mirrored after their text is burned in."""
    readings = []
    for turned in (line, line[::-1, ::-1], line[:, ::-1]):
        readings.append(ocr.read(turned))
        if readings[-1][1] >= SURE:
            break
    return max(readings, key=lambda reading: reading[1])
