"""Which films may be shown: those that have been screened, whoever asks."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.workspace import Workspace
from db import StoredFilm
from db.queries import is_screened
from db.screening import Screening


def may_be_shown(workspace: Workspace, digest: str) -> bool:
    with workspace.read() as session:
        return bool(session.scalar(select(Screening.passed).filter_by(digest=digest)))


def any_unscreened(session: Session, film_ids: Sequence[int]) -> bool:
    if not film_ids:  # even building the query would slow each answer in a study of texts
        return False
    waiting = select(StoredFilm.id).where(StoredFilm.id.in_(film_ids), ~is_screened())
    return session.scalar(waiting.limit(1)) is not None


def exempt(workspace: Workspace, digests: Iterable[str]) -> None:
    """Only for films that Coxa has just drawn itself. What a header claims counts for nothing."""
    with workspace.write() as session:
        for digest in digests:
            if session.get(Screening, digest) is None:
                session.add(Screening(digest=digest, passed=True))
