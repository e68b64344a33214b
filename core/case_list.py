"""Every case of a workspace as a plain record, in the order of import."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import joinedload, selectinload

from core.labels import best_label
from core.patients import goes_by
from core.workspace import Workspace
from db import Case, Prediction, Text
from db.queries import current_prediction_id, current_text_id, film_count
from domain.records import TextKind


def list_cases(workspace: Workspace, going_by: str | None = None) -> Iterator[dict[str, Any]]:
    """All, or those that go by a code or by an id that they came in with."""
    query = (
        select(Case, film_count(), Text.body, Prediction)
        .select_from(Case)
        .outerjoin(Text, Text.id == current_text_id(TextKind.ORIGINAL))
        .outerjoin(Prediction, Prediction.id == current_prediction_id())
        .options(joinedload(Case.patient), selectinload(Case.labels))
        .order_by(Case.id)
    )
    if going_by is not None:
        query = query.where(goes_by(going_by, workspace.pseudonyms))
    with workspace.read() as session:
        for case, films, report, prediction in session.execute(query.execution_options(yield_per=500)):
            label = best_label(case.labels)
            yield {
                "id": case.code,
                "patient": case.patient and case.patient.code,
                "report": report,
                "films": films,
                "synthetic": case.synthetic,
                "label": label and asdict(label.findings),
                "covariates": case.covariates,
                **{
                    name: prediction and getattr(prediction, name)
                    for name in ("verdict", "p_fracture", "model", "model_version")
                },
            }
