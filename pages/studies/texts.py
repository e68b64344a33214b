"""Reading a study's texts, and approving them for the open link."""

import math

import streamlit as st

from core.studies.design.approval import approve, count_approved, list_items
from core.studies.stored import item_code
from core.workspace import open_workspace
from db import Study
from pages.widgets.markup import markup

PAGE_SIZE = 50


def render(study: Study) -> None:
    workspace = open_workspace()
    total, key = study.case_flow["Items to rate"], f"texts_page_{study.id}"
    pages = max(1, math.ceil(total / PAGE_SIZE))
    page = min(st.session_state.get(key, 0), pages - 1)
    on_page = list_items(workspace, study, range(page * PAGE_SIZE + 1, (page + 1) * PAGE_SIZE + 1))
    as_read = st.session_state.get("texts_as_read", on_page)
    st.session_state.texts_as_read = on_page
    click = markup(
        "studies/texts.html",
        key="texts",
        items=[(item_code(item.number), item) for item in on_page],
        unread=sum(not item.approved for item in on_page),
        total=total,
        approved=count_approved(workspace, study),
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
