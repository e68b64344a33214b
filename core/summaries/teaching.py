"""Having a teacher write the weak targets for a corpus. Run again, it asks only for what is new."""

from collections import Counter
from collections.abc import Sequence
from itertools import batched

from sqlalchemy import select

from core.summaries.corpus import Corpus, Report
from core.summaries.targets import REVIEWED, first_state, set_body
from core.summaries.teachers import Teacher
from core.workspace import Workspace
from db import Case
from db.summaries import WeakTarget
from domain.progress import Progress, tracked
from domain.records import LEARNT_FROM
from domain.wording import tallied

A_WRITE = 8


def gather_targets(
    workspace: Workspace, corpus: Corpus, teacher: Teacher, progress: Progress
) -> list[tuple[Report, WeakTarget]]:
    """The test reports are shown to no teacher. What a person has decided stays."""
    reports = [report for report in corpus.reports if report.split in LEARNT_FROM]
    known = _stored(workspace, teacher)
    wanted = [
        report
        for report in reports
        if report.digest not in known or not (teacher.is_costly or known[report.digest].state in REVIEWED)
    ]
    written = zip(wanted, teacher.write(wanted), strict=True) if wanted else ()
    for some in batched(tracked(written, len(wanted), "Asking the teacher", progress), A_WRITE):
        _store(
            workspace, teacher, [(report, " ".join(body.split())) for report, body in some if body.strip()]
        )
    known = _stored(workspace, teacher)
    return [(report, known[report.digest]) for report in reports if report.digest in known]


def tally(targets: Sequence[tuple[Report, WeakTarget]]) -> Counter[str]:
    return Counter(target.state.value for _, target in targets)


def describe_targets(targets: Sequence[tuple[Report, WeakTarget]]) -> str:
    return f"Targets: {tallied(tally(targets)) or 'none'}. Review them on the Summaries page."


def _stored(workspace: Workspace, teacher: Teacher) -> dict[str, WeakTarget]:
    with workspace.read() as session:
        return {
            each.digest: each for each in session.scalars(select(WeakTarget).filter_by(teacher=teacher.name))
        }


def _store(workspace: Workspace, teacher: Teacher, written: Sequence[tuple[Report, str]]) -> None:
    states = [first_state(report.findings_source, body) for report, body in written]
    with workspace.write() as session:
        for (report, body), state in zip(written, states, strict=True):
            key = {"teacher": teacher.name, "digest": report.digest}
            target = session.scalar(select(WeakTarget).filter_by(**key)) or WeakTarget(**key)
            case = session.get(Case, report.case_id) if report.case_id else None
            if target.state in REVIEWED or (report.case_id and not case):  # reviewed or deleted meanwhile
                continue
            target.state, target.table_report = state, None if case else report.findings
            set_body(target, body, case, workspace.pseudonyms)
            session.add(target)
