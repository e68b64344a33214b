"""The report checks: their list, their results, and training a new one."""

from functools import partial

import streamlit as st

from core.access.changes import log_file_change
from core.checking.check import check_names, load_check
from core.checking.score import Score
from core.checking.use import is_in_use, start_using, stop_using
from core.jobs import TrainCheckRequest
from core.model_folders import usable
from core.studies.protocol import Design
from core.studies.stored import list_studies, protocol_of
from core.workspace import open_workspace
from domain.checking import CheckSettings, Learner
from domain.people import Person
from pages.models.shared import free_name, listed, model_list
from pages.widgets.activity import start_job
from pages.widgets.document import document
from pages.widgets.markup import markup, showing_refusals
from pages.widgets.uploads import for_a_job


def render(person: Person) -> None:
    trained = open_workspace().models
    checks, faults = usable(trained, check_names, load_check)
    in_use = [name for name, check in checks.items() if is_in_use(check)]
    chosen = checks.get(st.session_state.get("shown_check", "")) or next(reversed(checks.values()), None)
    actions = {"use": partial(_set_in_use, in_use=True), "stop": partial(_set_in_use, in_use=False)}
    model_list(
        "checks.html", "shown_check", actions, checks=checks, faults=faults, in_use=in_use, chosen=chosen
    )
    if chosen:
        markup("models/card.html", key="check_card", model=chosen)
        document(chosen.results())


def _set_in_use(name: str, *, in_use: bool) -> None:
    (start_using if in_use else stop_using)(open_workspace().models, name)
    log_file_change(open_workspace(), f"{'started' if in_use else 'stopped'} using the check {name}")


def form() -> None:
    workspace = open_workspace()
    studies = [each.name for each in list_studies(workspace) if protocol_of(each).design is Design.LABELLING]
    with st.form("train_check"):
        st.subheader("Train on labelled reports", anchor=False)
        score = st.text_input("Score", placeholder="ASPECTS").strip()
        table = st.file_uploader("Table of reports and labels")
        study = st.selectbox("Or a labelling study", studies, index=None) if studies else None
        label = st.text_input("Column or question with the label", placeholder="label").strip()
        with st.expander("More settings"):
            name = st.text_input("Name", placeholder="check-1")
            settings = CheckSettings(
                score=score,
                label=label or None,
                positive=st.text_input(
                    "What the label holds when the score is called for", placeholder="yes"
                ).strip()
                or None,
                terms=listed("Other words for the score, with commas"),
                readers=listed("Columns with each reader's label, with commas"),
                learners=tuple(
                    st.pills("Only these learners", list(Learner), selection_mode="multi") or Learner
                ),
                keep_mention=st.checkbox("Use the score's own mention as a feature"),
                one_language=st.checkbox("Let the n-gram model be saved, for these languages only"),
                synthetic=st.checkbox("The reports are synthetic"),
            )
            features = st.file_uploader("Tables of features", accept_multiple_files=True)
            folds = st.file_uploader("Your own folds")
        if st.form_submit_button("Start", type="primary"):
            with showing_refusals("not_started"):
                Score(settings.score, settings.terms)
                request = TrainCheckRequest(
                    settings=settings,
                    name=free_name(name),
                    study=study,
                    table=for_a_job(table) if table else None,
                    features=tuple(map(for_a_job, features)),
                    folds=for_a_job(folds) if folds else None,
                )
                start_job(request)
