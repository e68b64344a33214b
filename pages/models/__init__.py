"""The Models page: what each classifier and report generator is worth here, and training a new one."""

import streamlit as st

from core.jobs import MODEL_JOBS
from domain.people import Person, Right
from pages.models import auditing, checks, generators, inspecting, summarisers, training
from pages.widgets.activity import activity
from pages.widgets.markup import showing_refusals

SECTIONS = {
    "Classifiers": (inspecting.render, training.form),
    "Confounder audit": (auditing.render, auditing.form),
    "Report generators": (generators.render, generators.form),
    "Report checks": (checks.render, checks.form),
    "Summarisers": (summarisers.render, summarisers.form),
}


def render(person: Person) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Models", anchor=False)
        chosen = st.segmented_control(
            "Section", list(SECTIONS), default="Classifiers", label_visibility="collapsed"
        )
    inspect, training_form = SECTIONS[chosen or "Classifiers"]
    models, work = st.columns([5, 2], gap="large")
    with work:
        training_form()
    with models, showing_refusals("refused"):
        inspect(person)
    with work:
        activity(Right.TRAIN, MODEL_JOBS, "Training and testing")
