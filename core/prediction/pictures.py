"""Films as a model sees them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.film_store import load_film
from core.imaging import Film
from core.parallel import map_ahead
from core.prediction.catalogue import Model
from core.prediction.details import header_sides
from core.workspace import Workspace
from db import Case
from domain.errors import CoxaError
from domain.findings import Side
from models.features import Picture

MIN_SIDE = 64
DAMAGED = "a stored film is missing or damaged"


@dataclass(frozen=True)
class Examination:
    model: Model
    pictures: Sequence[Picture | None]
    sides: Sequence[Side]  # by each film's header
    synthetic: bool

    @classmethod
    def of_case(cls, workspace: Workspace, model: Model, case: Case) -> Examination:
        side = model.card.backbone.input_side
        pictures = [model_picture(load_film(workspace, film), side) for film in case.films]
        return cls(model, pictures, header_sides(case.films), case.synthetic)

    @property
    def is_barred(self) -> bool:
        return self.model.card.synthetic and not self.synthetic


def model_picture(film: Film, input_side: int) -> Picture | None:
    """None if there is nothing to see."""
    picture = film.fitted(input_side)
    return picture if min(film.values.shape) >= MIN_SIDE and picture.min() < picture.max() else None


def each_readable[Item, Read](
    read: Callable[[Item], Read],
    cases: Iterable[Item],
    on_damage: Callable[[CoxaError], object] = lambda _: None,
) -> Iterator[tuple[Item, Read]]:
    """Reads the cases' stored films ahead. A damaged one stops only its own case, which is passed over."""

    def attempt(case: Item) -> tuple[Item, Read] | None:
        try:
            return case, read(case)
        except CoxaError as error:
            on_damage(error)
            return None

    return filter(None, map_ahead(attempt, cases))
