"""Giving cases the label that their report states."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import batched
from typing import Any

from sqlalchemy import Select, delete, func, insert, select
from sqlalchemy.orm import Session

from core.reading.ahead import ReadingAhead
from core.reading.columns import Columns
from core.reading.site import site_version
from core.workspace import Workspace
from db import Case, Label, ReadingCheck, StoredReading, Text
from db.queries import current_text_id
from domain.findings import Findings, FractureType, Statement
from domain.progress import Progress, silent, tracked
from domain.records import LabelSource, TextKind

REPORTS_A_BATCH = 500
SAYS_NOTHING = Statement(Findings(FractureType.UNKNOWN))


def current_reports() -> Select[int]:
    # The first condition follows from the second. It lets the database start from the texts that match.
    is_current = (Text.case_id == Case.id) & (Text.id == current_text_id(TextKind.ORIGINAL))
    return select(Text.id).select_from(Case).join(Text, is_current)


def newest_checks(session: Session, text_ids: Collection[int]) -> dict[int, ReadingCheck]:
    checks = select(ReadingCheck).where(ReadingCheck.text_id.in_(text_ids)).order_by(ReadingCheck.id)
    return {check.text_id: check for check in session.scalars(checks)}


def count_unread(workspace: Workspace) -> int:
    with workspace.read() as session:
        return session.scalars(_unread(workspace).with_only_columns(func.count())).one()


def label_from_reports(
    workspace: Workspace, progress: Progress = silent, ahead: ReadingAhead | None = None
) -> Counter[str]:
    """Reads the reports that this reader has not. Returns how many gave each outcome."""
    with workspace.read() as session:
        unread: dict[int, str] = dict(session.execute(_unread(workspace).add_columns(Text.body)).all())
    outcomes = Counter[str]()
    with ReadingAhead(workspace.folder) as own:
        read = zip(unread.items(), (ahead or own).read(list(unread.values())), strict=True)
        for batch in batched(tracked(read, len(unread), "Reading reports", progress), REPORTS_A_BATCH):
            with workspace.write() as session:
                stored = _store(session, dict(batch))
            outcomes.update("uncertain" if each["uncertain"] else each["fracture"] for each in stored)
    return outcomes


def relabel(session: Session, case_of_report: Mapping[int, int]) -> None:
    """Appends what it takes for each case's labels to follow its report, as checked or else as read.

    A doubtful report gives no label. A label that no longer holds is withdrawn by an "unknown" after it.
    """
    checks, given = newest_checks(session, case_of_report), _given(session, case_of_report.values())
    readings = select(StoredReading.text_id, StoredReading.uncertain, *_stating(StoredReading))
    rows = []
    for text_id, uncertain, grade, *found in session.execute(
        readings.where(StoredReading.text_id.in_(case_of_report))
    ):
        case_id, check = case_of_report[text_id], checks.get(text_id)
        stated = check.statement if check else Statement(Findings(*found), grade, uncertain)
        stated = stated if stated.is_a_label else SAYS_NOTHING
        corrected = stated if check and check.overrules else SAYS_NOTHING
        for source, wanted in ((LabelSource.REPORT, stated), (LabelSource.CORRECTED, corrected)):
            if wanted != given[case_id, source]:
                author = {"user_id": check and check.user_id, "text_id": text_id, "source": source}
                rows.append(vars(wanted.findings) | author | {"case_id": case_id, "grade": wanted.grade})
    if rows:
        session.connection().execute(insert(Label), rows)


def _store(session: Session, read: Mapping[tuple[int, str], Columns]) -> list[Columns]:
    """By each report's id and text. One that was replaced or deleted while it was being read is left out."""
    current = current_reports().add_columns(Text.body, Case.id).where(Text.id.in_([id_ for id_, _ in read]))
    standing = [row for row in session.execute(current) if row[:2] in read]
    rows = [read[text_id, body] | {"text_id": text_id} for text_id, body, _ in standing]
    if case_of_report := {text_id: case_id for text_id, _, case_id in standing}:
        session.connection().execute(delete(StoredReading).where(StoredReading.text_id.in_(case_of_report)))
        session.connection().execute(insert(StoredReading), rows)
        relabel(session, case_of_report)
    return rows


def _given(session: Session, case_ids: Collection[int]) -> Mapping[tuple[int, LabelSource], Statement]:
    """The last label that a report gave each case, by its source."""
    labels = select(Label.case_id, Label.source, *_stating(Label)).order_by(Label.id)
    given: dict[tuple[int, LabelSource], Statement] = defaultdict(lambda: SAYS_NOTHING)
    for case_id, source, grade, *found in session.execute(
        labels.where(Label.case_id.in_(case_ids), Label.text_id.is_not(None))
    ):
        given[case_id, source] = Statement(Findings(*found), grade)
    return given


def _stating(table: type[Label | StoredReading]) -> tuple[Any, ...]:
    """The grade, and then the fields of Findings. Columns load several times faster than whole rows."""
    return table.grade, table.fracture, table.side, table.displaced, table.arthrosis


def _unread(workspace: Workspace) -> Select[int]:
    is_read = select(StoredReading.text_id).filter_by(reader=site_version(workspace.folder))
    return current_reports().where(Text.id.not_in(is_read))
