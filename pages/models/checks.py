"""The report checks: their list, their results, and training a new one."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import jobs
from core.checking.check import check_names, load_check
from core.checking.score import Score
from core.checking.use import is_in_use, start_using, stop_using
from core.jobs import TrainCheckRequest
from core.model_folders import new_name, usable
from core.studies.protocol import Design
from core.studies.stored import list_studies, protocol_of
from core.workspace import open_workspace
from domain.checking import CheckSettings, Learner
from domain.people import Person
from pages.widgets.document import document
from pages.widgets.markup import markup, showing_refusals


def render(person: Person) -> None:
    trained = open_workspace().models
    checks, faults = usable(trained, check_names, load_check)
    in_use = [name for name, check in checks.items() if is_in_use(check)]
    chosen = checks.get(st.session_state.get("shown_check", "")) or next(reversed(checks.values()), None)
    click = markup(
        "models/checks.html", key="checks", checks=checks, faults=faults, in_use=in_use, chosen=chosen
    )
    if click:
        if change := {"use": start_using, "stop": stop_using}.get(click.action):
            change(trained, click.value)
        st.session_state.shown_check = click.value
        st.rerun()
    if chosen:
        markup("models/card.html", key="check_card", model=chosen)
        document(chosen.results())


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
            name = st.text_input("Name", placeholder="check-1").strip()
            settings = CheckSettings(
                score=score,
                label=label or None,
                positive=st.text_input(
                    "What the label holds when the score is called for", placeholder="yes"
                ).strip()
                or None,
                terms=_listed(st.text_input("Other words for the score, with commas")),
                readers=_listed(st.text_input("Columns with each reader's label, with commas")),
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
                    name=name and new_name(workspace.models, name),
                    study=study,
                    table=_staged(table) if table else None,
                    features=tuple(map(_staged, features)),
                    folds=_staged(folds) if folds else None,
                )
                jobs.enqueue(workspace, request)
                jobs.start_worker(workspace)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _staged(upload: UploadedFile) -> Path:
    return jobs.stage_uploads(open_workspace(), [(upload.name, upload.getvalue())])[0]
