"""Who is there, and which pages they get."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from domain.people import Person, Right
from pages import (
    access_log,
    check,
    importing,
    labels,
    masks,
    models,
    ratings,
    review,
    summaries,
    users,
    worklist,
)
from pages.session import current_person, log_view, register_pages
from pages.studies import overview, study
from pages.widgets.markup import markup, showing_refusals, static

ICON = Path(__file__).with_name("widgets") / "static" / "icon.svg"
PAGES: dict[str, tuple[Callable[[Person], None], Right | None]] = {
    # Cases
    "worklist": (worklist.render, Right.REVIEW),
    "review": (review.render, Right.REVIEW),
    "import": (importing.render, Right.IMPORT),
    "masks": (masks.render, Right.IMPORT),
    "labels": (labels.render, Right.LABEL),
    # Models, and what they do for a report
    "models": (models.render, Right.TRAIN),
    "check": (check.render, Right.REVIEW),
    "summaries": (summaries.render, Right.TRAIN),
    # Studies
    "studies": (overview.render, None),
    "ratings": (ratings.render, Right.EXPORT),
    # The site
    "users": (users.render, Right.MANAGE),
    "log": (access_log.render, Right.MANAGE),
}
# Streamlit ignores a click on the page that it is on, so what "Studies" must lead back from is a page apart.
UNLISTED = {"study": (study.render, Right.STUDY)}


def main() -> None:
    st.set_page_config(page_title="Coxa", page_icon=ICON, layout="wide")
    st.html(f"<style>{static('app.css')}</style>")
    person = current_person()
    pages = {
        name: st.Page(
            partial(render, person),
            title=name.capitalize(),
            url_path=name,
            visibility="visible" if name in PAGES else "hidden",
        )
        for name, (render, right) in (PAGES | UNLISTED).items()
        if not right or person.may(right)
    }
    register_pages(pages)
    page = st.navigation(list(pages.values()), position="top")
    markup("account.html", key="account", person=person)
    with showing_refusals("refused"):
        page.run()
    if page.url_path not in UNLISTED:  # those say themselves what they showed
        # The review's script changes its address unknown to Streamlit, and its route logs each case.
        asked = (f"{name} {value}" for name, value in st.query_params.items() if page.url_path != "review")
        log_view(person, ", ".join([page.title, *asked]))
