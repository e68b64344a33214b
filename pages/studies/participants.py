"""Inviting people to a study, and following it as it runs."""

from functools import partial

import streamlit as st

from core.studies.design.approval import count_approved
from core.studies.lifecycle import close_study
from core.studies.protocol import Design
from core.studies.running import links
from core.studies.running.progress import link_list, study_progress
from core.studies.stored import find_study, protocol_of
from core.workspace import open_workspace
from db import Study
from domain.people import Right
from domain.records import StudyState
from pages.session import live, site_url
from pages.widgets.markup import markup, showing_refusals

REFRESH_SECONDS = 3
LINES_SHOWN = 300


def render(study: Study) -> None:
    is_open = study.state is StudyState.OPEN
    following, inviting = st.columns([2, 1], gap="large")
    with inviting:
        if is_open or protocol_of(study).design is Design.LABELLING:
            _invite(study)
        if is_open and protocol_of(study).allows_open_link:
            _open_link(study)
        if is_open:
            _close(study)
    with following:
        live(partial(_progress, study.id), Right.STUDY, seconds=REFRESH_SECONDS if is_open else None)


def _invite(study: Study) -> None:
    design, is_open = protocol_of(study).design, study.state is StudyState.OPEN
    # A new key empties the form, which a refusal must not do.
    with st.form(f"invite_{st.session_state.setdefault('invitations_made', 0)}"):
        hint = "A user's name ties the link to their account, and hides blinded cases from it."
        names = st.text_area("Invite by name, one on each line", help=hint, height=90).splitlines()
        count = st.number_input("Or links without a name", 0, 1000) if design is Design.RATING else 0
        adjudicator = design is Design.LABELLING and st.checkbox(
            "As adjudicator", not is_open, disabled=not is_open
        )
        if st.form_submit_button("Make personal links", type="primary"):
            with showing_refusals("not_invited"):
                people = list(filter(str.strip, names))
                links.invite(open_workspace(), study, people, count=count, adjudicator=adjudicator)
                st.session_state.invitations_made += 1
                st.rerun()


def _open_link(study: Study) -> None:
    workspace = open_workspace()
    link, approved = links.open_link(workspace, study), count_approved(workspace, study)
    with st.container(border=True), showing_refusals("no_open_link"):
        total = study.case_flow["Items to rate"]
        st.write(
            "One open link lets anyone take part anonymously. "
            f"It shows only the items that are approved under Texts: {approved} of {total}."
        )
        if link:
            st.code(site_url() + link, language=None, wrap_lines=True)
        if st.button(
            "Revoke the open link" if link else "Make an open link", disabled=not (link or approved)
        ):
            links.set_open_link(workspace, study, working=not link)
            st.rerun()


def _close(study: Study) -> None:
    with st.popover("Close the study"):
        st.write(
            "It takes no more answers after this, and cannot be reopened. Only then are its arms compared."
        )
        if st.button("Close it now", type="primary"):
            close_study(open_workspace(), study)
            st.rerun()


def _progress(study_id: int) -> None:
    workspace = open_workspace()
    study = find_study(workspace, study_id)
    click = markup(
        "studies/progress.html",
        key="progress",
        study=study,
        progress=study_progress(workspace, study),
        links={link["rater"]: link["link"] for link in link_list(workspace, study, site_url())},
        shown=LINES_SHOWN,
    )
    if click:
        (links.revoke if click.action == "revoke" else links.renew)(workspace, study, click.value)
        st.rerun()
