"""The summarisers: their list, their figures, and training a new one."""

import streamlit as st

from core import jobs
from core.jobs import SummariseRequest, TrainSummariesRequest
from core.model_folders import new_name, usable
from core.summaries.summariser import load_summariser, summariser_names
from core.workspace import open_workspace
from domain.people import Person
from domain.summaries import COMPOSER, SummaryRecipe, Teaching
from pages.widgets.document import document
from pages.widgets.markup import markup, showing_refusals


def render(person: Person) -> None:
    workspace = open_workspace()
    summarisers, faults = usable(workspace.models, summariser_names, load_summariser)
    chosen = summarisers.get(st.session_state.get("summariser", "")) or next(iter(summarisers.values()), None)
    click = markup(
        "models/summarisers.html", key="summarisers", summarisers=summarisers, faults=faults, chosen=chosen
    )
    if click and click.action == "use":
        jobs.enqueue(workspace, SummariseRequest(model=click.value if click.value in summarisers else None))
        jobs.start_worker(workspace)
    if click:
        st.session_state.summariser = click.value
        st.rerun()
    if chosen:
        document(chosen.results())


def form() -> None:
    workspace = open_workspace()
    with st.form("train_summariser"):
        st.subheader("Train on your reports", anchor=False)
        name = st.text_input("Name", placeholder="summariser-1").strip()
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
                each_case_a_patient=st.checkbox("Cases without a patient id are all different people"),
            )
        with st.container(horizontal=True):
            starting = st.form_submit_button("Start", type="primary")
            asking = st.form_submit_button("Only ask the teacher", help="To review its summaries first")
        if starting or asking:
            with showing_refusals("not_started"):
                request = TrainSummariesRequest(
                    name=name and new_name(workspace.models, name),
                    recipe=recipe,
                    teaching=teaching,
                    table=jobs.stage_uploads(workspace, [(upload.name, upload.getvalue())])[0]
                    if upload
                    else None,
                    targets_only=asking,
                )
                jobs.enqueue(workspace, request)
                jobs.start_worker(workspace)
