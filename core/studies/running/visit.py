"""One request by a link's holder: who they are, and their tasks, read without the ORM.

Hundreds of raters share one writer's turn, so these queries are built once and give plain rows.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Integer, Result, Select, Text, bindparam, select
from sqlalchemy.orm import Session

from core.studies.protocol import Protocol, from_stored
from core.studies.protocol.questions import storable
from db import Item, Participant, Study, Task
from db.rows import PlainRow
from domain.records import StudyState

PARTICIPANT, STUDY = bindparam("participant", type_=Integer), bindparam("study", type_=Integer)
IS_OWN = Task.participant_id == PARTICIPANT


@dataclass
class Holder(PlainRow):
    table = Participant
    study_id: int
    number: int
    viewer_id: int | None
    adjudicator: bool
    by_open_link: bool
    revoked: bool
    rotation: int | None
    instructed: bool
    background: dict[str, Any] | None
    feedback: dict[str, Any]
    draft: dict[str, Any]
    consented_at: datetime | None
    seen_at: datetime | None
    finished_at: datetime | None
    withdrawn_at: datetime | None


@dataclass
class ItemRow(PlainRow):
    table = Item
    case_id: int
    film_ids: list[int]
    prediction_id: int | None
    differences: list[str]
    approved: bool


@dataclass
class TaskRow(PlainRow):
    table = Task
    ticket: str
    slot: int | None
    position: int
    session: int
    expected: int | None
    revision: int
    seconds: float
    draft: dict[str, Any] | None
    shown_at: datetime | None
    item: ItemRow


_TASK_WIDTH = len(TaskRow.columns())
_HOLDER = (
    select(Study.state, Study.protocol.cast(Text), Study.case_flow, *Holder.columns())
    .join_from(Participant, Study)
    .where(Participant.token_hash == bindparam("token_hash"))
)


def own_tasks(*conditions: ColumnElement[bool]) -> Select[Any]:
    """A query for `Visit.tasks`."""
    rows = select(*TaskRow.columns(), *ItemRow.columns()).join_from(Task, Item)
    return rows.where(IS_OWN, *conditions).order_by(Task.position)


_BY_TICKET = own_tasks(Task.ticket == bindparam("ticket"))


@dataclass
class Visit:
    session: Session
    connection: Connection
    holder: Holder
    protocol: Protocol
    study_is_open: bool
    case_flow: Mapping[str, int]

    @classmethod
    def by(cls, session: Session, token_hash: str) -> Visit | None:
        connection = session.connection()
        if (row := connection.execute(_HOLDER, {"token_hash": token_hash}).first()) is None:
            return None
        state, protocol, case_flow, *holder = row
        return cls(
            session, connection, Holder(*holder), _protocol(protocol), state is StudyState.OPEN, case_flow
        )

    @property
    def study(self) -> Study:
        """Through the ORM, for what is seldom needed."""
        return self.session.get_one(Study, self.holder.study_id)

    def ask(self, query: Executable, **values: Any) -> Result[*tuple[Any, ...]]:
        """PARTICIPANT and STUDY stand for the holder's."""
        own = {PARTICIPANT.key: self.holder.id, STUDY.key: self.holder.study_id}
        return self.connection.execute(query, own | values)

    def tasks(self, query: Select[Any], **values: Any) -> list[TaskRow]:
        rows: Any = self.ask(query, **values).all()
        return [TaskRow(*row[:_TASK_WIDTH], item=ItemRow(*row[_TASK_WIDTH:])) for row in rows]  # type: ignore[misc]

    def first_task(self, query: Select[Any], **values: Any) -> TaskRow | None:
        return next(iter(self.tasks(query, **values)), None)

    def task(self, ticket: str) -> TaskRow | None:
        return self.first_task(_BY_TICKET, ticket=storable(ticket))

    def change(self, row: PlainRow, **values: Any) -> None:
        row.change(self.connection, **values)


@lru_cache(64)
def _protocol(stored: str) -> Protocol:
    return from_stored(json.loads(stored))
