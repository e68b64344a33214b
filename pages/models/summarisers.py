"""The summarisers: their list, their figures, and training a new one."""

import streamlit as st

from core.jobs import SummariseRequest, TrainSummariesRequest
from core.model_folders import usable
from core.summaries.summariser import load_summariser, summariser_names
from core.workspace import open_workspace
from domain.people import Person
from domain.summaries import COMPOSER, SummaryRecipe, Teaching
from pages.models.shared import each_case_a_patient, free_name, model_list
from pages.widgets.activity import start_job
from pages.widgets.document import document
from pages.widgets.markup import showing_refusals
from pages.widgets.uploads import for_a_job


def render(person: Person) -> None:
    workspace = open_workspace()
    summarisers, faults = usable(workspace.models, summariser_names, load_summariser)
    chosen = summarisers.get(st.session_state.get("summariser", "")) or next(iter(summarisers.values()), None)
    actions = {"use": lambda name: start_job(SummariseRequest(model=name or None))}
    model_list(
        "summarisers.html", "summariser", actions, summarisers=summarisers, faults=faults, chosen=chosen
    )
    if chosen:
        document(chosen.results())


def form() -> None:
    with st.form("train_summariser"):
        st.subheader("Train on your reports", anchor=False)
        name = st.text_input("Name", placeholder="summariser-1")
        base = st.text_input("T5 model, or its folder", placeholder=SummaryRecipe.base).strip()
        teacher = st.text_input(
            "Teacher of the lay summaries",
            placeholder=COMPOSER,
            help="A chat model on Hugging Face, its folder, or the address of an OpenAI-compatible server on "
            "this machine.",
        ).strip()
        with st.expander("More settings"):
            teaching = Teaching(
                teacher or COMPOSER, st.text_input("The model on the teacher's server").strip()
            )
            upload = st.file_uploader("Or a table as the teacher: case and summary")
            recipe = SummaryRecipe(
                base=base or SummaryRecipe.base,
                epochs=st.number_input("Epochs on impressions", 1, 100, SummaryRecipe.epochs),
                lay_epochs=st.number_input("Epochs on lay summaries", 1, 100, SummaryRecipe.lay_epochs),
                reviewed_only=st.checkbox("Learn only from targets that a person kept or edited"),
                each_case_a_patient=each_case_a_patient(),
            )
        with st.container(horizontal=True):
            starting = st.form_submit_button("Start", type="primary")
            asking = st.form_submit_button("Only ask the teacher", help="To review its summaries first")
        if starting or asking:
            with showing_refusals("not_started"):
                request = TrainSummariesRequest(
                    name=free_name(name),
                    recipe=recipe,
                    teaching=teaching,
                    table=for_a_job(upload) if upload else None,
                    targets_only=asking,
                )
                start_job(request)
