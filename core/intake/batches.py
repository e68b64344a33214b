"""One transaction of an import. Its new cases are checked and inserted together, not one by one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import insert, inspect
from sqlalchemy.orm import ONETOMANY, InstrumentedAttribute, Session

from core.intake.outcome import ImportOutcome
from core.intake.register import Key, Register
from core.workspace import Workspace
from db import Case, Patient


@contextmanager
def registering(
    workspace: Workspace, keys: list[Key], patient_ids: list[str], outcome: ImportOutcome
) -> Iterator[Register]:
    with workspace.write() as session:
        register = Register(session, workspace.pseudonyms, keys, patient_ids)
        yield register
        session.flush()
        _insert_cases(session, register.held_back)
    outcome.new_cases += register.cases_added


def _insert_cases(session: Session, cases: list[Case]) -> None:
    patients = {case.patient.digest: case.patient for case in cases if case.patient}
    new_patients = [vars(patient) for patient in patients.values() if patient.id is None]
    patient_ids = {digest: patient.id for digest, patient in patients.items()}
    patient_ids |= _inserted(session, new_patients, Patient.digest, Patient.id)
    rows = [vars(case) | {"patient_id": case.patient and patient_ids[case.patient.digest]} for case in cases]
    case_ids = _inserted(session, rows, Case.code, Case.id)
    for relation in inspect(Case).relationships:
        if relation.direction is ONETOMANY:
            rows = [
                vars(row) | {"case_id": case_ids[case.code]}
                for case in cases
                for row in getattr(case, relation.key)
            ]
            if rows:
                session.execute(insert(relation.mapper).execution_options(render_nulls=True), rows)


def _inserted(
    session: Session,
    rows: list[dict[str, Any]],
    unique: InstrumentedAttribute[str],
    row_id: InstrumentedAttribute[int],
) -> dict[str, int]:
    """Each row's id, by its unique column."""
    statement = insert(unique.class_).returning(unique, row_id).execution_options(render_nulls=True)
    return dict(session.execute(statement, rows).all()) if rows else {}
