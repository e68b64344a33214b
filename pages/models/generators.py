"""The report generators: their list, their figures, and training a new one."""

from functools import partial

import streamlit as st

from core import jobs
from core.model_folders import usable
from core.prediction.catalogue import model_names
from core.prediction.choice import activate, active_generator
from core.report_training.kept import kept_written
from core.report_training.planning import classifier_to_follow
from core.studies.running.blinding import is_blinded
from core.workspace import open_workspace
from core.writing.generator import Generator, generator_names, load_generator
from domain.people import Person
from domain.recipe import GeneratorMethod, GeneratorRecipe
from pages.models import testing
from pages.models.shared import each_case_a_patient, free_name, model_list
from pages.widgets.activity import start_job
from pages.widgets.document import document
from pages.widgets.markup import markup, showing_refusals

METHODS = {
    GeneratorMethod.OURS: "Ours: writes from the findings",
    GeneratorMethod.PAALVAST: "Paalvast's Bi-LSTM",
}


def render(person: Person) -> None:
    workspace = open_workspace()
    generators, faults = usable(workspace.models, generator_names, load_generator)
    active = active_generator(workspace)
    chosen = generators.get(st.session_state.get("generator", active)) or next(iter(generators.values()))
    actions = {"use": partial(activate, workspace)}
    model_list(
        "generators.html",
        "generator",
        actions,
        generators=generators,
        faults=faults,
        active=active,
        chosen=chosen,
    )
    markup("models/card.html", key="generator_card", model=chosen)
    testing.form(chosen.name)
    if is_blinded(workspace, person):
        st.info("The figures quote reports, so they are hidden while you take part in a blinded study.")
    else:
        _evaluation(chosen, [each for each in generators.values() if each is not chosen])


def _evaluation(generator: Generator, others: list[Generator]) -> None:
    from core.evaluation.written_report import compare_written, evaluate_written  # loads SciPy

    workspace = open_workspace()
    if not (evaluations := kept_written(workspace, generator)):
        return
    written, rival = testing.choose(
        evaluations, {each.name: kept_written(workspace, each) for each in others}
    )
    document(compare_written(rival, written) if rival else evaluate_written(written))


def form() -> None:
    workspace = open_workspace()
    with st.form("train_generator"):
        st.subheader("Train on your reports", anchor=False)
        name = st.text_input("Name", placeholder="generator-1")
        recipe = GeneratorRecipe(
            method=st.selectbox("Recipe", list(METHODS), format_func=METHODS.__getitem__),
            classifier=st.selectbox(
                "For the classifier", model_names(workspace.models), index=None, placeholder="The one in use"
            ),
            epochs=st.number_input("Epochs", 1, 1000, GeneratorRecipe.epochs),
            each_case_a_patient=each_case_a_patient(),
        )
        if st.form_submit_button("Start", type="primary"):
            with showing_refusals("not_started"):
                classifier_to_follow(workspace, recipe)
                request = jobs.TrainGeneratorRequest(name=free_name(name), recipe=recipe)
                start_job(request)
