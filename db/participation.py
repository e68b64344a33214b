"""A study's items and participants, and who rates what."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base
from db.cases import Text
from db.studies import Study
from domain.findings import FractureType


class Item(Base):
    """One thing to rate, as it was when the sample was drawn."""

    __tablename__ = "items"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]  # from 1, in seeded order
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)
    arm: Mapped[str]
    stratum: Mapped[str]
    finding: Mapped[FractureType]
    film_ids: Mapped[list[int]]
    prediction_id: Mapped[int | None] = mapped_column(ForeignKey("predictions.id"), index=True)
    differences: Mapped[list[str]]  # between its texts, where raters are told
    copied: Mapped[bool]
    approved: Mapped[bool] = mapped_column(default=False)  # for the open link
    disputed: Mapped[bool] = mapped_column(default=False)  # its readers need an adjudicator

    texts: Mapped[list[ItemText]] = relationship(order_by="ItemText.position", cascade="all")


class ItemText(Base):
    __tablename__ = "item_texts"

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    arm: Mapped[str | None]  # none for the original report that stands beside the arms
    text_id: Mapped[int] = mapped_column(ForeignKey("texts.id"), index=True)

    text: Mapped[Text] = relationship(lazy="joined", cascade="all")


def participant_code(number: int) -> str:
    return f"R{number:03}"


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("study_id", "number"), UniqueConstraint("user_id", "study_id"))

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    name: Mapped[str] = mapped_column(default="")  # for researchers' own use; never exported
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # the account that was invited
    # Whoever was logged in where the link was used, kept only to hide the study's cases from them.
    viewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    adjudicator: Mapped[bool] = mapped_column(default=False)
    by_open_link: Mapped[bool] = mapped_column(default=False)
    link_seed: Mapped[str]  # gives the link, but only with the workspace's key
    token_hash: Mapped[str] = mapped_column(unique=True)
    revoked: Mapped[bool] = mapped_column(default=False)
    rotation: Mapped[int | None]  # which of a crossover's orders they read in
    instructed: Mapped[bool] = mapped_column(default=False)
    background: Mapped[dict[str, Any] | None]
    feedback: Mapped[dict[str, Any]] = mapped_column(default=dict)
    draft: Mapped[dict[str, Any]] = mapped_column(default=dict)  # of the background or the feedback
    consented_at: Mapped[datetime | None]
    seen_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    withdrawn_at: Mapped[datetime | None]

    study: Mapped[Study] = relationship(lazy="joined")

    @property
    def code(self) -> str:
        return participant_code(self.number)


class Task(Base):
    """One item in one participant's order."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("item_id", "slot"),
        UniqueConstraint("participant_id", "position"),
        UniqueConstraint("participant_id", "item_id"),
        UniqueConstraint("participant_id", "sole_case_id"),
        Index(None, "revision", "participant_id", "position"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    ticket: Mapped[str] = mapped_column(unique=True)  # all that the browser knows the item by
    participant_id: Mapped[int] = mapped_column(ForeignKey("participants.id"))
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    sole_case_id: Mapped[int | None]  # the item's case, where a rater may meet a case only once
    slot: Mapped[int | None]  # from 1, or 0 for an adjudicator; none once it has lapsed
    position: Mapped[int]
    session: Mapped[int] = mapped_column(default=1)
    expected: Mapped[int | None]  # the right answer to its attention check, if it has one
    revision: Mapped[int] = mapped_column(default=0)  # of its newest submission
    seconds: Mapped[float] = mapped_column(default=0.0)
    draft: Mapped[dict[str, Any] | None]
    shown_at: Mapped[datetime | None]

    item: Mapped[Item] = relationship(lazy="joined", innerjoin=True)
