"""Checking readings, and the reader's accuracy on a random sample of this site's reports."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from sqlalchemy import select

from core.reading.labelling import as_columns, relabel
from core.reading.listing import visible_reports
from core.stats import Estimate, proportion
from core.workspace import Workspace
from db import Case, ReadingCheck, Setting, StoredReading, Text
from domain.errors import CoxaError
from domain.findings import Findings, Statement
from domain.people import Person

SAMPLE = "reading sample"
MAX_SAMPLE = 1000
Pair = tuple[Statement, Statement]  # as read, and as checked


@dataclass(frozen=True)
class Sample:
    size: int
    drawn_from: int
    checked: int
    next_report: int | None
    accuracy: dict[str, Estimate]


def check_reading(workspace: Workspace, person: Person, text_id: int, statement: Statement) -> None:
    """Where it differs from the reader, it becomes a corrected label."""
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
            ReadingCheck(text_id=text_id, user_id=person.id, corrects=corrects, **as_columns(statement))
        )
        relabel(session, {text_id: case_id})


def draw_sample(workspace: Workspace, person: Person, size: int) -> None:
    """It replaces the last one. Real reports only, if there are any."""
    with workspace.write() as session:
        reports = session.scalars(visible_reports(person).where(~Case.synthetic)).all()
        reports = reports or session.scalars(visible_reports(person)).all()
        drawn = secrets.SystemRandom().sample(reports, min(size, MAX_SAMPLE, len(reports)))
        session.merge(Setting(name=SAMPLE, value=json.dumps({"reports": drawn, "drawn_from": len(reports)})))


def current_sample(workspace: Workspace, person: Person | None) -> Sample | None:
    """Only the reports up to the first unchecked one count, so that picking out errors cannot bias it."""
    with workspace.read() as session:
        if (setting := session.get(Setting, SAMPLE)) is None:
            return None
        drawn = json.loads(setting.value)
        present = visible_reports(person).add_columns(StoredReading, Case.patient_id, Case.id)
        rows = {
            text_id: rest for text_id, *rest in session.execute(present.where(Text.id.in_(drawn["reports"])))
        }
        checks = select(ReadingCheck).where(ReadingCheck.text_id.in_(rows)).order_by(ReadingCheck.id)
        newest = {check.text_id: check.statement for check in session.scalars(checks)}
    order = [text_id for text_id in drawn["reports"] if text_id in rows]
    done = list(takewhile(newest.__contains__, order))
    pairs = [(rows[text_id][0].statement, newest[text_id]) for text_id in done]
    patients = [rows[text_id][1] or -rows[text_id][2] for text_id in done]
    upcoming = order[len(done)] if len(done) < len(order) else None
    return Sample(len(order), drawn["drawn_from"], len(done), upcoming, _accuracy(pairs, patients))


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
