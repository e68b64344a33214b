"""Giving cases the label that their report states."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import Select, delete, func, insert, select
from sqlalchemy.orm import Session

from core.parallel import batched
from core.reading.site import read_stored, reader_version, site_reader
from core.reports.reader import Reader, Reading
from core.reports.sections import fell_through
from core.workspace import Workspace
from db import Case, Label, ReadingCheck, StoredReading, Text
from db.queries import current_text_id
from domain.findings import Findings, FractureType, Statement
from domain.progress import Progress, silent, tracked
from domain.records import LabelSource, TextKind

REPORTS_A_BATCH = 500
SAYS_NOTHING = Statement(Findings(FractureType.UNKNOWN))


def statement_of(reading: Reading) -> Statement:
    return Statement(reading.findings, reading.grade, reading.uncertain)


def as_columns(statement: Statement) -> dict[str, Any]:
    return asdict(statement.findings) | {"grade": statement.grade, "uncertain": statement.uncertain}


def current_reports() -> Select[int]:
    return select(Text.id).select_from(Case).join(Text, Text.id == current_text_id(TextKind.ORIGINAL))


def count_unread(workspace: Workspace) -> int:
    unread = _unread(reader_version(site_reader(workspace.folder).headers))
    with workspace.read() as session:
        return session.execute(unread.with_only_columns(func.count())).scalar_one()


def read_columns(reader: Reader, report: str) -> dict[str, Any]:
    reading = read_stored(reader, report)
    fell = fell_through(reading.text, reader.headers) is not None
    return {"fell_through": fell} | as_columns(statement_of(reading))


def label_from_reports(
    workspace: Workspace, progress: Progress = silent, read_ahead: Mapping[str, dict[str, Any]] = {}
) -> Counter[str]:
    """Reads the reports that this reader has not. Returns how many gave each outcome."""
    reader, outcomes = site_reader(workspace.folder), Counter[str]()
    version = reader_version(reader.headers)
    with workspace.read() as session:
        unread = session.scalars(_unread(version)).all()
    for ids in batched(tracked(unread, len(unread), "Reading reports", progress), REPORTS_A_BATCH):
        with workspace.read() as session:
            reports = session.execute(select(Text.id, Text.case_id, Text.body).where(Text.id.in_(ids))).all()
        rows = []
        for report in reports:
            read = read_ahead.get(report.body) or read_columns(reader, report.body)
            rows.append({"text_id": report.id, "reader": version} | read)
            outcomes["uncertain" if read["uncertain"] else read["fracture"]] += 1
        with workspace.write() as session:
            session.execute(delete(StoredReading).where(StoredReading.text_id.in_(ids)))
            session.execute(insert(StoredReading), rows)
            # Another import may have replaced a report meanwhile.
            still_current = (
                current_reports().add_columns(Case.id).where(Case.id.in_([each.case_id for each in reports]))
            )
            relabel(session, dict(session.execute(still_current).all()))
    return outcomes


def relabel(session: Session, case_of_report: Mapping[int, int]) -> None:
    """Appends what it takes for each case's labels to follow its report, as checked or else as read.

    A doubtful report gives no label. A label that no longer holds is withdrawn by an "unknown" after it.
    """
    checks = select(ReadingCheck).where(ReadingCheck.text_id.in_(case_of_report)).order_by(ReadingCheck.id)
    newest_check = {check.text_id: check for check in session.scalars(checks)}
    given: dict[tuple[int, LabelSource], Statement] = defaultdict(lambda: SAYS_NOTHING)
    earlier = select(Label).where(Label.case_id.in_(case_of_report.values()), Label.text_id.is_not(None))
    for label in session.scalars(earlier.order_by(Label.id)):
        given[label.case_id, label.source] = Statement(label.findings, label.grade)
    rows = []
    for reading in session.scalars(select(StoredReading).where(StoredReading.text_id.in_(case_of_report))):
        case_id, check = case_of_report[reading.text_id], newest_check.get(reading.text_id)
        stated = (check or reading).statement
        stated = stated if stated.is_a_label else SAYS_NOTHING
        corrected = stated if check and check.overrules else SAYS_NOTHING
        for source, wanted in ((LabelSource.REPORT, stated), (LabelSource.CORRECTED, corrected)):
            if wanted != given[case_id, source]:
                author = {"user_id": check and check.user_id, "text_id": reading.text_id, "source": source}
                rows.append(asdict(wanted.findings) | author | {"case_id": case_id, "grade": wanted.grade})
    if rows:
        session.execute(insert(Label.__table__), rows)  # type: ignore[arg-type]


def _unread(version: str) -> Select[int]:
    is_read = select(StoredReading.text_id).filter_by(reader=version)
    return current_reports().where(Text.id.not_in(is_read))
