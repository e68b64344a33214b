"""The reports that a summariser learns from and is tested on. No findings are in two parts of the split."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from core.patients import move_to_patient, new_patient, stand_in_digest
from core.prediction.split import deal, keeping_deal, without_keeping
from core.reading.records import reports_in
from core.reading.site import site_reader
from core.reports.reader import Reader
from core.reports.sections import SectionKind
from core.stats.similarity import plain_words
from core.summaries.source import MAX_CHARACTERS, Source
from core.workspace import Workspace
from db import Case, Text
from db.queries import current_text_id
from domain.errors import CoxaError
from domain.findings import FractureType, Language
from domain.records import Split, TextKind
from domain.summaries import SummaryRecipe
from domain.wording import counted, tallied

FEWEST = {Split.TRAIN: 10, Split.VALIDATION: 2}
_TWENTIETHS = (Split.TEST,) * 3 + (Split.VALIDATION,) * 2 + (Split.TRAIN,) * 15


@dataclass(frozen=True)
class Report:
    id: str  # a case's code, or a table's id
    split: Split
    findings: str
    impression: str
    language: Language
    case_id: int | None = None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.findings)

    @cached_property
    def findings_source(self) -> Source:
        """All that the model and its teacher see."""
        return Source.of(self.findings)


@dataclass(frozen=True)
class Corpus:
    reports: list[Report]
    left_out: Counter[str]
    synthetic: bool

    def part(self, split: Split) -> list[Report]:
        return [report for report in self.reports if report.split is split]


def digest_of(findings: str) -> str:
    return hashlib.sha256(" ".join(plain_words(findings)).encode()).hexdigest()


def gather_corpus(
    workspace: Workspace,
    recipe: SummaryRecipe,
    table: Path | None = None,
    encoding: str | None = None,
    *,
    to_train: bool = True,
) -> Corpus:
    """Only training makes the split final. A teacher learns nothing, and no test uses what it writes."""
    if table:
        return table_corpus(table, site_reader(workspace.folder), encoding)
    dealt = partial(_dealt_corpus, workspace, each_case_a_patient=recipe.each_case_a_patient)
    return (keeping_deal if to_train else without_keeping)(workspace, dealt)  # a refusal deals nobody a part


def table_corpus(path: Path, reader: Reader, encoding: str | None = None) -> Corpus:
    """A table names no patients, so its findings decide a report's part."""
    rows = ((id_, body, None, None) for id_, body in reports_in(path, encoding))
    return _corpus(rows, reader, Counter(), synthetic=False)


def _dealt_corpus(workspace: Workspace, session: Session, *, each_case_a_patient: bool) -> Corpus:
    """By the stored split. Synthetic cases serve only where there are no others."""
    query = select(Case, Text.body).join(Text, Text.id == current_text_id(TextKind.ORIGINAL))
    found = dict(session.execute(query.order_by(Case.code).options(selectinload(Case.patient))).all())
    synthetic = all(case.synthetic for case in found)
    found = {case: report for case, report in found.items() if case.synthetic == synthetic}
    for case in (case for case in found if each_case_a_patient and not case.patient):
        stand_in = new_patient(stand_in_digest(case, workspace.pseudonyms))
        move_to_patient(case, stand_in, workspace.pseudonyms)
    undealt = {case: case.patient for case in found if case.patient and not case.patient.split}
    deal(undealt, dict.fromkeys(undealt, FractureType.UNKNOWN))
    rows = [
        (case.code, report, case.patient.split, case.id) for case, report in found.items() if case.patient
    ]
    left_out = Counter({"without a patient id (see --each-case-a-patient)": len(found) - len(rows)})
    return _corpus(rows, site_reader(workspace.folder), left_out, synthetic=synthetic)


def _corpus(
    rows: Iterable[tuple[str, str, Split | None, int | None]],
    reader: Reader,
    left_out: Counter[str],
    *,
    synthetic: bool,
) -> Corpus:
    reports = list(_reports(rows, reader, left_out))
    distinct: dict[str, Report] = {}
    for report in sorted(reports, key=lambda each: list(Split).index(each.split)):
        distinct.setdefault(report.digest, report)
    left_out["with the same findings as another"] += len(reports) - len(distinct)
    corpus = Corpus(list(distinct.values()), +left_out, synthetic)
    for split, fewest in FEWEST.items():
        if (count := len(corpus.part(split))) < fewest:
            reasons = f" Left out: {tallied(corpus.left_out)}." if corpus.left_out else ""
            raise CoxaError(
                f"The {split} part has {counted(count, 'report')} with findings and a conclusion, and needs "
                f"{fewest}.{reasons}"
            )
    return corpus


def _reports(
    rows: Iterable[tuple[str, str, Split | None, int | None]], reader: Reader, left_out: Counter[str]
) -> Iterator[Report]:
    for id_, body, split, case_id in rows:
        source = Source(reader.read(body if len(body) <= MAX_CHARACTERS else ""))
        findings, impression = map(source.section, (SectionKind.FINDINGS, SectionKind.CONCLUSION))
        if not (findings and impression):
            left_out["too long, or without findings or a conclusion"] += 1
        elif source.is_german:
            left_out["in German"] += 1
        else:
            by_findings = _TWENTIETHS[int(digest_of(findings)[:8], 16) % len(_TWENTIETHS)]
            yield Report(id_, split or by_findings, findings, impression, source.language, case_id)
