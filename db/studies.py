"""Questions and answers. Everyday review is a built-in study on the same tables as any other."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base, now
from db.cases import Label, Text
from domain.records import QuestionKind, StudyState


class Study(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    protocol: Mapped[dict[str, Any]] = mapped_column(server_default="{}")  # empty for the review
    state: Mapped[StudyState] = mapped_column(server_default=StudyState.OPEN.name)
    simulated: Mapped[bool] = mapped_column(server_default=false())
    # What drawing the sample found.
    case_flow: Mapped[dict[str, int]] = mapped_column(server_default="{}")
    warnings: Mapped[list[str]] = mapped_column(server_default="[]")
    obstacle: Mapped[str | None]  # why it cannot open
    link_seed: Mapped[str | None]  # of its open link
    token_hash: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    opened_at: Mapped[datetime | None]
    closed_at: Mapped[datetime | None]

    questions: Mapped[list[Question]] = relationship(order_by="Question.id", lazy="selectin")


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
    __table_args__ = (
        UniqueConstraint("case_id", "user_id", "study_id", "revision"),
        UniqueConstraint("task_id", "revision"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # in the review
    task_id: Mapped[int | None] = mapped_column(ForeignKey("tasks.id"))  # in any other study
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"))
    revision: Mapped[int]
    prediction_id: Mapped[int | None] = mapped_column(ForeignKey("predictions.id"), index=True)
    generated_text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"), index=True)
    original_text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"), index=True)
    corrected_text_id: Mapped[int | None] = mapped_column(ForeignKey("texts.id"), index=True)
    correction_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)

    answers: Mapped[list[Answer]] = relationship(lazy="selectin")
    correction: Mapped[Label | None] = relationship(lazy="joined")
    corrected_text: Mapped[Text | None] = relationship(foreign_keys=corrected_text_id)


class Answer(Base):
    __tablename__ = "answers"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id"), primary_key=True)
    number: Mapped[int | None]
    text: Mapped[str | None]


class Coding(Base):
    """A theme that a researcher saw in a comment."""

    __tablename__ = "codings"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id"), primary_key=True)
    theme: Mapped[str] = mapped_column(primary_key=True)


class Draft(Base):
    """The review's form as it was last typed, so that a refresh loses nothing."""

    __tablename__ = "drafts"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True)
    prediction_id: Mapped[int | None] = mapped_column(ForeignKey("predictions.id", ondelete="CASCADE"))
    fields: Mapped[dict[str, Any]]
