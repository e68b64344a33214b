"""The list of models and, for the chosen one, its card, its figures and its errors."""

from functools import partial

import streamlit as st

from core.audit.verdicts import result_of
from core.evaluation.scores import Scores
from core.model_folders import usable
from core.prediction.catalogue import Model, load_model, model_names
from core.prediction.choice import activate, active_model
from core.prediction.evaluations import error_gallery, kept_scores
from core.workspace import open_workspace
from domain.people import Person
from pages.models import testing
from pages.models.shared import model_list
from pages.widgets.document import document
from pages.widgets.markup import markup


def render(person: Person) -> None:
    workspace = open_workspace()
    (models, faults), active = usable(workspace.models, model_names, load_model), active_model(workspace)
    chosen = models.get(st.session_state.get("model", active)) or next(iter(models.values()))
    actions = {"use": partial(activate, workspace)}
    model_list("list.html", "model", actions, models=models, faults=faults, active=active, chosen=chosen)
    markup("models/card.html", key="card", model=chosen, audit=result_of(workspace.folder, chosen))
    testing.form(chosen.name)
    if evaluations := kept_scores(workspace, chosen):
        _evaluation(person, evaluations, [model for model in models.values() if model is not chosen])


def _evaluation(person: Person, evaluations: dict[str, Scores], others: list[Model]) -> None:
    from core.evaluation.report import compare_models, evaluate  # loads SciPy

    workspace = open_workspace()
    scores, rival = testing.choose(evaluations, {each.name: kept_scores(workspace, each) for each in others})
    if rival:
        document(compare_models(rival, scores))
        return
    figures, errors = st.tabs(["Figures", "Errors"])
    with figures:
        document(evaluate(scores))
    with errors:
        markup(
            "models/errors.html", key="errors", errors=error_gallery(workspace, person, scores), scores=scores
        )
