"""A stored study as the record that its results and exports are made from."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.reading.site import site_headers
from core.reports.sections import Headers, narrative
from core.studies.design.formatting import shown
from core.studies.protocol import ATTENTION, ORIGINAL, Design, Protocol
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord
from core.studies.running.labelling import label_flow
from core.studies.running.progress import Line, Standing, participant_lines
from core.studies.stored import IS_LAST_WORD, in_state, item_code, last_words, protocol_of
from core.workspace import Workspace
from db import Case, Coding, Item, ItemText, Patient, Question, Study, Submission, Task, Text
from domain.findings import FractureType
from domain.records import StudyState, TextKind


def load_record(workspace: Workspace, study: Study) -> StudyRecord:
    with workspace.read() as session:
        study = in_state(session, study, *StudyState)
        protocol, closed = protocol_of(study), study.state is StudyState.CLOSED
        items, lines = (
            _items(session, study, protocol, site_headers(workspace.folder) if closed else None),
            participant_lines(session, study),
        )
        answers, themes = last_words(session, study), _themes(session, study)
        tasks = session.execute(
            select(Task.id, Task.participant_id, Task.item_id, Task.session, Task.expected, Task.seconds)
            .add_columns(Task.revision, Submission.created_at)
            .join(Submission, IS_LAST_WORD)
            .where(Submission.study_id == study.id)
            .order_by(Task.participant_id, Task.position)
        ).all()
        labels = label_flow(session, study) if protocol.design is Design.LABELLING else {}
    passed: dict[int, list[bool]] = defaultdict(list)
    for task in (task for task in tasks if task.expected):
        passed[task.participant_id].append(answers[task.id].pop(ATTENTION) == task.expected)
    raters = {
        each.id: Rater(
            code=each.code,
            adjudicator=each.adjudicator,
            finished=each.finished_at is not None,
            checks=len(passed[each.id]),
            checks_failed=passed[each.id].count(False),
            background=each.background or {},
            feedback=each.feedback,
        )
        for each in (line.participant for line in lines)
        if each.consented_at and not each.withdrawn_at
    }
    ratings, positions = [], Counter[int]()
    for task_id, participant_id, item_id, sitting, _, seconds, revision, saved_at in tasks:
        positions[participant_id] += 1
        ratings.append(
            Rating(
                rater=raters[participant_id],
                item=items[item_id],
                answers=answers[task_id],
                position=positions[participant_id],
                session=sitting,
                seconds=seconds,
                revision=revision,
                saved_at=saved_at,
                themes=themes.get(task_id, {}),
            )
        )
    return StudyRecord(
        protocol=protocol,
        items=list(items.values()),
        raters=list(raters.values()),
        ratings=ratings,
        closed=closed,
        simulated=study.simulated,
        opened_at=study.opened_at,
        closed_at=study.closed_at,
        case_flow=study.case_flow | {"Items rated": len({task.item_id for task in tasks})},
        participant_flow=_participant_flow(lines, raters),
        label_flow=labels,
        warnings=study.warnings,
    )


def _items(
    session: Session, study: Study, protocol: Protocol, headers: Headers | None
) -> dict[int, ItemRecord]:
    """With the site's headers once the study has closed; until then, nothing that tells arms apart."""
    texts: dict[int, list[ShownText]] = defaultdict(list)
    frozen = (
        select(ItemText.item_id, ItemText.arm, Text.writer, Text.version, Text.body).join(Text).join(Item)
    )
    for item_id, arm, writer, version, body in session.execute(
        frozen.where(Item.study_id == study.id).order_by(ItemText.position)
    ):
        as_seen = body if arm is None else shown(body, protocol.show.formatting)
        texts[item_id].append(ShownText(arm or ORIGINAL, writer, version, as_seen, narrative(body, headers)))
    rows = (
        select(Item.__table__, Case.code, Case.synthetic, Patient.code.label("patient"))
        .join(Case, Item.case_id == Case.id)
        .outerjoin(Patient)
        .where(Item.study_id == study.id)
        .order_by(Item.number)
    )
    reports = select(Text.case_id, Text.body).where(
        Text.kind == TextKind.ORIGINAL, Text.case_id.in_(select(Item.case_id).filter_by(study_id=study.id))
    )
    originals = {}
    if headers and protocol.arms:
        originals = dict(
            session.execute(reports.where(Text.created_at <= study.opened_at).order_by(Text.id)).all()
        )
    items = {}
    for row in session.execute(rows):
        known = row.finding is not FractureType.UNKNOWN
        telling = {
            "arm": row.arm,
            "stratum": row.stratum,
            "finding": row.finding.value if known else "",
            "truth": row.finding.is_fracture if known else None,
            "copied": row.copied,
            "texts": texts[row.id],
            "original": narrative(originals.get(row.case_id, ""), headers),
        }
        names = (item_code(row.number), row.code, row.patient or row.code)
        items[row.id] = ItemRecord(*names, synthetic=row.synthetic, **(telling if headers else {}))
    return items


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


def _participant_flow(lines: Sequence[Line], raters: Mapping[int, Rater]) -> dict[str, int]:
    people = [line.participant for line in lines]
    flow = {
        "Personal links": sum(not each.by_open_link for each in people),
        "Came by the open link": sum(each.by_open_link for each in people),
        "Consented": sum(each.consented_at is not None for each in people),
        "Withdrew, with their answers erased": sum(line.standing is Standing.WITHDRAWN for line in lines),
        "Link revoked": sum(line.standing is Standing.REVOKED for line in lines),
        "Rated at least one item": sum(line.ratings > 0 for line in lines),
        "Finished": sum(rater.finished for rater in raters.values()),
        "Failed an attention check": sum(rater.checks_failed > 0 for rater in raters.values()),
    }
    return {step: count for step, count in flow.items() if count or step in ("Consented", "Finished")}
