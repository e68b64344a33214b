"""One study, with the sections that its state calls for."""

from collections.abc import Callable

import streamlit as st

from core.studies.running.blinding import require_insight
from core.studies.stored import find_study, protocol_of
from core.workspace import open_workspace
from db import Study
from domain.people import Person
from domain.records import QuestionKind, StudyState
from pages.session import go_to, log_view
from pages.studies import comments, design, participants, planner, results, texts
from pages.widgets.markup import markup
from pages.widgets.sections import choose_section


def render(person: Person) -> None:
    workspace, chosen = open_workspace(), st.query_params.get("id", "")
    if not chosen.isdecimal():
        go_to("studies")
    study = find_study(workspace, int(chosen[:9]))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            if markup("studies/heading.html", key="study_heading", study=study):
                go_to("studies")
        name, section = choose_section(_sections(study), key=f"section_{study.id}_{study.state}")
    if section is not participants.render:
        require_insight(workspace, person, study)
    log_view(person, f"study {study.name}, {name}")
    section(study)


def _sections(study: Study) -> dict[str, Callable[[Study], None]]:
    protocol = protocol_of(study)
    draft, closed = study.state is StudyState.DRAFT, study.state is StudyState.CLOSED
    sections = [
        ("Design", design.render, draft),
        ("Results", results.render, closed),
        ("Participants", participants.render, not draft),
        ("Texts", texts.render, protocol.allows_open_link and not closed),
        ("Planner", planner.render, protocol.compared and not closed),
        ("Comments", comments.render, protocol.first_of(QuestionKind.TEXT) and not draft),
        ("Results", results.render, not draft),
        ("Preview", design.render_frozen, not draft),
    ]
    return {name: section for name, section, applies in sections if applies}
