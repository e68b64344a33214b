"""From a study's DICOM reports to the one text that counts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import select

from core.imaging.structured_reports import StructuredReport
from core.intake.entries import Entry
from core.intake.films import about_patient
from core.intake.outcome import ImportOutcome
from core.intake.register import Key
from core.reports.language import guess_language
from core.workspace import Workspace
from db import Identifier
from domain.records import IdentifierKind


def report_entries(
    workspace: Workspace, reports: Sequence[tuple[str, StructuredReport]], outcome: ImportOutcome
) -> Iterator[Entry]:
    """The reports come with their sources. One on a CT that was skipped is skipped with it."""
    by_study = defaultdict(list)
    for source, report in reports:
        identity = report.header.identity
        study = report.study_uid or identity.accession_number or source
        by_study[study, identity.patient_id].append((source, report))
    for (study, _), found in by_study.items():
        if study in outcome.other_studies and not _is_a_case(workspace, study):
            for _ in found:
                outcome.skip("report on another modality")
        else:
            outcome.dicom_reports += len(found)
            yield _entry(found[0][0], _standing([report for _, report in found]))


def _standing(reports: list[StructuredReport]) -> list[StructuredReport]:
    """The signed reports that no other replaces, as one may be an addendum; or else the last draft."""
    signed = [report for report in reports if report.is_final]
    replaced = {uid for report in signed or reports for uid in report.replaces - {report.instance_uid}}
    current = [report for report in signed or reports if report.instance_uid not in replaced] or reports
    current.sort(key=lambda report: (report.written_at, report.instance_uid))
    return current if signed else current[-1:]


def _entry(source: str, reports: list[StructuredReport]) -> Entry:
    texts = list(dict.fromkeys(report.text for report in reports))
    # An addendum often repeats the report above itself.
    text = "\n\n".join(text for text in texts if sum(text in other for other in texts) == 1)
    last, identity = reports[-1], reports[-1].header.identity
    keys = {IdentifierKind.STUDY_UID: last.study_uid, IdentifierKind.ACCESSION: identity.accession_number}
    return Entry(
        source=source,
        keys={kind: value for kind, value in keys.items() if value},
        patient_id=identity.patient_id,
        patient_name=identity.patient_name,
        examined_on=identity.examined_on,
        report=text,
        language=guess_language(text),
        covariates=about_patient(last.header),
        staff={"radiologist": last.radiologist} if last.radiologist else {},
        mentions=tuple(name for report in reports for name in report.header.identity.mentions),
        once=hashlib.sha256(text.encode()).hexdigest(),
        is_draft=not last.is_final,
    )


def _is_a_case(workspace: Workspace, study_uid: str) -> bool:
    digest = Key.of(workspace.pseudonyms, IdentifierKind.STUDY_UID, study_uid).digest
    with workspace.read() as session:
        return session.scalar(select(Identifier.case_id).filter_by(digest=digest).limit(1)) is not None
