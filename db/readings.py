"""What original reports say: as the reader has it, and as people have checked it."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base, now
from domain.findings import Findings, FractureType, Side, Statement


class Stating:
    fracture: Mapped[FractureType]
    side: Mapped[Side]
    displaced: Mapped[bool | None]
    arthrosis: Mapped[bool | None]
    grade: Mapped[str | None]
    uncertain: Mapped[bool]

    @property
    def statement(self) -> Statement:
        return Statement(
            Findings(self.fracture, self.side, self.displaced, self.arthrosis), self.grade, self.uncertain
        )


class StoredReading(Stating, Base):
    """Replaced when the reader or the site's headers change."""

    __tablename__ = "readings"

    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id", ondelete="CASCADE"), primary_key=True)
    reader: Mapped[str]
    fell_through: Mapped[bool]


class ReadingCheck(Stating, Base):
    """Appended. A report's newest check counts."""

    __tablename__ = "reading_checks"

    id: Mapped[int] = mapped_column(primary_key=True)
    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    corrects: Mapped[bool]  # whether the reader had it otherwise at the time
    overrules: Mapped[bool]  # whether it is to count over an imported or a corrected label
    created_at: Mapped[datetime] = mapped_column(default=now)
