"""What a browser tab knows: who is logged in, its pages, and the worklist's filter."""

from collections.abc import Callable, Mapping
from typing import NoReturn
from urllib.parse import urljoin

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.access import log
from core.access.changes import acting
from core.access.logins import cookie_name, logged_in
from core.site import public_url
from core.studies.review.worklist import Filter
from core.workspace import open_workspace
from domain.people import Deed, Person, Right
from pages.widgets.markup import markup, showing_refusals


def current_person() -> Person:
    """The gate checks a websocket only when it opens, so every run asks again, and so does a callback."""
    if (person := _logged_in()) is None:
        markup("logged_out.html", key="logged_out")
        st.stop()
    return person


def live(draw: Callable[[], None], right: Right, *, seconds: float | None) -> None:
    """A part of the page that is drawn again by itself, and so without the checks in `main`."""

    @st.fragment(run_every=seconds)
    def checked() -> None:
        if (person := _logged_in()) is None or not person.may(right):
            st.rerun()  # which clears the rest of the page too
        with showing_refusals("live_refused"):
            draw()

    checked()


def _logged_in() -> Person | None:
    workspace = open_workspace()
    acting.set(person := logged_in(workspace, st.context.cookies.get(cookie_name(workspace))))
    return person


def site_url() -> str:
    return public_url() or urljoin(st.context.url or "", "/").rstrip("/")


def register_pages(pages: Mapping[str, StreamlitPage]) -> None:
    st.session_state.pages = pages


def go_to(page: str, **query: str) -> NoReturn:
    st.switch_page(st.session_state.pages[page], query_params=query)


def worklist_filter() -> Filter:
    """Kept out of the address, where a searched patient id would end up in the browser's history."""
    chosen: Filter = st.session_state.get("filter", Filter())
    return chosen


def log_view(person: Person, what: str, place: str = "page") -> None:
    """Once, however often that place is drawn with the same thing in it."""
    if st.session_state.get(key := f"viewed_{place}") != what:
        st.session_state[key] = what
        log.record(open_workspace(), person.name, Deed.VIEWED, what)
