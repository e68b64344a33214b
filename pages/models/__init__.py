"""The Models page: what each model is worth here, and training a new one."""

import streamlit as st

from core.jobs import MODEL_JOBS
from domain.people import Person, Right
from pages.models import auditing, checks, generators, inspecting, summarisers, training
from pages.widgets.activity import activity
from pages.widgets.markup import showing_refusals
from pages.widgets.sections import title_and_section

SECTIONS = {
    "Classifiers": (inspecting.render, training.form),
    "Confounder audit": (auditing.render, auditing.form),
    "Report generators": (generators.render, generators.form),
    "Report checks": (checks.render, checks.form),
    "Summarisers": (summarisers.render, summarisers.form),
}


def render(person: Person) -> None:
    inspect, training_form = title_and_section("Models", SECTIONS)
    models, work = st.columns([5, 2], gap="large")
    with work:
        training_form()
    with models, showing_refusals("not_shown"):
        inspect(person)
    with work:
        activity(Right.TRAIN, MODEL_JOBS, "Training and testing")
