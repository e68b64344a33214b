import streamlit as st

from core.jobs import JobKind, recent_jobs
from core.screening import count_waiting
from core.screening.reviewing import MaskReview, Shelf
from core.workspace import open_workspace
from domain.people import Person, Right
from domain.wording import counted
from pages.widgets.activity import activity
from pages.widgets.case_care import offer_deletion, offer_screening, tell_of_deletion
from pages.widgets.markup import TEMPLATES, mount

NO_FILM = {
    Shelf.TO_REVIEW: "No film is waiting for review.",
    Shelf.MASKED: "No film has a mask.",
    Shelf.ALL: "Films appear here once they are imported and screened.",
}


def render(person: Person) -> None:
    workspace = open_workspace()
    films, side = st.columns([3, 1], gap="medium")
    with side:
        st.title("Masks", anchor=False)
        st.caption(
            "Coxa masks the text that it finds in a film, and outlines it here. Drag over any name, number "
            "or date that it has missed. A mask replaces the stored pixels, and cannot be taken back."
        )
        search = st.text_input("Find a case", placeholder="Its code, or an original id", on_change=_rewind)
        shelf = st.segmented_control(
            "Films", list(Shelf), default=Shelf.TO_REVIEW, required=True, on_change=_rewind
        )
        number = _turn_page(leaves_shelf=shelf is Shelf.TO_REVIEW and not search.strip())
        if place := MaskReview(workspace, person).at(number, shelf, search):
            st.session_state.mask_number = place.number
            offer_deletion(person, place.case)
        tell_of_deletion()
        _screening()
    with films:
        if place is None:
            st.info("No screened film goes by that." if search.strip() else NO_FILM[shelf])
            return
        html = TEMPLATES.get_template("masks.html").render(place=place)
        mount("masks", key="masks", html=html, address=f"/screened/{place.film.digest}")


def _rewind() -> None:
    st.session_state.mask_number = 0


def _turn_page(*, leaves_shelf: bool) -> int:
    """A film that leaves the shelf on being reviewed makes room for the next."""
    click = st.session_state.get("masks", {}).get("click")
    steps = {"previous": -1, "next": 1, "masked": 0, "finished": 0 if leaves_shelf else 1}
    return int(st.session_state.get("mask_number", 0)) + (steps[click["action"]] if click else 0)


def _screening() -> None:
    workspace = open_workspace()
    if waiting := count_waiting(workspace):
        st.warning(f"Not yet screened, and so shown to nobody: {counted(waiting, 'film')}.")
        if offer_screening("Screen now"):
            st.rerun()
    if recent_jobs(workspace, [JobKind.SCREEN]):
        activity(Right.IMPORT, [JobKind.SCREEN], "Screenings")
