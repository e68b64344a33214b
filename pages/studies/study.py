"""One study, with the sections that its state calls for."""

from collections.abc import Callable

import streamlit as st

from core.studies.running.blinding import require_insight
from core.studies.stored import find_study, protocol_of
from core.workspace import open_workspace
from db import Study
from domain.people import Person
from domain.records import QuestionKind, StudyState
from pages.session import go_to
from pages.studies import comments, design, participants, planner, results, texts
from pages.widgets.markup import markup, showing_refusals


def render(person: Person, study_id: int) -> None:
    with showing_refusals("refused"):
        study = find_study(open_workspace(), study_id)
        sections = _sections(study)
        with st.container(horizontal=True, vertical_alignment="center"):
            heading = st.container()
            key = f"section_{study.id}_{study.state}"
            first = next(iter(sections))
            chosen = st.segmented_control(
                "Section", list(sections), default=first, key=key, label_visibility="collapsed"
            )
        with heading:
            if markup("studies/heading.html", key="heading", study=study):
                go_to("studies")
        section = sections[chosen or first]
        if section is not participants.render:
            require_insight(open_workspace(), person, study)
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
