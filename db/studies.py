"""Questions and answers. Everyday review is a built-in study on the same tables as any other."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base, now
from db.cases import Label
from domain.records import QuestionKind


class Study(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    questions: Mapped[list["Question"]] = relationship(order_by="Question.id", lazy="joined")


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = (UniqueConstraint("study_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    key: Mapped[str]
    kind: Mapped[QuestionKind]
    prompt: Mapped[str]
    points: Mapped[int] = mapped_column(default=0)
    low_anchor: Mapped[str] = mapped_column(default="")
    high_anchor: Mapped[str] = mapped_column(default="")


class Submission(Base):
    """One press of Save, with exactly what was on screen. A change of mind is the next revision."""

    __tablename__ = "submissions"
    __table_args__ = (UniqueConstraint("case_id", "user_id", "study_id", "revision"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"))
    revision: Mapped[int]
    prediction_id: Mapped[int | None] = mapped_column(ForeignKey("predictions.id"), index=True)
    generated_text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"), index=True)
    original_text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"), index=True)
    correction_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)

    answers: Mapped[list["Answer"]] = relationship(lazy="selectin")
    correction: Mapped[Label | None] = relationship(lazy="joined")


class Answer(Base):
    __tablename__ = "answers"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id"), primary_key=True)
    number: Mapped[int | None]
    text: Mapped[str | None]


class Draft(Base):
    """A form as it was last typed, so that a refresh loses nothing."""

    __tablename__ = "drafts"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    prediction_id: Mapped[int | None] = mapped_column(ForeignKey("predictions.id", ondelete="CASCADE"))
    fields: Mapped[dict[str, Any]]
