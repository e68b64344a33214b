"""Cases that have films and no row, or a row and no films."""

from collections.abc import Iterator, Mapping, Set

from sqlalchemy import select

from core.intake.outcome import Unmatched
from core.intake.sources import Source
from core.workspace import Workspace
from db import Case, Text
from domain.records import TextKind

LACKS_FILMS = ~Case.films.any()
LACKS_ROW = Case.films.any() & ~Case.labels.any() & ~Case.texts.any(Text.kind == TextKind.ORIGINAL)


def films_without_row(
    workspace: Workspace, filed: Mapping[Source, str], joined: Set[str], *, had_table: bool
) -> Iterator[Unmatched]:
    """A table is held against all the workspace's films; films alone, against any rows that wait."""
    with workspace.read() as session:
        if not (had_table or (filed and session.scalar(select(Case.id).where(LACKS_FILMS).limit(1)))):
            return
        codes = session.scalars(select(Case.code).where(LACKS_ROW).order_by(Case.id)).all()
    first_file = {code: source for source, code in reversed(list(filed.items()))}
    for code in codes:
        if code not in joined and (had_table or code in first_file):
            yield Unmatched(code, "row", source=str(first_file[code].path) if code in first_file else "")
