"""Storing what a row says, once its case is known."""

from dataclasses import astuple

from core.intake.entries import Entry
from core.intake.outcome import ImportOutcome
from core.intake.register import Register
from core.intake.scrubbing import scrub
from core.labels import new_label
from core.pseudonyms import Pseudonyms
from db import Case, Text
from domain.findings import Findings, FractureType
from domain.records import LabelSource, TextKind

ORIGINAL_WRITER = "radiologist"
FROM_TABLES = (LabelSource.IMPORTED, LabelSource.OUTCOME)


def record(register: Register, case: Case, entry: Entry, outcome: ImportOutcome) -> None:
    register.describe(case, entry.examined_on, entry.covariates | register.named(entry.staff))
    case.dataset = entry.dataset or case.dataset
    if case.patient and case.patient.split is None:
        case.patient.split = entry.split
    for film, boxes in zip(case.films, entry.boxes, strict=False):
        film.boxes = [list(astuple(box)) for box in boxes]

    for source, findings in _new_labels(case, entry).items():
        outcome.replaced_labels += _newest(case, source) is not None
        case.labels.append(new_label(findings, source, entry.grade))
    if report := _new_report(case, entry, register.pseudonyms):
        outcome.replaced_reports += case.original is not None
        version = str(int(case.original.version) + 1 if case.original else 1)
        original = Text(kind=TextKind.ORIGINAL, writer=ORIGINAL_WRITER, version=version, body=report)
        original.language = entry.language
        case.texts.append(original)
    outcome.rows += 1


def would_replace(case: Case, entry: Entry, pseudonyms: Pseudonyms) -> bool:
    replaces_report = case.original and _new_report(case, entry, pseudonyms)
    return bool(replaces_report or any(_newest(case, source) for source in _new_labels(case, entry)))


def says_the_same(first: Case, second: Case) -> bool:
    texts = [
        [(text.kind, text.body) for text in case.texts if text.kind is not TextKind.GENERATED]
        for case in (first, second)
    ]
    return texts[0] == texts[1] and all(
        _newest(first, source) == _newest(second, source) for source in FROM_TABLES
    )


def _new_report(case: Case, entry: Entry, pseudonyms: Pseudonyms) -> str | None:
    report = scrub(entry.report, case, pseudonyms)
    # Scrubbed again, since an older Coxa left more in.
    stored = scrub(case.original.body, case, pseudonyms) if case.original and report else None
    return None if stored is not None and stored.split() == report.split() else report


def _new_labels(case: Case, entry: Entry) -> dict[LabelSource, Findings]:
    proven, read = entry.outcome, entry.findings or _newest(case, LabelSource.IMPORTED)
    if proven and proven.fracture is FractureType.UNSPECIFIED and read and read.fracture.is_fracture:
        proven = read  # a bare "yes" confirms the type that was given
    return {
        source: findings
        for source, findings in zip(FROM_TABLES, (entry.findings, proven), strict=True)
        if findings and _is_news(findings, _newest(case, source))
    }


def _is_news(findings: Findings, earlier: Findings | None) -> bool:
    """A bare "yes" adds nothing to a label that names the fracture."""
    is_vaguer = earlier and earlier.fracture.is_fracture and findings == Findings(FractureType.UNSPECIFIED)
    return not is_vaguer and findings != earlier


def _newest(case: Case, source: LabelSource) -> Findings | None:
    return next((label.findings for label in reversed(case.labels) if label.source is source), None)
