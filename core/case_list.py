"""Every case of a workspace as a plain record, in the order of import."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from sqlalchemy import select

from core.labels import best_label
from core.patients import goes_by
from core.workspace import Workspace
from db import Case, Label, Patient, Prediction, Text
from db.queries import current_prediction_id, current_text_id, film_count
from domain.findings import Findings
from domain.records import TextKind

CASES_AT_ONCE = 500
FINDINGS = [field.name for field in fields(Findings)]


def list_cases(workspace: Workspace, going_by: str | None = None) -> Iterator[dict[str, Any]]:
    """All, or those that go by a code or by an id that they came in with."""
    query = (
        select(Case.code.label("id"), Patient.code.label("patient"), Text.body.label("report"))
        .add_columns(film_count().label("films"), Case.synthetic, Case.id.label("case_id"), Case.covariates)
        .add_columns(Prediction.verdict, Prediction.p_fracture, Prediction.model, Prediction.model_version)
        .select_from(Case)
        .outerjoin(Patient)
        .outerjoin(Text, Text.id == current_text_id(TextKind.ORIGINAL))
        .outerjoin(Prediction, Prediction.id == current_prediction_id())
        .order_by(Case.id)
    )
    if going_by is not None:
        query = query.where(goes_by(going_by, workspace.pseudonyms))
    with workspace.read() as session:
        connection = session.connection()
        for cases in connection.execute(query).partitions(CASES_AT_ONCE):
            labels: dict[int, list[Any]] = defaultdict(list)
            given = select(Label).where(Label.case_id.in_([case.case_id for case in cases]))
            for label in connection.execute(given.order_by(Label.id)):
                labels[label.case_id].append(label)
            for case in cases:
                record = case._asdict()
                best = best_label(labels[record.pop("case_id")])
                yield record | {"label": best and {name: getattr(best, name) for name in FINDINGS}}
