"""The summaries of a workspace's cases. A report's newest stored one counts, and else the composed one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from core.reading.labelling import current_reports
from core.reading.site import site_reader
from core.summaries.source import MAX_CHARACTERS, Source
from core.summaries.summariser import Summariser
from core.summaries.summary import Summary, summarise
from core.workspace import Workspace
from db import Case, Text
from db.summaries import StoredSummary
from domain.errors import CoxaError
from domain.progress import Progress, tracked
from domain.records import TextKind
from domain.summaries import Level
from domain.wording import counted

REPORTS_A_WRITE = 128


@dataclass
class Outcome:
    written: int = 0
    replaced: int = 0
    approved: int = 0

    def __str__(self) -> str:
        return (
            f"Summaries written: {self.written:,}, of which {self.replaced:,} failed the check and "
            "were replaced "
            f"by the composed one. {counted(self.approved, 'approved one')} stayed."
        )


def newest_summaries(
    session: Session, level: Level, report_ids: Select[int] | Sequence[int]
) -> dict[int, StoredSummary]:
    """By the id of the report."""
    stored = select(StoredSummary).where(
        StoredSummary.level == level, StoredSummary.report_id.in_(report_ids)
    )
    return {each.report_id: each for each in session.scalars(stored.order_by(StoredSummary.text_id))}


def summarisable_reports() -> Select[Text]:
    return current_reports().with_only_columns(Text).where(func.length(Text.body) <= MAX_CHARACTERS)


def as_row(report: Text, summary: Summary) -> StoredSummary:
    """Of a failed summary only the kinds of fault are kept: its words may be wrong, or hold a name."""
    text = Text(case_id=report.case_id, kind=TextKind.SUMMARY, language=summary.language, body=summary.text)
    text.writer, text.version = summary.writer, summary.version
    faults = list(dict.fromkeys(fault.change.value for fault in summary.faults))
    return StoredSummary(
        text=text, report_id=report.id, level=summary.level, model=summary.model, faults=faults
    )


def summarise_cases(workspace: Workspace, summariser: Summariser | None, progress: Progress) -> Outcome:
    """Without a summariser, a model's drafts make way for the composed ones. An approved summary stays."""
    with workspace.read() as session:
        reports = session.scalars(summarisable_reports().order_by(Text.id)).all()
        if (
            summariser
            and summariser.card.synthetic
            and session.scalar(select(Case.id).where(~Case.synthetic).limit(1))
        ):
            raise CoxaError(
                f"'{summariser.name}' was trained on synthetic reports, so it cannot serve real ones."
            )
    outcome = Outcome()
    for some in batched(tracked(reports, len(reports), "Summarising", progress), REPORTS_A_WRITE):
        for level in Level:
            _summarise_some(workspace, some, level, summariser, outcome)
    return outcome


def _summarise_some(
    workspace: Workspace,
    reports: Sequence[Text],
    level: Level,
    summariser: Summariser | None,
    outcome: Outcome,
) -> None:
    ids, reader = [each.id for each in reports], site_reader(workspace.folder)
    label = summariser and summariser.label
    with workspace.read() as session:
        before = newest_summaries(session, level, ids)
    outcome.approved += sum(bool(each.approved_at) for each in before.values())
    models = {id_: label if each.approved_at else each.model for id_, each in before.items()}
    wanted = [report for report in reports if models.get(report.id) != label]
    summaries = summarise([Source.of(report.body, reader) for report in wanted], level, summariser)
    with workspace.write() as session:
        now = newest_summaries(session, level, ids)  # a clinician may have approved one meanwhile
        bodies = dict(session.execute(select(Text.id, Text.body).where(Text.id.in_(ids))).all())
        for report, summary in zip(wanted, summaries, strict=True):
            is_approved = report.id in now and now[report.id].approved_at
            is_as_read = bodies.get(report.id) == report.body  # neither deleted nor scrubbed of a name since
            if summary.model != models.get(report.id) and is_as_read and not is_approved:
                session.add(as_row(report, summary))
                outcome.written += 1
                outcome.replaced += bool(summary.faults)
