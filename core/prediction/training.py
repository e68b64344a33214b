"""Training a classifier on a workspace's labelled cases, testing it, and saving it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from core.evaluation.report import headline_figures
from core.evaluation.scores import Scores
from core.export import Sheet, to_csv
from core.files import write_whole
from core.model_folders import require_new
from core.prediction.assessment import Assessment
from core.prediction.cache import finish_runs
from core.prediction.catalogue import Model
from core.prediction.cohort import Cohort, folds, gather_cohort
from core.prediction.evaluations import keep_scores
from core.prediction.learning import Learnt, learn
from core.prediction.pictures import DAMAGED
from core.prediction.reporting import structured_report
from core.prediction.scoring import as_scores, assess_cases, score_model, scored_case
from core.prediction.stored_cases import fetch_cases, language_of, store_prediction
from core.screening import screen_waiting
from core.stats import Estimate
from core.workspace import Workspace
from db import Case
from domain.progress import Progress, prefixed, silent
from domain.recipe import FOLDS, OnEpoch, Recipe, unwatched
from domain.records import Split


def train_classifier(
    workspace: Workspace,
    folder: Path,
    recipe: Recipe,
    progress: Progress = silent,
    on_epoch: OnEpoch = unwatched,
) -> Model:
    """Saves the model in `folder`, and the labels and split that it used in the workspace's logs.

    A run that was stopped goes on from its last whole epoch when it is asked for again.
    """
    require_new(folder)
    cohort = gather_cohort(workspace, recipe)
    screen_waiting(workspace, progress)  # a mask would change a film under the training's hands
    learnt = learn(workspace, folder.name, cohort, recipe, progress, on_epoch)
    recipe = replace(recipe, method=learnt.method)
    by_fold = [
        learn(
            workspace, folder.name, fold, recipe, prefixed(f"Fold {number} of {FOLDS}", progress), unwatched
        )
        for number, fold in enumerate(folds(cohort) if recipe.cross_validate else (), start=1)
    ]
    model = learnt.model
    write_whole(workspace.cohort_record(model.version), to_csv(_record(learnt.cohort)))
    scores = score_model(workspace, model, progress=progress) if cohort.part(Split.TEST) else None
    figures = headline_figures(scores) if scores else {"AUC": Estimate(0, reason="there are no test cases")}
    model = replace(model, card=model.card.model_copy(update={"figures": figures}))
    across_folds = _test_folds(workspace, model, cohort, by_fold, progress) if by_fold else None
    model.save(folder)
    for each in filter(None, (scores, across_folds)):
        keep_scores(workspace, each, folder)
    finish_runs(workspace, (each.checkpoints for each in (learnt, *by_fold)))
    return model


def _test_folds(
    workspace: Workspace, model: Model, cohort: Cohort, by_fold: list[Learnt], progress: Progress
) -> Scores:
    """Each case's prediction is also stored, for studies."""
    due, out_of_fold = 0, list[tuple[int, Case, Assessment]]()
    for number, fold in enumerate(by_fold, start=1):
        tested = [each.case for each in fold.cohort.part(Split.TEST)]
        due += len(tested)
        out_of_fold += [(number, *each) for each in assess_cases(workspace, fold.model, tested, progress)]
    assessed = {case.id: (number, case, assessment) for number, case, assessment in out_of_fold}
    for case in fetch_cases(workspace, list(assessed)):
        number, as_assessed, assessment = assessed[case.id]
        if len(case.films) == len(as_assessed.films):
            store_prediction(
                workspace, case, assessment, structured_report(assessment, language_of(case)), number
            )
    untested = Counter(
        {
            "labelled only with a prediction in view": len(cohort.members) - due,
            DAMAGED: due - len(out_of_fold),
        }
    )
    cases = [scored_case(case, assessment) for _, case, assessment in out_of_fold]
    scores = as_scores(model, cases, cohort.left_out + untested, synthetic=cohort.synthetic)
    return scores.model_copy(update={"cross_validated": True})


def _record(cohort: Cohort) -> Sheet:
    rows = [
        (m.case.code, m.patient, m.split.value, m.kind.value, m.label.source.value) for m in cohort.members
    ]
    return Sheet("cohort", ("case", "patient", "split", "label", "label_source"), rows)
