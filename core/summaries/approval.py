"""A case's summaries as a reviewer sees them. Each is a draft until it is approved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.intake.scrubbing import scrub
from core.reading.site import site_reader
from core.summaries.check import check
from core.summaries.faults import Fault
from core.summaries.source import Source
from core.summaries.stored import as_row, newest_summaries
from core.summaries.summary import Summary, composed, traced
from core.workspace import Workspace
from db import Case, Text, now
from db.queries import hidden_cases
from db.summaries import StoredSummary
from domain.errors import CoxaError
from domain.people import Person, Right
from domain.summaries import Level

EDITED = "edited"  # as the writer of a summary


@dataclass(frozen=True)
class CaseSummary:
    case: Case
    report: Text
    source: Source
    summary: Summary
    stored: StoredSummary | None

    @property
    def is_approved(self) -> bool:
        return bool(self.stored and self.stored.approved_at)


def open_summary(workspace: Workspace, person: Person, code: str, level: Level) -> CaseSummary:
    with workspace.read() as session:
        return _current(workspace, session, person, code, level)


def approve(
    workspace: Workspace,
    person: Person,
    code: str,
    level: Level,
    *,
    seen: str,
    edited: str | None = None,
    despite_faults: bool = False,
) -> Sequence[Fault]:
    """`seen` is the summary that was on screen. An edit with faults is approved only on second thought."""
    current = open_summary(workspace, person, code, level)
    summary = current.summary
    if edited is not None and (edited := " ".join(edited.split())) != seen:
        if not (lines := traced(current.source, edited)):
            raise CoxaError("The summary is empty.")
        if (faults := check(current.source, edited)) and not despite_faults:
            return faults
        summary = replace(
            summary, lines=lines, writer=EDITED, version=f"{summary.writer} {summary.version}"[:200]
        )
    with workspace.write() as session:
        latest = _current(workspace, session, person, code, level)
        if (latest.report.id, latest.summary.text) != (current.report.id, seen):
            raise CoxaError("The report or its summary has changed; open the summaries again and read them.")
        if not (latest.is_approved and summary.text == seen):
            row = as_row(latest.report, summary)
            if summary.writer == EDITED:  # studies show it too
                row.text.body = scrub(row.text.body, latest.case, workspace.pseudonyms)
            row.faults = latest.stored.faults if latest.stored else []
            row.approver_id, row.approved_at = person.id, now()
            session.add(row)
    return []


def withdraw(workspace: Workspace, person: Person, code: str, level: Level) -> None:
    """The approved text stays on record, and the composed one is the draft again."""
    with workspace.write() as session:
        current = _current(workspace, session, person, code, level)
        if current.is_approved:
            session.add(as_row(current.report, composed(current.source, level)))


def approved_handout(workspace: Workspace, person: Person, code: str, level: Level) -> CaseSummary:
    current = open_summary(workspace, person, code, level)
    if not current.is_approved:
        raise CoxaError("This summary is a draft; a clinician must approve it before it is printed.")
    return current


def _current(workspace: Workspace, session: Session, person: Person, code: str, level: Level) -> CaseSummary:
    person.require(Right.REVIEW)
    case = session.scalar(select(Case).where(Case.code == code, Case.id.not_in(hidden_cases(person.id))))
    if case is None or case.original is None:
        raise CoxaError("There is no report to summarise.")
    report = case.original
    source = Source.of(report.body, site_reader(workspace.folder))
    if not (stored := newest_summaries(session, level, [report.id]).get(report.id)):
        return CaseSummary(case, report, source, composed(source, level), None)
    text = stored.text
    summary = Summary(
        traced(source, text.body),
        level,
        text.language or source.language,
        text.writer,
        text.version,
        stored.model,
    )
    return CaseSummary(case, report, source, summary, stored)
