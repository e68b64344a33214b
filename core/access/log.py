"""The log of who viewed, changed and exported what. A study's raters are not in it: they may withdraw."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Select, or_, select

from core.workspace import Workspace
from db import LogEntry
from domain.characters import on_one_line
from domain.errors import CoxaError
from domain.people import Deed

COLUMNS = ("at", "who", "deed", "what")
LONGEST = 300


@dataclass(frozen=True)
class Search:
    words: str = ""
    deed: Deed | None = None


def entry(who: str, deed: Deed, what: str) -> LogEntry:
    return LogEntry(who=who, deed=deed, what=on_one_line(what[:LONGEST]))


def record(workspace: Workspace, who: str, deed: Deed, what: str) -> None:
    """On a full disk, people must still be able to look and to export."""
    with suppress(CoxaError), workspace.write() as session:
        session.add(entry(who, deed, what))


def entries(workspace: Workspace, search: Search, limit: int | None = None) -> Sequence[LogEntry]:
    """The newest first."""
    with workspace.read() as session:
        return session.scalars(_matching(search).order_by(LogEntry.id.desc()).limit(limit)).all()


def _matching(search: Search) -> Select[LogEntry]:
    query = select(LogEntry).filter_by(deed=search.deed) if search.deed else select(LogEntry)
    for word in on_one_line(search.words).split():
        query = query.where(
            or_(*(each.icontains(word, autoescape=True) for each in (LogEntry.who, LogEntry.what)))
        )
    return query
