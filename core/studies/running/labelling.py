"""From several readers' answers to a case's label: by agreement, or by an adjudicator."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from core.labels import new_label
from core.studies.protocol import Protocol, Value
from core.studies.running.claimable import ADJUDICATORS_SLOT
from core.studies.stored import last_words, protocol_of
from db import Item, Label, Participant, Study, Task, now
from domain.findings import Findings, FractureType, Side
from domain.records import LabelSource, QuestionKind, StudyState

type Answers = Mapping[str, Value]
UNKNOWN = "unknown"
OF_A_FRACTURE = ("side", "displaced")


@dataclass
class Readings:
    readers: list[Answers] = field(default_factory=list)
    adjudicator: Answers | None = None

    def outcome(self, protocol: Protocol) -> Answers | None:
        return self.adjudicator or (_agreed(self.readers, protocol) if len(self.readers) > 1 else None)


def readings(session: Session, study: Study, item_ids: Collection[int] | None = None) -> dict[int, Readings]:
    chosen = Task.item_id.in_(select(Item.id).filter_by(study_id=study.id) if item_ids is None else item_ids)
    answers = last_words(session, study, chosen)
    found: dict[int, Readings] = defaultdict(Readings)
    for task in session.execute(select(Task.id, Task.item_id, Task.slot).where(chosen, Task.revision > 0)):
        if task.slot == ADJUDICATORS_SLOT:
            found[task.item_id].adjudicator = answers[task.id]
        else:
            found[task.item_id].readers.append(answers[task.id])
    return found


def settle(session: Session, study: Study, item_ids: Collection[int] | None = None) -> None:
    """Marks disputes. Labels wait until the study has closed, as readers may change their minds till then."""
    protocol, closed = protocol_of(study), study.state is StudyState.CLOSED
    found = readings(session, study, item_ids)
    items = select(Item).filter_by(study_id=study.id)
    given = select(Label).filter_by(study_id=study.id).order_by(Label.id)
    labelled = {label.case_id: label.findings for label in session.scalars(given)} if closed else {}
    for item in session.scalars(items if item_ids is None else items.where(Item.id.in_(item_ids))).all():
        outcome, read = found[item.id].outcome(protocol), len(found[item.id].readers)
        item.disputed = outcome is None and read >= (1 if closed else protocol.assignment.per_item or 1)
        findings = _findings(outcome or {})
        if closed and findings != labelled.get(item.case_id, Findings(FractureType.UNKNOWN)):
            label = new_label(findings, LabelSource.ADJUDICATED)
            label.case_id, label.study_id = item.case_id, study.id
            session.add(label)
    if closed:
        work_is_left = session.scalar(items.where(Item.disputed).limit(1)) is not None
        adjudicators = update(Participant).filter_by(study_id=study.id, adjudicator=True, withdrawn_at=None)
        session.execute(adjudicators.values(finished_at=None if work_is_left else now()))


def label_flow(session: Session, study: Study) -> dict[str, int]:
    protocol, found = protocol_of(study), readings(session, study)
    flow = Counter(dict.fromkeys(("Agreed", "Adjudicated", "Awaiting adjudication", "Awaiting readers"), 0))
    for item in session.execute(select(Item.id, Item.disputed).filter_by(study_id=study.id)):
        if found[item.id].outcome(protocol) is not None:
            flow["Adjudicated" if found[item.id].adjudicator else "Agreed"] += 1
        else:
            flow["Awaiting adjudication" if item.disputed else "Awaiting readers"] += 1
    return dict(flow)


def _agreed(readers: Sequence[Answers], protocol: Protocol) -> Answers | None:
    """An optional detail that not everyone states is left unknown, and is no dispute."""
    agreed: dict[str, Value] = {}
    intact = all(reader.get("fracture") == FractureType.NONE for reader in readers)
    for question in protocol.questions:
        if question.kind is QuestionKind.TEXT or (intact and question.key in OF_A_FRACTURE):
            continue
        given = {reader.get(question.key, UNKNOWN) for reader in readers}
        if len(given if question.required else given - {UNKNOWN}) > 1:
            return None
        if len(given) == 1:
            agreed[question.key] = given.pop()
    return agreed


def _findings(answers: Answers) -> Findings:
    fracture = FractureType(str(answers.get("fracture", UNKNOWN)))
    displaced, arthrosis = (
        {"yes": True, "no": False}.get(str(answers.get(key))) for key in ("displaced", "arthrosis")
    )
    if fracture is FractureType.UNKNOWN:
        return Findings(fracture)
    if not fracture.is_fracture:
        return Findings(fracture, arthrosis=arthrosis)
    return Findings(fracture, Side(str(answers.get("side", UNKNOWN))), displaced, arthrosis)
