"""A draft: its form beside its sample and preview. Every valid change is saved at once."""

import streamlit as st

from core.studies.lifecycle import delete_draft, open_study, revise_study, with_outside_arms
from core.studies.protocol import checked
from core.studies.stored import find_study, protocol_of
from core.workspace import open_workspace
from db import Study
from domain.errors import CoxaError
from pages.session import go_to
from pages.studies.protocol_form import ProtocolForm
from pages.studies.uploads import TEXTS_HELP, import_uploaded_texts, tell_what_was_imported
from pages.widgets.markup import markup, notice, showing_refusals
from pages.widgets.uploads import AFTER_UPLOADS


def render(study: Study) -> None:
    workspace = open_workspace()
    left, right = st.columns([6, 5], gap="large")
    form: ProtocolForm | None = st.session_state.get("protocol_form")
    overtaken = form is not None and form.study_id == study.id and form.saved != str(study.protocol)
    if form is None or overtaken or form.study_id != study.id:
        form = st.session_state.protocol_form = ProtocolForm(study)
    with left:
        settings, beside_arms = form.draw()
    is_saved = False
    with st.container(key="unsaved"):
        try:
            if overtaken:
                raise CoxaError(
                    "This draft was changed elsewhere. It is shown as it now stands; repeat your last step."
                )
            # As text, since the order of options counts.
            if (protocol := checked(settings)).model_dump_json() != protocol_of(study).model_dump_json():
                study = revise_study(workspace, study, protocol)
                form.saved = str(study.protocol)
            is_saved = True
        except CoxaError as error:
            notice(f"Not saved. {error}", key="not_saved", problem=True)
    with beside_arms, showing_refusals("not_imported"):
        if table := st.file_uploader(
            "Add other systems' texts", help=TEXTS_HELP, key=f"texts_{form.edition}"
        ):
            protocol = with_outside_arms(protocol_of(study), import_uploaded_texts(table))
            revise_study(workspace, study, protocol, redraw=True)
            del st.session_state.protocol_form
            st.rerun()
    with right:
        with st.container():
            tell_what_was_imported()
        _actions(study, can_open=is_saved and not study.obstacle)
        _sample_and_preview(find_study(workspace, study.id))


def render_frozen(study: Study) -> None:
    _sample_and_preview(study)


def _actions(study: Study, *, can_open: bool) -> None:
    workspace, buttons = open_workspace(), st.container(horizontal=True, key=AFTER_UPLOADS)
    with st.container(), showing_refusals("not_opened"):
        with buttons.popover("Open the study", type="primary", disabled=not can_open):
            st.write("Its questions, texts and sample can no longer be changed after this.")
            opening = st.button("Open it now", type="primary")
        if opening and can_open:
            open_study(workspace, study)
            st.rerun()
        if buttons.button("Draw again", help="With the same seed, from the cases as they are now."):
            revise_study(workspace, study, protocol_of(study), redraw=True)
            st.rerun()
        if buttons.popover("Delete").button("Delete this draft"):
            delete_draft(workspace, study)
            del st.session_state.protocol_form
            go_to("studies")


def _sample_and_preview(study: Study) -> None:
    markup("studies/sample.html", key="sample", study=study)
    # The address changes with the draft, which is what reloads the frame.
    markup(
        "studies/preview.html",
        key="preview",
        study=study,
        edition=hash(str((study.protocol, study.case_flow))),
    )
