"""Summaries of reports, and the lay summaries that a summariser learns from."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base
from db.cases import Text
from db.people import User
from domain.summaries import Level, TargetState


class StoredSummary(Base):
    """Appended. A composed one is stored only when it is approved, or when it replaces a model's."""

    __tablename__ = "summaries"

    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), primary_key=True)
    report_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), index=True)
    level: Mapped[Level]
    model: Mapped[str | None]  # that was asked, with its version
    faults: Mapped[list[str]]  # their kinds, if that model's summary was replaced
    approver_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    approved_at: Mapped[datetime | None]

    text: Mapped[Text] = relationship(foreign_keys=text_id, lazy="joined")
    approver: Mapped[User | None] = relationship(lazy="joined")


class WeakTarget(Base):
    """A case's words are in its texts, where a name that becomes known is taken out; a table's are here."""

    __tablename__ = "weak_targets"
    __table_args__ = (UniqueConstraint("teacher", "digest"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    teacher: Mapped[str]
    digest: Mapped[str]  # of the findings
    state: Mapped[TargetState] = mapped_column(index=True)
    text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"))
    table_report: Mapped[str | None]
    table_summary: Mapped[str | None]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))

    text: Mapped[Text | None] = relationship(lazy="joined")

    @property
    def body(self) -> str:
        return self.text.body if self.text else self.table_summary or ""
