"""Weak targets: a teacher writes them, the check filters them, and a person may review the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Select, func, or_, select
from sqlalchemy.orm import Session

from core.intake.scrubbing import scrub
from core.pseudonyms import Pseudonyms
from core.reading.site import site_reader
from core.reports.sections import SectionKind
from core.summaries.check import check
from core.summaries.faults import Fault
from core.summaries.source import MAX_CHARACTERS, Source
from core.workspace import Workspace
from db import Case, Text
from db.queries import hidden_cases
from db.summaries import WeakTarget
from domain.errors import CoxaError
from domain.people import Person, Right
from domain.records import TextKind
from domain.summaries import TargetState

USED = (TargetState.WAITING, TargetState.KEPT, TargetState.EDITED)
REVIEWED = (TargetState.KEPT, TargetState.EDITED, TargetState.DROPPED)


@dataclass(frozen=True)
class OpenTarget:
    id: int
    teacher: str
    case: str | None
    findings: str
    summary: str
    faults: Sequence[Fault]


def first_state(findings: Source, summary: str) -> TargetState:
    is_sound = 0 < len(summary) <= MAX_CHARACTERS and not check(findings, summary)
    return TargetState.WAITING if is_sound else TargetState.FAILED


def set_body(target: WeakTarget, body: str, case: Case | None, pseudonyms: Pseudonyms) -> None:
    """A teacher's or a reviewer's words may name the patient."""
    if case is None:
        target.text, target.table_summary = None, body
        return
    body = scrub(body, case, pseudonyms)
    if not target.text or (target.text.case_id, target.text.body) != (case.id, body):
        version = str(int(target.text.version) + 1) if target.text else "1"
        target.text = Text(
            case_id=case.id, kind=TextKind.WEAK_TARGET, writer=target.teacher, version=version, body=body
        )
    target.table_summary = None


def count_targets(workspace: Workspace, person: Person) -> Counter[TargetState]:
    counts = _visible(person).with_only_columns(WeakTarget.state, func.count()).group_by(WeakTarget.state)
    with workspace.read() as session:
        return Counter(dict(session.execute(counts).all()))


def next_target(
    workspace: Workspace, person: Person, state: TargetState, after: int = 0
) -> OpenTarget | None:
    """After the last comes the first."""
    in_turn = (
        _visible(person).where(WeakTarget.state == state).order_by(WeakTarget.id <= after, WeakTarget.id)
    )
    with workspace.read() as session:
        if not (target := session.scalar(in_turn.limit(1))):
            return None
        case = _case(session, target)
        findings, summary = _findings(workspace, session, target), target.body[:MAX_CHARACTERS]
        faults = check(Source.of(findings), summary)
        return OpenTarget(target.id, target.teacher, case.code if case else None, findings, summary, faults)


def decide(workspace: Workspace, person: Person, target_id: int, summary: str | None) -> None:
    """Without a summary, the target is dropped. A person's word counts over the check's."""
    if summary is not None and not 0 < len(summary := " ".join(summary.split())) <= MAX_CHARACTERS:
        raise CoxaError(f"A summary has 1 to {MAX_CHARACTERS:,} characters; to do without it, drop it.")
    with workspace.write() as session:
        if not (target := session.scalar(_visible(person).where(WeakTarget.id == target_id))):
            raise CoxaError("That target is no longer there.")
        target.user_id = person.id
        if summary is None:
            target.state = TargetState.DROPPED
        elif summary != target.body:
            target.state = TargetState.EDITED
            set_body(target, summary, _case(session, target), workspace.pseudonyms)
        elif target.state is not TargetState.EDITED:
            target.state = TargetState.KEPT


def _visible(person: Person) -> Select[WeakTarget]:
    person.require(Right.TRAIN)
    is_visible = or_(WeakTarget.text_id.is_(None), Text.case_id.not_in(hidden_cases(person.id)))
    return select(WeakTarget).outerjoin(Text, Text.id == WeakTarget.text_id).where(is_visible)


def _case(session: Session, target: WeakTarget) -> Case | None:
    return session.get(Case, target.text.case_id) if target.text else None


def _findings(workspace: Workspace, session: Session, target: WeakTarget) -> str:
    """Of the report as it was when the target was written."""
    if not target.text:
        return target.table_report or ""
    originals = select(Text.body).filter_by(case_id=target.text.case_id, kind=TextKind.ORIGINAL)
    body = session.scalars(originals.where(Text.id < target.text.id).order_by(Text.id.desc())).first()
    return Source.of(body or "", site_reader(workspace.folder)).section(SectionKind.FINDINGS)
