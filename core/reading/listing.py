"""The reports behind the labels, as a researcher looks through them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, ScalarSelect, Select, and_, func, or_, select, true

from core.labels import best_label
from core.reading.labelling import current_reports, newest_checks
from core.reading.site import read_stored, site_headers, site_reader
from core.reports.headers import header_key
from core.reports.reader import Reading
from core.reports.sections import fell_through
from core.workspace import Workspace
from db import Case, Label, ReadingCheck, StoredReading, Text, User
from db.queries import hidden_cases
from db.rows import all_rows
from domain.errors import CoxaError
from domain.findings import FractureType, Statement
from domain.people import Person, Right
from domain.records import LabelSource

PAGE_SIZE = 15
SEARCHED_FOR_HEADERS = 2000


class View(StrEnum):
    ALL = "All reports"
    UNKNOWN = "Unknown"
    UNCERTAIN = "Uncertain"
    CONTRADICTED = "At odds with an imported label"
    FELL_THROUGH = "Without known headers"
    CHECKED = "Checked"


@dataclass(frozen=True)
class Line:
    case: str
    text_id: int
    start: str
    stated: Statement  # as checked, or else as read
    checked: bool


@dataclass(frozen=True)
class Report:
    case: str
    text_id: int
    synthetic: bool
    reading: Reading
    check: ReadingCheck | None
    checker: str | None
    label: Label | None  # the one that counts, from whatever source


def visible_reports(person: Person | None) -> Select[int]:
    """Those that have been read. Without a person, as on the command line, none is hidden."""
    reports = current_reports().join(StoredReading, StoredReading.text_id == Text.id)
    if person is None:
        return reports
    person.require(Right.LABEL)
    return reports.where(Case.id.not_in(hidden_cases(person.id)))


def list_reports(
    workspace: Workspace, person: Person, view: View, search: str, page: int
) -> tuple[list[Line], int]:
    """A page of them, counted from 0 and cut to the last, and how many there are."""
    chosen = visible_reports(person).where(_condition(view))
    if search := search.strip():
        chosen = chosen.where(
            or_(Case.code.istartswith(search, autoescape=True), Text.body.icontains(search, autoescape=True))
        )
    with workspace.read() as session:
        total = session.execute(chosen.with_only_columns(func.count())).scalar_one()
        offset = PAGE_SIZE * min(page, max(0, total - 1) // PAGE_SIZE)
        on_page = chosen.add_columns(Case.code, Text.body, StoredReading).order_by(Case.code)
        rows = session.execute(on_page.offset(offset).limit(PAGE_SIZE)).all()
        newest = newest_checks(session, [row[0] for row in rows])
    lines = [
        Line(
            code,
            text_id,
            " ".join(body[:200].split()),
            newest.get(text_id, reading).statement,
            text_id in newest,
        )
        for text_id, code, body, reading in rows
    ]
    return lines, total


def open_report(workspace: Workspace, person: Person, text_id: int) -> Report:
    reader = site_reader(workspace.folder, with_radlex=True)
    with workspace.read() as session:
        found = session.execute(
            visible_reports(person).add_columns(Case, Text.body).where(Text.id == text_id)
        ).first()
        if found is None:
            raise CoxaError("This report has been replaced, or is hidden from you.")
        _, case, body = found
        checks = select(ReadingCheck, User.name).join(User).where(ReadingCheck.text_id == text_id)
        check, checker = session.execute(checks.order_by(ReadingCheck.id.desc())).first() or (None, None)
        return Report(
            case.code,
            text_id,
            case.synthetic,
            read_stored(reader, body),
            check,
            checker,
            best_label(case.labels),
        )


def unknown_headers(
    workspace: Workspace, person: Person | None
) -> tuple[list[tuple[str, int]], Sequence[str]]:
    """What looks like a header in the reports that fell through, commonest first; and their cases."""
    fallen = visible_reports(person).where(StoredReading.fell_through).with_only_columns(Case.code, Text.id)
    with workspace.read() as session:
        # Asked for this order, SQLite would go through every case.
        reports = dict(sorted(all_rows(session, fallen)))
        searched = select(Text.body).where(Text.id.in_([*reports.values()][:SEARCHED_FOR_HEADERS]))
        bodies = session.scalars(searched.join(Case).order_by(Case.code)).all()
    headers, counts = site_headers(workspace.folder), Counter[str]()
    spellings: dict[tuple[str, ...], str] = {}
    for found in filter(None, (fell_through(body, headers) for body in bodies)):
        counts.update({spellings.setdefault(header_key(each), each) for each in found.candidates})
    return counts.most_common(), list(reports)


def _condition(view: View) -> ColumnElement[bool]:
    checked = Text.id.in_(select(ReadingCheck.text_id))
    imported, from_report = (
        _newest_fracture(source) for source in (LabelSource.IMPORTED, LabelSource.REPORT)
    )
    both, vague = (imported, from_report), (FractureType.UNKNOWN, FractureType.UNSPECIFIED)
    at_odds = and_(
        imported != from_report,
        *(each != FractureType.UNKNOWN for each in both),
        or_(*(each == FractureType.NONE for each in both), and_(*(each.not_in(vague) for each in both))),
        _newest_fracture(LabelSource.CORRECTED).is_distinct_from(from_report),
    )
    return {
        View.ALL: true(),
        View.UNKNOWN: (StoredReading.fracture == FractureType.UNKNOWN) & ~checked,
        View.UNCERTAIN: StoredReading.uncertain & ~checked,
        View.CONTRADICTED: at_odds,
        View.FELL_THROUGH: StoredReading.fell_through.is_(True),
        View.CHECKED: checked,
    }[view]


def _newest_fracture(source: LabelSource) -> ScalarSelect[FractureType]:
    own = select(Label.fracture).where(Label.case_id == Case.id, Label.source == source)
    return own.order_by(Label.id.desc()).limit(1).correlate(Case).scalar_subquery()
