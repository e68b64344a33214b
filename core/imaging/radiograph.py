"""What an image file holds."""

from dataclasses import dataclass, field

from core.imaging.film import Film
from core.imaging.header import Header


@dataclass(frozen=True)
class Radiograph:
    """A film for each frame or page."""

    films: list[Film]
    header: Header = field(default_factory=Header)

    @property
    def film(self) -> Film:
        return self.films[0]
