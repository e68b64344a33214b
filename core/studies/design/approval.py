"""Which texts an open link may show. Anyone can follow that link, so a researcher reads them first."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select, true, update

from core.studies.design.drawing import items_of
from core.studies.stored import in_state
from core.workspace import Workspace
from db import Item, Study
from domain.errors import CoxaError
from domain.records import StudyState


def list_items(workspace: Workspace, study: Study, numbers: range | None = None) -> Sequence[Item]:
    with workspace.read() as session:
        return items_of(session, study, Item.number.between(numbers[0], numbers[-1]) if numbers else true())


def count_approved(workspace: Workspace, study: Study) -> int:
    with workspace.read() as session:
        return session.execute(
            select(func.count()).where(Item.study_id == study.id, Item.approved)
        ).scalar_one()


def approve(workspace: Workspace, study: Study, items: Collection[Item], *, approved: bool = True) -> None:
    """`items` are as the researcher read them; one that has been drawn anew since is refused."""

    def as_read(item: Item) -> tuple[object, ...]:
        return (item.id, *(shown.text.body for shown in item.texts))

    with workspace.write() as session:
        current = items_of(session, in_state(session, study, StudyState.DRAFT, StudyState.OPEN))
        if approved and not set(map(as_read, current)).issuperset(map(as_read, items)):
            raise CoxaError("The texts have changed meanwhile; read them again.")
        session.execute(
            update(Item).where(Item.id.in_([item.id for item in items])).values(approved=approved)
        )
