"""The Models page: what each model is worth here, and training a new one."""

import streamlit as st

from core.jobs import JobKind
from domain.people import Person, Right
from pages.models import inspecting, training
from pages.widgets.activity import activity
from pages.widgets.markup import showing_refusals


def render(person: Person) -> None:
    st.title("Models", anchor=False)
    models, work = st.columns([5, 2], gap="large")
    with work:
        training.form()
    with models, showing_refusals("refused"):
        inspecting.render(person)
    with work:
        activity(Right.TRAIN, (JobKind.TRAIN, JobKind.EVALUATE), "Training and testing")
