"""What a researcher can do about cases, wherever they are listed."""

import streamlit as st

from core.intake.deleting import delete_case
from core.jobs import JobKind, ScreenRequest, has_unfinished_jobs
from core.workspace import open_workspace
from domain.people import Person, Right
from pages.widgets.activity import start_job
from pages.widgets.markup import notice, showing_refusals

DELETED = "deleted_case"


def offer_screening(label: str) -> bool:
    """Whether it has just been started."""
    if has_unfinished_jobs(open_workspace(), [JobKind.SCREEN]) or not st.button(label):
        return False
    start_job(ScreenRequest())
    return True


def offer_deletion(person: Person, code: str) -> None:
    """The widgets are keyed by the code, so a late click cannot land on the next case."""
    if not person.may(Right.IMPORT):
        return
    with st.popover("Delete this case", key=f"deleting_{code}"):
        st.write(f"Case {code} goes for good, with its films, reports, labels and predictions.")
        with_ratings = st.checkbox("Also if it has ratings in the review", key=f"with_ratings_{code}")
        if st.button("Delete it now", key=f"delete_{code}", type="primary"):
            with showing_refusals("not_deleted"):
                st.session_state[DELETED] = delete_case(open_workspace(), code, with_ratings=with_ratings)
                st.rerun()


def tell_of_deletion() -> None:
    if deleted := st.session_state.pop(DELETED, None):
        notice(deleted, key="deletion")
