import streamlit as st

from core.studies.protocol import Design
from core.studies.stored import protocol_of
from core.workspace import open_workspace
from db import Study
from pages.widgets.document import document


def render(study: Study) -> None:
    from core.studies.planning import Expectations, plan_study, usual_expectations  # loads SciPy

    protocol = protocol_of(study)
    usual, figure = usual_expectations(protocol), "AUC" if protocol.design is Design.CROSSOVER else "mean"
    st.caption("How many raters does this study need? Say what you expect, and Coxa simulates it.")
    with (
        st.form(f"planner_{study.id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        expected = Expectations(
            difference=st.number_input(
                "Smallest difference worth detecting", value=usual.difference, step=0.05
            ),
            mean=st.number_input(f"Expected {figure} of the first arm", value=usual.mean, step=0.05),
            spread=st.number_input("How much ratings vary (1 is usual)", 0.1, 5.0, usual.spread, 0.1),
        )
        simulating = st.form_submit_button("Simulate", type="primary")
    if simulating:
        with st.spinner("Simulating"):
            document(plan_study(open_workspace(), study, expected))
