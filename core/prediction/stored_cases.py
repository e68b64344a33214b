"""Predicting on a workspace's cases, and storing each prediction with its report."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, or_, select
from sqlalchemy.orm import selectinload

from core.film_store import load_film
from core.parallel import batched, map_ahead
from core.prediction.assessment import Assessment, assess, model_picture
from core.prediction.choice import ModelChoice
from core.reports import writer
from core.workspace import Workspace
from db import Case, Prediction, Text, ViewPrediction
from db.queries import current_prediction_id, film_count, lacks_prediction
from domain.errors import CoxaError
from domain.findings import Language
from domain.progress import Progress, silent, tracked
from domain.records import TextKind
from domain.wording import counted
from models.features import Picture

CASES_A_QUERY = 100


@dataclass(frozen=True)
class PredictedCase:
    code: str
    assessment: Assessment
    language: Language


def predict_cases(
    workspace: Workspace,
    *,
    model: str | None = None,
    language: Language | None = None,
    progress: Progress = silent,
) -> Iterator[PredictedCase]:
    """Cases whose films have no prediction yet, and those that a given model or language would change.

    Without a language, a report follows its case's original.
    """
    choice = ModelChoice(workspace.folder, model)

    faults: list[CoxaError] = []

    def prepare(case: Case) -> tuple[Case, list[Picture | None]] | None:
        side = choice.for_case(synthetic=case.synthetic).card.backbone.input_side
        try:
            return case, [model_picture(load_film(workspace, film), side) for film in case.films]
        except CoxaError as error:
            faults.append(error)
            return None

    with workspace.read() as session:
        case_ids = list(session.scalars(_pending(choice, language)))
    prepared = map_ahead(prepare, _fetch(workspace, case_ids), workers=1)
    for case, pictures in filter(None, tracked(prepared, len(case_ids), "Predicting", progress)):
        assessment = assess(choice.for_case(synthetic=case.synthetic), pictures, synthetic=case.synthetic)
        written_in = language or (case.original.language if case.original else None) or Language.ENGLISH
        with workspace.write() as session:
            # An import that ran meanwhile may have added to the case, or joined it to another.
            if session.scalar(select(film_count()).select_from(Case).where(Case.code == case.code)) == len(
                pictures
            ):
                session.add(_as_row(case, assessment, written_in))
        yield PredictedCase(case.code, assessment, written_in)
    if faults:
        raise CoxaError(f"{faults[0]} All but {counted(len(faults), 'case')} were predicted.")


def _pending(choice: ModelChoice, language: Language | None) -> Select[int]:
    reasons: list[ColumnElement[bool]] = [lacks_prediction()]
    query = select(Case.id).outerjoin(Prediction, Prediction.id == current_prediction_id())
    if choice.named:
        reasons.append(Prediction.model_version != choice.named.version)
        if choice.named.card.synthetic:  # its refusal would displace a real case's prediction
            query = query.where(Case.synthetic)
    if language:
        reasons.append(~Prediction.texts.any(Text.language == language))
    return query.where(film_count() > 0, or_(*reasons)).order_by(Case.code)


def _fetch(workspace: Workspace, case_ids: list[int]) -> Iterator[Case]:
    for ids in batched(case_ids, CASES_A_QUERY):
        query = select(Case).where(Case.id.in_(ids)).order_by(Case.code)
        with workspace.read() as session:
            cases = list(session.scalars(query.options(selectinload(Case.films), selectinload(Case.texts))))
        yield from cases


def _as_row(case: Case, assessment: Assessment, language: Language) -> Prediction:
    model, conclusion = assessment.model, assessment.conclusion
    report = Text(
        case_id=case.id,
        kind=TextKind.GENERATED,
        writer=writer.WRITER,
        version=writer.VERSION,
        language=language,
        body=writer.write_report(conclusion, language),
    )
    views = [
        ViewPrediction(
            film_id=case.films[position].id,
            p_fracture=view.p_fracture,
            probabilities=view.probabilities,
            evidence=view.evidence.tobytes(),
            evidence_columns=view.evidence.shape[1],
        )
        for position, view in assessment.views.items()
    ]
    return Prediction(
        case_id=case.id,
        model=model.name,
        model_version=model.version,
        films_seen=len(case.films),
        verdict=conclusion.verdict,
        fracture=conclusion.findings.fracture,
        p_fracture=conclusion.p_fracture,
        threshold=model.card.threshold,
        probabilities=assessment.probabilities,
        refusal=conclusion.refusal,
        views=views,
        texts=[report],
    )
