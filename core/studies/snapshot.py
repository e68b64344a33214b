"""All that is stored of a study. Its snapshot is quick to read, and equal snapshots give equal records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Row, Select, func, select
from sqlalchemy.orm import Session

from core.reading.site import site_headers
from core.reports.sections import Headers
from core.studies.protocol import Design, Protocol, Value
from core.studies.running.labelling import label_flow
from core.studies.stored import IS_LAST_WORD, in_state, last_words, protocol_of
from db import Case, Coding, Item, ItemText, Participant, Patient, Question, Study, Submission, Task, Text
from db.rows import all_rows
from domain.records import StudyState, TextKind

type Rows = Sequence[Row[*tuple[Any, ...]]]


@dataclass(frozen=True)
class Snapshot:
    protocol: Protocol
    study: Row[*tuple[Any, ...]]
    headers: Headers | None  # the site's. Until the study closes, nothing is read that tells arms apart
    participants: Rows
    items: Rows
    texts: Rows
    originals: Mapping[int, str]  # by case
    themes: Mapping[int, Mapping[str, Sequence[str]]]
    # Stands for the responses. Each save raises it, and only a withdrawal, seen in `participants`, lowers it.
    effort: Rows


@dataclass(frozen=True)
class Responses:
    tasks: Rows
    answers: Mapping[int, Mapping[str, Value]]  # by task
    labels: Mapping[str, int]


def take_snapshot(session: Session, folder: Path, study: Study) -> Snapshot:
    study = in_state(session, study, *StudyState)
    protocol, closed = protocol_of(study), study.state is StudyState.CLOSED
    return Snapshot(
        protocol=protocol,
        study=all_rows(session, select(Study.__table__).filter_by(id=study.id))[0],
        headers=site_headers(folder) if closed else None,
        participants=all_rows(session, _participants(study)),
        items=all_rows(session, _items(study)),
        texts=all_rows(session, _texts(study)) if closed else (),
        originals=dict(map(tuple, all_rows(session, _originals(study)))) if closed and protocol.arms else {},
        themes=_themes(session, study),
        effort=all_rows(session, _effort(study)),
    )


def read_responses(session: Session, study: Study) -> Responses:
    """In the session that took the snapshot, so that both show one moment."""
    study = in_state(session, study, *StudyState)
    labels = label_flow(session, study) if protocol_of(study).design is Design.LABELLING else {}
    return Responses(all_rows(session, _tasks(study)), last_words(session, study), labels)


def _participants(study: Study) -> Select[*tuple[Any, ...]]:
    """Without their names and links."""
    who = (Participant.id, Participant.number, Participant.adjudicator, Participant.by_open_link)
    when = (Participant.consented_at, Participant.finished_at, Participant.withdrawn_at, Participant.revoked)
    said = (Participant.background, Participant.feedback)
    return select(*who, *when, *said).filter_by(study_id=study.id).order_by(Participant.number)


def _items(study: Study) -> Select[*tuple[Any, ...]]:
    return (
        select(Item.id, Item.number, Item.case_id, Item.arm, Item.stratum, Item.finding, Item.copied)
        .add_columns(Case.code, Case.synthetic, Patient.code.label("patient"))
        .join(Case, Item.case_id == Case.id)
        .outerjoin(Patient)
        .where(Item.study_id == study.id)
        .order_by(Item.number)
    )


def _texts(study: Study) -> Select[*tuple[Any, ...]]:
    frozen = (
        select(ItemText.item_id, ItemText.arm, Text.writer, Text.version, Text.body).join(Text).join(Item)
    )
    return frozen.where(Item.study_id == study.id).order_by(ItemText.item_id, ItemText.position)


def _originals(study: Study) -> Select[*tuple[Any, ...]]:
    """As they were when the study opened, the newest last."""
    is_drawn = Text.case_id.in_(select(Item.case_id).filter_by(study_id=study.id))
    reports = select(Text.case_id, Text.body).where(Text.kind == TextKind.ORIGINAL, is_drawn)
    return reports.where(Text.created_at <= study.opened_at).order_by(Text.id)


def _effort(study: Study) -> Select[*tuple[Any, ...]]:
    """A rater who looks at an answered item again adds to its time, without saving."""
    totals = select(func.sum(Task.revision), func.sum(Task.seconds)).join(Participant)
    return totals.where(Participant.study_id == study.id, Task.revision > 0)


def _tasks(study: Study) -> Select[*tuple[Any, ...]]:
    return (
        select(Task.id, Task.participant_id, Task.item_id, Task.session, Task.expected, Task.seconds)
        .add_columns(Task.revision, Submission.created_at)
        .join(Submission, IS_LAST_WORD)
        .where(Submission.study_id == study.id)
        .order_by(Task.participant_id, Task.position)
    )


def _themes(session: Session, study: Study) -> dict[int, dict[str, list[str]]]:
    coded = (
        select(Task.id, Question.key, Coding.theme)
        .join(Submission, IS_LAST_WORD)
        .join(Coding)
        .join(Question, Coding.question_id == Question.id)
    )
    themes: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for task_id, key, theme in session.execute(
        coded.where(Question.study_id == study.id).order_by(Coding.theme)
    ):
        themes[task_id].setdefault(key, []).append(theme)
    return themes
