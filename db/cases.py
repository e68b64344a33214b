"""Patients, their examinations, and what is known about each."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base, now
from domain.films import Scale, Spacing, Window
from domain.findings import Findings, FractureType, Language, Side
from domain.records import IdentifierKind, LabelSource, Split, TextKind


class Patient(Base):
    __tablename__ = "patients"

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    code: Mapped[str] = mapped_column(index=True)
    split: Mapped[Split | None]


class Case(Base):
    """One examination, with any number of views."""

    __tablename__ = "cases"

    id: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(unique=True)
    patient_id: Mapped[int | None] = mapped_column(ForeignKey("patients.id"), index=True)
    synthetic: Mapped[bool] = mapped_column(default=False)
    dataset: Mapped[str | None]  # the public set that it comes from
    shifted_date: Mapped[date | None]
    covariates: Mapped[dict[str, Any]] = mapped_column(default=dict)
    created_at: Mapped[datetime] = mapped_column(default=now)

    patient: Mapped[Patient | None] = relationship()
    films: Mapped[list[StoredFilm]] = relationship(order_by="StoredFilm.id", cascade="all")
    identifiers: Mapped[list[Identifier]] = relationship(cascade="all, delete-orphan")
    texts: Mapped[list[Text]] = relationship(order_by="Text.id", cascade="all")
    labels: Mapped[list[Label]] = relationship(order_by="Label.id", cascade="all")

    @property
    def original(self) -> Text | None:
        return next((text for text in reversed(self.texts) if text.kind is TextKind.ORIGINAL), None)


class Identifier(Base):
    """The keyed hash of something that a case goes by. Archives reuse names, so cases may share one."""

    __tablename__ = "identifiers"

    digest: Mapped[str] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), primary_key=True, index=True)
    kind: Mapped[IdentifierKind]


class StoredFilm(Base):
    __tablename__ = "films"
    __table_args__ = (UniqueConstraint("case_id", "digest"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"))
    digest: Mapped[str] = mapped_column(index=True)  # names the pixel and preview files
    rows: Mapped[int]
    columns: Mapped[int]
    window_low: Mapped[float]
    window_high: Mapped[float]
    window_curve: Mapped[bytes | None]
    spacing_down: Mapped[float]
    spacing_across: Mapped[float]
    scale: Mapped[Scale]
    header: Mapped[dict[str, Any]]
    boxes: Mapped[list[list[float]]] = mapped_column(default=list)  # each left, top, right, bottom

    @property
    def window(self) -> Window:
        return Window(self.window_low, self.window_high, self.window_curve)

    @property
    def spacing(self) -> Spacing:
        return Spacing(self.spacing_down, self.spacing_across, self.scale)


class Text(Base):
    """Any report on a case. A new version is a new row."""

    __tablename__ = "texts"
    __table_args__ = (Index(None, "case_id", "kind"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"))
    prediction_id: Mapped[int | None] = mapped_column(
        ForeignKey("predictions.id", ondelete="CASCADE"), index=True
    )
    kind: Mapped[TextKind]
    writer: Mapped[str]
    version: Mapped[str]
    language: Mapped[Language | None]
    body: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Label(Base):
    """Somebody's statement of the findings. Labels are appended, never changed."""

    __tablename__ = "labels"

    id: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)
    source: Mapped[LabelSource]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    study_id: Mapped[int | None] = mapped_column(ForeignKey("studies.id"))  # whose readers gave it
    text_id: Mapped[int | None] = mapped_column(
        ForeignKey("texts.id"), index=True
    )  # the report that it was read from
    saw_model: Mapped[bool] = mapped_column(default=False)
    fracture: Mapped[FractureType]
    side: Mapped[Side]
    displaced: Mapped[bool | None]
    arthrosis: Mapped[bool | None]
    grade: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def findings(self) -> Findings:
        return Findings(self.fracture, self.side, self.displaced, self.arthrosis)
