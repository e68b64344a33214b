"""The Summaries page: keeping, editing or dropping the lay summaries that a summariser is to learn from."""

import streamlit as st

from core.summaries import targets
from core.workspace import open_workspace
from domain.people import Person
from domain.summaries import TargetState
from pages.widgets.markup import markup, showing_refusals
from pages.widgets.sections import title_and_section

STATES = {
    "Passed the check": TargetState.WAITING,
    "Failed the check": TargetState.FAILED,
    "Kept": TargetState.KEPT,
    "Edited": TargetState.EDITED,
    "Dropped": TargetState.DROPPED,
}
TITLE = "Summaries to learn from"


def render(person: Person) -> None:
    workspace = open_workspace()
    if not (counts := targets.count_targets(workspace, person)):
        st.title(TITLE, anchor=False)
        st.info(
            "A teacher's lay summaries wait here for review, before a summariser learns from them. Have one "
            "write them under Models, Summarisers. A case's own summaries are on its review page."
        )
        return
    state = title_and_section(TITLE, STATES)
    tally = " · ".join(f"{name}: {counts[each]:,}" for name, each in STATES.items())
    st.caption(f"{tally}. A summariser learns from all but the failed and the dropped ones.")
    if target := targets.next_target(workspace, person, state, st.session_state.get("target_after", 0)):
        _review(person, target)
    else:
        st.info("There are none of these.")


def _review(person: Person, target: targets.OpenTarget) -> None:
    findings, editing = st.columns(2, gap="large")
    with findings:
        markup("summaries/target.html", key="target", target=target, faults=target.faults)
    with editing, st.form(f"target_{target.id}", border=False), showing_refusals("not_saved"):
        summary = st.text_area("Lay summary", target.summary, height=260, key=f"summary_{target.id}")
        with st.container(horizontal=True):
            keeping = st.form_submit_button("Keep", type="primary", help="With any edits")
            dropping, skipping = st.form_submit_button("Drop"), st.form_submit_button("Skip")
        if keeping or dropping:
            targets.decide(open_workspace(), person, target.id, summary if keeping else None)
        if keeping or dropping or skipping:
            st.session_state.target_after = target.id
            st.rerun()
