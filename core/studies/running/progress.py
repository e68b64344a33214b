"""How far a study has come. Nothing here tells arms apart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, Select, func, select
from sqlalchemy.orm import Session, raiseload

from core.studies.protocol import Design
from core.studies.running.labelling import label_flow
from core.studies.running.links import OPEN_LINK, open_link, personal_link
from core.studies.stored import protocol_of
from core.workspace import Workspace
from db import Item, Participant, Study, Task
from domain.people import Person
from domain.records import StudyState


class Standing(StrEnum):
    INVITED = "invited"
    UNDER_WAY = "under way"
    FINISHED = "finished"
    REVOKED = "revoked"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Line:
    participant: Participant
    standing: Standing
    ratings: int
    seconds: float


@dataclass(frozen=True)
class Progress:
    lines: Sequence[Line]
    items: int
    items_by_ratings: Mapping[int, int]  # how many items have so many ratings
    labels: Mapping[str, int]

    @property
    def ratings(self) -> int:
        return sum(line.ratings for line in self.lines)

    @property
    def rated_items(self) -> int:
        return self.items - self.items_by_ratings.get(0, 0)

    @property
    def standings(self) -> dict[Standing, int]:
        counts = Counter(line.standing for line in self.lines)
        return {standing: counts[standing] for standing in Standing}


def study_progress(workspace: Workspace, study: Study) -> Progress:
    rated = (Task.item_id == Item.id) & (Task.revision > 0)
    per_item = select(func.count(Task.id)).select_from(Item).outerjoin(Task, rated).group_by(Item.id)
    with workspace.read() as session:
        counts = Counter(session.scalars(per_item.where(Item.study_id == study.id)))
        labels = label_flow(session, study) if protocol_of(study).design is Design.LABELLING else {}
        return Progress(_lines(session, study), counts.total(), dict(sorted(counts.items())), labels)


def _lines(session: Session, study: Study) -> list[Line]:
    own = Participant.study_id == study.id
    totals = select(Task.participant_id, func.count(), func.sum(Task.seconds)).join(Participant)
    done = {
        id_: rest
        for id_, *rest in session.execute(totals.where(own, Task.revision > 0).group_by(Task.participant_id))
    }
    return [
        Line(participant, standing_of(participant), *done.get(participant.id, (0, 0.0)))
        for participant in session.scalars(_participants(study))
    ]


def _participants(study: Study) -> Select[Participant]:
    """Without the study, whose protocol would be read again for each of them."""
    own = select(Participant).filter_by(study_id=study.id).options(raiseload(Participant.study))
    return own.order_by(Participant.number)


def link_list(workspace: Workspace, study: Study, site: str) -> list[dict[str, str]]:
    """The links that work. Those that anonymous participants got are theirs alone."""
    invited = _participants(study).filter_by(by_open_link=False, revoked=False, withdrawn_at=None)
    for_anyone = open_link(workspace, study)
    with workspace.read() as session:
        return [
            {"rater": OPEN_LINK, "name": "", "link": site + link} for link in filter(None, [for_anyone])
        ] + [
            {"rater": each.code, "name": each.name, "link": site + personal_link(workspace, each)}
            for each in session.scalars(invited)
        ]


def invitations_of(workspace: Workspace, person: Person) -> Sequence[Participant]:
    """Also of closed studies, from which they may still withdraw."""
    own = select(Participant).join(Study).where(Participant.user_id == person.id, ~Participant.revoked)
    with workspace.read() as session:
        return session.scalars(own.order_by(Study.state == StudyState.CLOSED, Study.id.desc())).all()


def standing_of(participant: Participant | Row[*tuple[Any, ...]]) -> Standing:
    if participant.withdrawn_at:
        return Standing.WITHDRAWN
    if participant.revoked:
        return Standing.REVOKED
    if participant.finished_at:
        return Standing.FINISHED
    return Standing.UNDER_WAY if participant.consented_at else Standing.INVITED
