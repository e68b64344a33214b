"""Checking readings, and the reader's accuracy on a random sample of this site's reports."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from pydantic import BaseModel
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from core.reading.columns import as_columns
from core.reading.labelling import newest_checks, relabel
from core.reading.listing import visible_reports
from core.reading.site import site_version
from core.stats import Estimate, proportion
from core.workspace import Workspace
from db import Case, ReadingCheck, Setting, StoredReading, Text
from domain.errors import CoxaError
from domain.findings import Findings, Statement
from domain.people import Person

SAMPLE = "reading sample"
MAX_SAMPLE = 1000
type Pair = tuple[Statement, Statement]  # as read, and as checked


class Drawn(BaseModel):
    """The readings are kept as they were: a reader that has since learnt from them would flatter itself."""

    reader: str
    drawn_from: int
    readings: dict[int, Statement]  # by report, in the order of checking


@dataclass(frozen=True)
class Sample:
    size: int
    drawn_from: int
    checked: int
    next_report: int | None
    is_dated: bool  # the reader or the reports have changed since it was drawn
    accuracy: dict[str, Estimate]


def check_reading(
    workspace: Workspace, person: Person, text_id: int, statement: Statement, *, overrules: bool = False
) -> None:
    """It takes the reader's place. Only when told does it count over the case's other labels too."""
    findings = statement.findings
    if not findings.fracture.is_fracture:
        statement = Statement(
            Findings(findings.fracture, arthrosis=findings.arthrosis), None, statement.uncertain
        )
    with workspace.write() as session:
        found = session.execute(
            visible_reports(person).add_columns(Case.id, StoredReading).where(Text.id == text_id)
        ).first()
        if found is None:
            raise CoxaError("This report has been replaced, or is hidden from you.")
        _, case_id, reading = found
        corrects = statement != reading.statement
        session.add(
            ReadingCheck(
                text_id=text_id,
                user_id=person.id,
                corrects=corrects,
                overrules=overrules,
                **as_columns(statement),
            )
        )
        relabel(session, {text_id: case_id})


def draw_sample(workspace: Workspace, person: Person, size: int) -> None:
    """It replaces the last one. Real reports only, if there are any."""
    with workspace.write() as session:
        reports = session.scalars(_population(session, person)).all()
        chosen = secrets.SystemRandom().sample(reports, min(size, MAX_SAMPLE, len(reports)))
        stored = session.scalars(select(StoredReading).where(StoredReading.text_id.in_(chosen)))
        read = {reading.text_id: reading.statement for reading in stored}
        drawn = Drawn(
            reader=site_version(workspace.folder),
            drawn_from=len(reports),
            readings={each: read[each] for each in chosen},
        )
        session.merge(Setting(name=SAMPLE, value=drawn.model_dump_json()))


def current_sample(workspace: Workspace, person: Person) -> Sample | None:
    """Only the reports up to the first unchecked one count, so that picking out errors cannot bias it."""
    with workspace.read() as session:
        if (setting := session.get(Setting, SAMPLE)) is None:
            return None
        drawn, population = Drawn.model_validate_json(setting.value), _population(session, person)
        reports = session.execute(population.with_only_columns(func.count())).scalar_one()
        present = population.add_columns(func.coalesce(Case.patient_id, -Case.id)).where(
            Text.id.in_(drawn.readings)
        )
        patient_of: dict[int, int] = dict(session.execute(present).all())
        newest = {text_id: check.statement for text_id, check in newest_checks(session, patient_of).items()}
    order = [text_id for text_id in drawn.readings if text_id in patient_of]
    done = list(takewhile(newest.__contains__, order))
    return Sample(
        size=len(order),
        drawn_from=drawn.drawn_from,
        checked=len(done),
        next_report=next(iter(order[len(done) :]), None),
        is_dated=(drawn.reader, drawn.drawn_from) != (site_version(workspace.folder), reports),
        accuracy=_accuracy(
            [(drawn.readings[each], newest[each]) for each in done], [patient_of[each] for each in done]
        ),
    )


def _population(session: Session, person: Person) -> Select[int]:
    real = visible_reports(person).where(~Case.synthetic)
    return real if session.scalar(real.limit(1)) else visible_reports(person)


def _accuracy(pairs: Sequence[Pair], patients: Sequence[int]) -> dict[str, Estimate]:
    def right(part: Callable[[Statement], object], among: Callable[[Pair], bool] = bool) -> Estimate:
        rows = [row for row, pair in enumerate(pairs) if among(pair)]
        hits = np.array([part(pairs[row][0]) == part(pairs[row][1]) for row in rows], bool)
        return proportion(hits, np.array(patients)[rows] if rows else hits)

    def fractured(pair: Pair) -> bool:
        return pair[1].findings.fracture.is_fracture

    return {
        "Type, side and doubt together": right(
            lambda each: (each.findings.fracture, each.findings.side, each.uncertain)
        ),
        "Fracture type": right(lambda each: each.findings.fracture),
        "Fracture type, where it gave a label": right(
            lambda each: each.findings.fracture, lambda pair: pair[0].is_a_label
        ),
        "Doubt": right(lambda each: each.uncertain),
        "Side, in fractures": right(lambda each: each.findings.side, fractured),
        "Displacement, in fractures": right(lambda each: each.findings.displaced, fractured),
        "Garden or AO class, in fractures": right(lambda each: each.grade, fractured),
        "Arthrosis": right(lambda each: each.findings.arthrosis),
    }
