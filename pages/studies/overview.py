"""A person's own invitations and, for researchers, every study."""

import streamlit as st

from core.studies.lifecycle import create_study, with_outside_arms
from core.studies.protocol import PRESETS, from_preset, from_toml
from core.studies.running.links import personal_link
from core.studies.running.progress import invitations_of
from core.studies.stored import list_studies
from core.workspace import open_workspace
from domain.findings import Language
from domain.people import Person, Right
from pages.session import go_to
from pages.studies.protocol_form import LANGUAGES
from pages.studies.uploads import TEXTS_HELP, import_uploaded_texts
from pages.widgets.markup import markup, showing_refusals


def render(person: Person) -> None:
    workspace = open_workspace()
    st.title("Studies", anchor=False)
    invitations = [(each, personal_link(workspace, each)) for each in invitations_of(workspace, person)]
    if invitations:
        markup("studies/invitations.html", key="invitations", invitations=invitations)
    if not person.may(Right.STUDY):
        if not invitations:
            st.info("No study is open to you. A researcher can invite you by your user name.")
        return
    existing, new = st.columns([3, 2], gap="large")
    with existing:
        if click := markup("studies/list.html", key="studies", studies=list_studies(workspace)):
            go_to("study", id=click.value)
    with new:
        _new_study()


def _new_study() -> None:
    with st.form("new_study"):
        st.subheader("New study", anchor=False)
        preset = st.selectbox("Start from", list(PRESETS), format_func=PRESETS.__getitem__)
        with st.container(horizontal=True):
            name = st.text_input("Name", placeholder="For you; raters see a title").strip()
            language = st.selectbox("Language", list(Language), format_func=LANGUAGES.__getitem__, width=130)
        table = st.file_uploader("Other systems' texts, to use as arms (optional)", help=TEXTS_HELP)
        with st.expander("Or start from a protocol file"):
            file = st.file_uploader("Protocol (TOML)", type="toml", max_upload_size=1)
        if not st.form_submit_button("Create a draft", type="primary"):
            return
        with showing_refusals("not_created"):
            named = {"name": name} if name else {}
            protocol = (
                from_toml(file.getvalue(), **named)
                if file
                else from_preset(preset, language=language, **named)
            )
            if table:
                protocol = with_outside_arms(protocol, import_uploaded_texts(table))
            go_to("study", id=str(create_study(open_workspace(), protocol).id))
