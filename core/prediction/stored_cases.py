"""Predicting on a workspace's cases, and storing each prediction with its report."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import batched

from sqlalchemy import ColumnElement, Select, or_, select
from sqlalchemy.orm import selectinload

from core.prediction.assessment import Assessment, assess_each
from core.prediction.choice import ModelChoice
from core.prediction.pictures import Examination, each_readable
from core.prediction.reporting import Report, with_reports
from core.workspace import Workspace
from db import Case, Prediction, Text, ViewPrediction
from db.queries import current_prediction_id, film_count, lacks_prediction
from domain.errors import CoxaError
from domain.findings import Language
from domain.progress import Progress, silent, tracked
from domain.records import TextKind
from domain.wording import counted

CASES_A_QUERY = 100


@dataclass(frozen=True)
class PredictedCase:
    code: str
    assessment: Assessment
    report: Report


def predict_cases(
    workspace: Workspace,
    *,
    model: str | None = None,
    generator: str | None = None,
    language: Language | None = None,
    progress: Progress = silent,
) -> Iterator[PredictedCase]:
    """Cases with no prediction yet, and those that a given model, generator or language would change.

    Without a language, a report follows its case's original.
    """
    choice = ModelChoice(workspace.folder, model, generator)

    with workspace.read() as session:
        pending = dict(session.execute(_pending(choice, language)).all())
    models = [choice.for_case(synthetic=synthetic) for synthetic in set(pending.values())]
    faults: list[CoxaError] = []

    def examine(case: Case) -> Examination:
        return Examination.of_case(workspace, choice.for_case(synthetic=case.synthetic), case)

    examined = each_readable(examine, fetch_cases(workspace, list(pending)), faults.append)
    assessed = assess_each(tracked(examined, len(pending), "Predicting", progress), models)
    for each in with_reports(
        assessed, choice.generators_for(models), lambda case: language or language_of(case)
    ):
        yield store_prediction(workspace, *each)
    if faults:
        raise CoxaError(f"{faults[0]} All but {counted(len(faults), 'case')} were predicted.")


def language_of(case: Case) -> Language:
    return (case.original.language if case.original else None) or Language.ENGLISH


def store_prediction(
    workspace: Workspace, case: Case, assessment: Assessment, report: Report, fold: int | None = None
) -> PredictedCase:
    with workspace.write() as session:
        # An import that ran meanwhile may have added to the case, or joined it to another.
        if session.scalar(select(film_count()).select_from(Case).where(Case.code == case.code)) == len(
            case.films
        ):
            session.add(_as_row(case, assessment, report, fold))
    return PredictedCase(case.code, assessment, report)


def _pending(choice: ModelChoice, language: Language | None) -> Select[int, bool]:
    reasons: list[ColumnElement[bool]] = [lacks_prediction()]
    query = select(Case.id, Case.synthetic).outerjoin(Prediction, Prediction.id == current_prediction_id())
    if choice.named:
        reasons.append(Prediction.model_version != choice.named.version)
        if choice.named.card.synthetic:  # its refusal would displace a real case's prediction
            query = query.where(Case.synthetic)
    if generator := choice.named_generator:
        serves = Text.language.in_(generator.card.languages) & (Text.version != generator.version)
        reasons.append(
            (Prediction.model_version == generator.card.classifier_version) & Prediction.texts.any(serves)
        )
    if language:
        reasons.append(~Prediction.texts.any(Text.language == language))
    return query.where(film_count() > 0, or_(*reasons)).order_by(Case.code)


def fetch_cases(workspace: Workspace, case_ids: list[int]) -> Iterator[Case]:
    for ids in batched(case_ids, CASES_A_QUERY):
        query = select(Case).where(Case.id.in_(ids)).order_by(Case.code)
        with workspace.read() as session:
            cases = list(session.scalars(query.options(selectinload(Case.films), selectinload(Case.texts))))
        yield from cases


def _as_row(case: Case, assessment: Assessment, report: Report, fold: int | None) -> Prediction:
    model, conclusion = assessment.model, assessment.conclusion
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
        **asdict(conclusion.findings),
        grade=conclusion.grade,
        fold=fold,
        p_fracture=conclusion.p_fracture,
        threshold=model.card.threshold,
        probabilities=assessment.probabilities,
        refusal=conclusion.refusal,
        views=views,
        texts=[Text(case_id=case.id, kind=TextKind.GENERATED, **report._asdict())],
    )
