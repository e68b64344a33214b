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


def record(register: Register, case: Case, entry: Entry, outcome: ImportOutcome) -> None:
    register.describe(case, entry.examined_on, entry.covariates | register.named(entry.staff))
    case.dataset = entry.dataset or case.dataset
    if case.patient and case.patient.split is None:
        case.patient.split = entry.split
    for film, boxes in zip(case.films, entry.boxes, strict=False):
        film.boxes = [list(astuple(box)) for box in boxes]

    if findings := _new_findings(case, entry):
        outcome.replaced_labels += _imported_findings(case) is not None
        case.labels.append(new_label(findings, LabelSource.IMPORTED, entry.grade))
    if report := _new_report(case, entry, register.pseudonyms):
        outcome.replaced_reports += case.original is not None
        version = str(int(case.original.version) + 1 if case.original else 1)
        original = Text(kind=TextKind.ORIGINAL, writer=ORIGINAL_WRITER, version=version, body=report)
        original.language = entry.language
        case.texts.append(original)
    outcome.rows += 1


def would_replace(case: Case, entry: Entry, pseudonyms: Pseudonyms) -> bool:
    replaces_report = case.original and _new_report(case, entry, pseudonyms)
    return bool(replaces_report or (_imported_findings(case) and _new_findings(case, entry)))


def says_the_same(first: Case, second: Case) -> bool:
    texts = [
        [(text.kind, text.body) for text in case.texts if text.kind is not TextKind.GENERATED]
        for case in (first, second)
    ]
    return texts[0] == texts[1] and _imported_findings(first) == _imported_findings(second)


def _new_report(case: Case, entry: Entry, pseudonyms: Pseudonyms) -> str | None:
    report = scrub(entry.report, case, pseudonyms)
    # Scrubbed again, since an older Coxa left more in.
    stored = scrub(case.original.body, case, pseudonyms) if case.original and report else None
    return None if stored is not None and stored.split() == report.split() else report


def _new_findings(case: Case, entry: Entry) -> Findings | None:
    earlier = _imported_findings(case)
    # A bare "yes" adds nothing to a label that names the fracture.
    is_vaguer = (
        earlier and earlier.fracture.is_fracture and entry.findings == Findings(FractureType.UNSPECIFIED)
    )
    return None if is_vaguer or entry.findings == earlier else entry.findings


def _imported_findings(case: Case) -> Findings | None:
    return next(
        (label.findings for label in reversed(case.labels) if label.source is LabelSource.IMPORTED), None
    )
