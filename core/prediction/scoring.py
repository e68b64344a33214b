"""Running a model on the cases that it has never seen, for its evaluation."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from sqlalchemy import select

from core.evaluation.scores import ScoredCase, ScoredView, Scores
from core.labels import best_label
from core.prediction.assessment import Assessment, ViewAssessment, assess_each
from core.prediction.catalogue import Model
from core.prediction.details import as_details, labelled_details
from core.prediction.eligibility import Eligible, labelled_cases
from core.prediction.pictures import DAMAGED, Examination, each_readable
from core.prediction.subgroups import subgroups
from core.reading.labelling import label_from_reports
from core.workspace import Workspace
from db import Case, StoredFilm
from domain.findings import FractureType
from domain.progress import Progress, silent, tracked
from domain.records import LEARNT_FROM


def score_model(
    workspace: Workspace, model: Model, *, outside: Workspace | None = None, progress: Progress = silent
) -> Scores:
    """On the workspace's test patients and those who came later, or on another workspace's cases."""
    source, test_set = outside or workspace, unseen_cases(workspace, model, outside)
    test_set.require_any()
    assessed = assess_cases(source, model, test_set.cases, progress)
    scored = {case: scored_case(case, assessment) for case, assessment in assessed}
    test_set.keep(DAMAGED, scored.__contains__)
    test_set.require_any()
    synthetic = test_set.cases[0].synthetic
    return as_scores(model, list(scored.values()), test_set.left_out, synthetic=synthetic, outside=outside)


def assess_cases(
    workspace: Workspace, model: Model, cases: Sequence[Case], progress: Progress
) -> Iterator[tuple[Case, Assessment]]:
    """Without those that have a damaged film."""
    examinations = each_readable(partial(Examination.of_case, workspace, model), cases)
    return tracked(assess_each(examinations, [model]), len(cases), "Testing", progress)


def as_scores(
    model: Model,
    cases: list[ScoredCase],
    left_out: Mapping[str, int],
    *,
    synthetic: bool,
    outside: Workspace | None = None,
) -> Scores:
    return Scores(
        model=model.name,
        version=model.version,
        classes=model.card.classes,
        details=tuple(model.card.details),
        threshold=model.card.threshold,
        prevalence=model.card.prevalence,
        outside=outside.title if outside else None,
        synthetic=synthetic,
        scored_on=date.today(),
        left_out=dict(left_out),
        cases=cases,
    )


def unseen_cases(workspace: Workspace, model: Model, outside: Workspace | None) -> Eligible:
    def was_learnt_from(case: Case) -> bool:
        # Another workspace's split means something only if the model was trained there, or on that set.
        split_applies = outside is None or seen_there or case.dataset in model.card.datasets
        return split_applies and case.patient is not None and case.patient.split in LEARNT_FROM

    seen_there = _films_learnt_from(outside, model) if outside else set()
    card, seen_films = model.card, _films_learnt_from(workspace, model) | seen_there
    label_from_reports(outside or workspace)
    with (outside or workspace).read() as session:
        eligible = labelled_cases(session, all_examinations=card.all_examinations, synthetic=card.synthetic)
    eligible.keep("a training or validation patient", lambda case: not was_learnt_from(case))
    eligible.keep(
        "shares a film with the training cases",
        lambda case: seen_films.isdisjoint(film.digest for film in case.films),
    )
    if seen_films and not outside:
        eligible.keep("no patient id, so possibly a training patient", lambda case: case.patient)
    eligible.keep(
        "labelled only with a prediction in view", lambda case: best_label(case.labels, as_reference=True)
    )
    return eligible


def _films_learnt_from(workspace: Workspace, model: Model) -> set[str]:
    """Known only for a model that was trained in this workspace."""
    if not (path := workspace.cohort_record(model.version)).exists():
        return set()
    with path.open(encoding="utf-8-sig", newline="") as file:
        codes = {row["case"] for row in csv.DictReader(file) if row["split"] in LEARNT_FROM}
    with workspace.read() as session:
        return {
            digest
            for code, digest in session.execute(select(Case.code, StoredFilm.digest).join(Case.films))
            if code in codes
        }


def scored_case(case: Case, assessment: Assessment) -> ScoredCase:
    label, conclusion = best_label(case.labels, as_reference=True), assessment.conclusion
    assert label is not None
    views = [
        ScoredView(
            probabilities=_by_type(view.probabilities), peak_on_box=_peak_on_box(view, case.films[position])
        )
        for position, view in assessment.views.items()
    ]
    return ScoredCase(
        case=case.code,
        patient=case.patient.code if case.patient else case.code,
        truth=label.fracture,
        verdict=conclusion.verdict,
        probabilities=_by_type(assessment.probabilities),
        views=views,
        groups=subgroups(case),
        true_details=labelled_details(case, label),
        stated_details=as_details(
            replace(conclusion.findings, side=assessment.side_by_pixels), conclusion.grade
        ),
    )


def _by_type(probabilities: dict[str, float]) -> dict[FractureType, float]:
    return {FractureType(kind): probability for kind, probability in probabilities.items()}


def _peak_on_box(view: ViewAssessment, film: StoredFilm) -> bool | None:
    """Within one cell of a box."""
    if not film.boxes or view.peak is None:
        return None
    (rows, columns), (row, column) = view.evidence.shape, view.peak
    return any(
        top * rows - 1 <= row + 0.5 <= bottom * rows + 1
        and left * columns - 1 <= column + 0.5 <= right * columns + 1
        for left, top, right, bottom in film.boxes
    )
