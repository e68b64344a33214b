"""A researcher's look at screened films, to add the masks that the OCR missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Select, String, cast, func, select, update

from core.film_store import load_film
from core.imaging.packing import to_png
from core.patients import goes_by
from core.screening.masking import apply_masks
from core.screening.pictures import evened
from core.workspace import Workspace
from db import Case, StoredFilm
from db.queries import hidden_cases
from db.screening import Screening
from domain.errors import CoxaError
from domain.findings import Box
from domain.people import Person, Right

MAX_MASKS = 100  # at once


class Shelf(StrEnum):
    TO_REVIEW = "To review"
    MASKED = "With masks"
    ALL = "All"


@dataclass(frozen=True)
class Place:
    film: StoredFilm
    case: str
    screening: Screening
    number: int  # from 0
    total: int


class MaskReview:
    def __init__(self, workspace: Workspace, person: Person) -> None:
        person.require(Right.IMPORT)
        self._workspace = workspace
        self._films: Select[StoredFilm, str, Screening] = (
            select(StoredFilm, Case.code, Screening)
            .join(Case, Case.id == StoredFilm.case_id)
            .join(Screening, Screening.digest == StoredFilm.digest)
            .where(Screening.passed, Case.id.not_in(hidden_cases(person.id)))
        )

    def at(self, number: int, shelf: Shelf, search: str = "") -> Place | None:
        """Past the end, the last. A search looks on every shelf."""
        has_masks = cast(Screening.masks, String) != "[]"
        films = self._films
        if search.strip():
            films = films.where(goes_by(search, self._workspace.pseudonyms))
        elif shelf is not Shelf.ALL:
            films = films.where(has_masks if shelf is Shelf.MASKED else ~Screening.reviewed)
        with self._workspace.read() as session:
            total = session.scalars(films.with_only_columns(func.count(StoredFilm.id))).one()
            number = max(0, min(number, total - 1))
            found = session.execute(films.order_by(StoredFilm.id).offset(number).limit(1)).first()
            return found and Place(*found, number, total)

    def picture(self, digest: str, *, faint: bool) -> bytes:
        """A PNG at full size; for `faint` text, with the same contrast everywhere."""
        film = load_film(self._workspace, self._film(digest))
        return to_png(evened(film.values, film.window) if faint else film.render())

    def submit(self, digest: str, boxes: Sequence[Box]) -> None:
        """Adds the masks. Without any, there is nothing left to mask, and the film counts as reviewed."""
        if len(boxes) > MAX_MASKS:
            raise CoxaError(f"Add at most {MAX_MASKS} masks at once.")
        if not all(0 <= box.left < box.right <= 1 and 0 <= box.top < box.bottom <= 1 for box in boxes):
            raise CoxaError("A mask must lie within the film.")
        film = self._film(digest)
        if boxes:
            apply_masks(self._workspace, film, boxes, searched=False)
            return
        with self._workspace.write() as session:
            session.execute(update(Screening).filter_by(digest=digest).values(reviewed=True))

    def _film(self, digest: str) -> StoredFilm:
        with self._workspace.read() as session:
            film: StoredFilm | None = session.scalar(self._films.where(StoredFilm.digest == digest).limit(1))
        if film is None:
            raise CoxaError("There is no such film; reload the page.")
        return film
