"""What is known of the text in films' pixels."""

from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base
from domain.findings import Box


class Screening(Base):
    """Cases that share a film share its files, and so this row. A film without one is unscreened."""

    __tablename__ = "screenings"

    digest: Mapped[str] = mapped_column(primary_key=True)  # of the film as it came in; masks keep it
    masks: Mapped[list[list[float]]] = mapped_column(default=list)  # each left, top, right, bottom
    passed: Mapped[bool] = mapped_column(default=False)  # searched for text, with every mask in its files
    reviewed: Mapped[bool] = mapped_column(default=False)  # by a researcher

    @property
    def boxes(self) -> list[Box]:
        return [Box(*mask) for mask in self.masks]
