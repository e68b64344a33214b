"""Plain rows, for paths where the ORM's bookkeeping takes longer than the database."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar

from sqlalchemy import Connection, Row, Select, Update, bindparam, update
from sqlalchemy.orm import Session

from db.base import Base


@dataclass
class PlainRow:
    """Its fields are named as the columns of `table`. Nothing is flushed later: `change` writes at once."""

    table: ClassVar[type[Base]]
    id: int

    @classmethod
    def columns(cls) -> list[Any]:
        stored = cls.table.__table__.c
        return [stored[field.name] for field in fields(cls) if field.name in stored]

    def change(self, connection: Connection, **values: Any) -> None:
        if changed := {name: value for name, value in values.items() if value != getattr(self, name)}:
            connection.execute(_update_of(self.table), changed | {"row": self.id})
            vars(self).update(changed)


def all_rows[*Columns](session: Session, query: Select[*Columns]) -> Sequence[Row[*Columns]]:
    """Past the ORM, which would handle each row once more."""
    return session.connection().execute(query).all()


@cache
def _update_of(table: type[Base]) -> Update:
    return update(table).where(table.__table__.c.id == bindparam("row"))
