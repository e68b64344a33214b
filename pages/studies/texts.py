"""Reading a study's texts, and approving them for the open link."""

import math

import streamlit as st

from core.studies.design.approval import approve, list_items
from core.studies.stored import item_code
from core.workspace import open_workspace
from db import Study
from pages.widgets.markup import markup

PAGE_SIZE = 50


def render(study: Study) -> None:
    workspace = open_workspace()
    items, key = list_items(workspace, study), f"texts_page_{study.id}"
    pages = max(1, math.ceil(len(items) / PAGE_SIZE))
    page = min(st.session_state.get(key, 0), pages - 1)
    on_page = items[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
    as_read = st.session_state.get("texts_as_read", on_page)
    st.session_state.texts_as_read = on_page
    click = markup(
        "studies/texts.html",
        key="texts",
        items=[(item_code(item.number), item) for item in on_page],
        total=len(items),
        approved=sum(item.approved for item in items),
        page=page,
        pages=pages,
    )
    if click and click.action == "page":
        st.session_state[key] = int(click.value)
    elif click:
        chosen = [item for item in as_read if click.value in ("", str(item.number))]
        approve(workspace, study, chosen, approved=click.action == "approve")
    if click:
        st.rerun()
