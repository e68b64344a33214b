"""Coding comments into themes."""

import math
from collections import Counter

import streamlit as st

from core.studies.coding import Comment, code_comment, list_comments
from core.workspace import open_workspace
from db import Study
from pages.widgets.markup import markup, showing_refusals

PAGE_SIZE = 20


def render(study: Study) -> None:
    comments = list_comments(open_workspace(), study)
    if not comments:
        st.info("Nobody has written a comment yet.")
        return
    themes = Counter(theme for comment in comments for theme in comment.themes)
    coded = sum(bool(comment.themes) for comment in comments)
    markup("studies/themes.html", key="themes", themes=themes.most_common(), coded=coded, total=len(comments))
    pages = math.ceil(len(comments) / PAGE_SIZE)
    page = st.number_input(f"Page, of {pages}", 1, pages, width=150) - 1 if pages > 1 else 0
    for comment in comments[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]:
        _comment(study, comment, sorted(themes))


def _comment(study: Study, comment: Comment, known: list[str]) -> None:
    key = f"comment_{comment.submission_id}_{comment.question_id}"
    text, coding = st.columns([3, 2], vertical_alignment="center")
    with text:
        markup("studies/comment.html", key=key, comment=comment)
    # The key follows what is stored, so that a colleague's coding shows and is not overwritten.
    chosen = coding.multiselect(
        f"Themes for the comment on {comment.item}",
        known,
        comment.themes,
        key=f"{key}_{hash(tuple(comment.themes))}",
        accept_new_options=True,
        placeholder="Type or choose themes",
        label_visibility="collapsed",
    )
    if sorted(chosen) != sorted(comment.themes):
        with coding, showing_refusals(f"{key}_refused"):
            code_comment(open_workspace(), study, comment, chosen)
            del st.session_state[f"{key}_{hash(tuple(comment.themes))}"]
            st.rerun()
