"""Logs what a user changes in the transaction that changes it, so that no feature can forget to."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from sqlalchemy import event
from sqlalchemy.orm import ORMExecuteState, Session

from core.access.log import entry, record
from core.workspace import Workspace
from db import Base, Case, Job, Setting, Study, Text, User
from domain.people import Deed, Person

acting: ContextVar[Person | None] = ContextVar("acting", default=None)

# Passing states, and the parts of things that are logged as a whole.
UNLOGGED = frozenset(
    [
        "log_entries",
        "logins",
        "login_attempts",
        "drafts",
        "readings",
        "answers",
        "questions",
        "identifiers",
        "item_texts",
        "tasks",
    ]
)
NOUNS = {"submissions": "ratings", "codings": "themes"}
MOST_SUBJECTS = 5


@dataclass
class _Changes:
    deeds: dict[str, None] = field(default_factory=dict)  # in order
    rows: list[Base] = field(default_factory=list)


def log_file_change(workspace: Workspace, what: str) -> None:
    """For what is not in the database."""
    if person := acting.get():
        record(workspace, person.name, Deed.CHANGED, what)


def _note(session: Session, verb: str, table: str, row: Base | None = None) -> None:
    if table not in UNLOGGED:
        changes: _Changes = session.info.setdefault(_Changes, _Changes())
        changes.deeds[f"{verb} {NOUNS.get(table, table.replace('_', ' '))}"] = None
        if row is not None and len(changes.rows) < 10 * MOST_SUBJECTS:
            changes.rows.append(row)


@event.listens_for(Session, "before_flush")
def _note_rows(session: Session, *_: object) -> None:
    if acting.get():
        edited = [row for row in session.dirty if session.is_modified(row, include_collections=False)]
        for verb, rows in (("added", session.new), ("edited", edited), ("removed", session.deleted)):
            for row in rows:
                _note(session, verb, row.__tablename__, row)


@event.listens_for(Session, "do_orm_execute")
def _note_statement(state: ORMExecuteState) -> None:
    if acting.get() and state.statement.is_dml:
        verb = "added" if state.is_insert else "edited" if state.is_update else "removed"
        _note(state.session, verb, state.statement.table.name)  # type: ignore[attr-defined]


@event.listens_for(Session, "before_commit")
def _log(session: Session) -> None:
    if (person := acting.get()) is None or session.in_nested_transaction():
        return
    session.flush()
    if changes := session.info.pop(_Changes, None):
        subjects = list(dict.fromkeys(filter(None, (_subject(session, row) for row in changes.rows))))
        about = ", ".join(subjects[:MOST_SUBJECTS]) + " and more" * (len(subjects) > MOST_SUBJECTS)
        session.add(
            entry(person.name, Deed.CHANGED, ": ".join(filter(None, (about, ", ".join(changes.deeds)))))
        )


def _subject(session: Session, row: Base | None) -> str | None:
    match row:
        case Case():
            return f"case {row.code}"
        case Study():
            return f"study {row.name}"
        case User():
            return f"user {row.name} ({row.role}{'' if row.active else ', disabled'})"
        case Job():
            return f"job {row.kind}"
        case Setting():
            return (
                f"{row.name} {row.value}" if row.name.startswith("active") else row.name
            )  # others hold findings
    owners = (("case_id", Case), ("study_id", Study), ("text_id", Text), ("user_id", User))
    return next(
        (
            _subject(session, session.get(kind, key))
            for name, kind in owners
            if (key := getattr(row, name, None))
        ),
        None,
    )
