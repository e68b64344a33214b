from dataclasses import asdict

import streamlit as st

from core.studies.review import form, reviews
from core.studies.review.worklist import Filter, Worklist
from core.workspace import open_workspace
from domain.people import Person
from pages.session import go_to, worklist_filter
from pages.widgets.markup import TEMPLATES, Click, mount
from pages.widgets.viewer import viewer

LATE_CLICK = "late_click"


def render(person: Person) -> None:
    workspace = open_workspace()
    worklist = Worklist(workspace, person, worklist_filter())
    # The panel's last click is read before drawing, which saves a second run for each case.
    sent = st.session_state.get("review", {}).get("click")
    code = _case_to_show(worklist, Click(**sent) if sent else st.session_state.pop(LATE_CLICK, None))
    if code is None:
        st.query_params.clear()
        st.title("Review", anchor=False)
        filtered = " that matches the worklist's search and filters" if worklist_filter() != Filter() else ""
        st.info(f"No case{filtered} is waiting for your rating.")
        if st.button("Back to the worklist"):
            go_to("worklist")
        return
    review = reviews.open_review(workspace, person, code)
    if st.query_params.get("case") != code:
        st.query_params["case"] = code

    with st.container(key="reading_room", horizontal=True):
        predictions = review.prediction.views if review.prediction else []
        viewer(
            review.case.films, predictions, synthetic=review.case.synthetic, ahead=worklist.films_after(code)
        )
        html = TEMPLATES.get_template("review.html").render(
            review=review,
            previous=worklist.neighbour(code, forwards=False),
            next=worklist.neighbour(code, forwards=True),
            form=form,
        )
        click = mount("review", key="review", html=html, shown=asdict(review.shown))
    if click and not sent:  # a server that has restarted knows the panel only once it has drawn it
        st.session_state[LATE_CLICK] = click
        st.rerun()


def _case_to_show(worklist: Worklist, click: Click | None) -> str | None:
    if click and click.action == "saved":
        return worklist.next_to_rate(after=click.value)
    if click:
        return click.value
    return st.query_params.get("case") or worklist.next_to_rate()
