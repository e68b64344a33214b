import streamlit as st

from core import jobs
from core.prediction.cohort import preview_cohort
from core.workspace import open_workspace
from domain.recipe import FOLDS, INPUT_SIDES, Method, Recipe
from pages.models.shared import each_case_a_patient, free_name
from pages.widgets.activity import start_job
from pages.widgets.markup import markup, showing_refusals

METHODS = {
    Method.OURS: "Automatic: full with a GPU, else fast",
    Method.FAST: "Fast: minutes on a CPU",
    Method.PARTIAL: "Partial tuning: hours on a CPU",
    Method.FULL: "Full tuning: for a GPU",
    Method.PAALVAST: "Paalvast's recipe",
}
BY_RECIPE = "The recipe's own"


def form() -> None:
    with st.form("train"):
        st.subheader("Train on your cases", anchor=False)
        name = st.text_input("Name", placeholder="classifier-1")
        method = st.selectbox("Recipe", list(METHODS), format_func=METHODS.__getitem__)
        sensitivity = st.number_input(
            "Sensitivity to aim for",
            0.5,
            1.0,
            Recipe.sensitivity,
            0.01,
            help="A case is called negative only below the probability that finds this share of fractures.",
        )
        with st.expander("More settings"):
            recipe = Recipe(
                sensitivity=sensitivity,
                method=method,
                backbone=st.text_input(
                    "Backbone: a timm model, or its folder", placeholder=BY_RECIPE
                ).strip(),
                input_side=st.number_input(
                    "Input size in pixels", *INPUT_SIDES, None, 16, placeholder=BY_RECIPE
                ),
                epochs=st.number_input("Epochs", 1, 1000, None, placeholder=BY_RECIPE),
                boxes=st.checkbox("Use boxes round fractures, where there are any", Recipe.boxes),
                cross_validate=st.checkbox(
                    f"Also cross-validate in {FOLDS} folds, so that studies may use every case"
                ),
                all_examinations=st.checkbox("Also use follow-up examinations"),
                each_case_a_patient=each_case_a_patient(),
            )
        with st.container(horizontal=True):
            starting, checking = (
                st.form_submit_button("Start", type="primary"),
                st.form_submit_button("Count the cases"),
            )
        if not (starting or checking):
            return
        with showing_refusals("not_started"):
            workspace = open_workspace()
            markup("models/cohort.html", key="cohort", cohort=preview_cohort(workspace, recipe))
            if starting:
                start_job(jobs.TrainRequest(name=free_name(name), recipe=recipe))
