"""Keeping what a blinded participant must not know away from their account too."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from core.access.credentials import folded
from core.studies.protocol import Design
from core.workspace import Workspace
from db import Item, Label, Participant, Study
from db.queries import blinded_parts
from domain.people import NotAllowedError, Person, Right


def require_visible(session: Session, person: Person, case_ids: Select[int] | list[int]) -> None:
    holding = select(Item.study_id).where(Item.case_id.in_(case_ids))
    if part := session.scalar(blinded_parts(person.id).where(Participant.study_id.in_(holding)).limit(1)):
        # A study's name may tell its arms, so raters are given its title.
        name = part.study.name if person.may(Right.STUDY) else part.study.protocol["title"]
        raise NotAllowedError(
            f"This is hidden while you take part in the blinded study '{name}', as {part.code}. "
            "Finish your part, or have that link revoked."
        )


def is_blinded(workspace: Workspace, person: Person) -> bool:
    with workspace.read() as session:
        return session.scalar(blinded_parts(person.id).limit(1)) is not None


def require_insight(workspace: Workspace, person: Person, study: Study) -> None:
    """Before a researcher is shown a study's texts, answers or results."""
    person.require(Right.STUDY)
    with workspace.read() as session:
        require_visible(session, person, _cases_of(study))


def gave_the_truth(session: Session, study: Study, name: str, user_id: int | None) -> bool:
    """Whether someone had a hand in the labels that a crossover would test them against."""
    if study.protocol["design"] != Design.CROSSOVER:
        return False
    references = select(Label.user_id, Label.study_id).where(
        Label.case_id.in_(_cases_of(study)), ~Label.saw_model
    )
    authors = session.execute(references.distinct()).all()
    readers = session.scalars(
        select(Participant).where(
            Participant.study_id.in_([author.study_id for author in authors]),
            Participant.consented_at.is_not(None),
        )
    ).all()
    accounts = {*(a.user_id for a in authors), *(r.user_id for r in readers), *(r.viewer_id for r in readers)}
    return user_id in accounts - {None} or folded(name) in {folded(reader.name) for reader in readers}


def _cases_of(study: Study) -> Select[int]:
    return select(Item.case_id).filter_by(study_id=study.id).correlate(None)
