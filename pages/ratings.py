import streamlit as st

from core.studies.review.ratings import count_ratings, ratings_sheet
from core.studies.review.study import review_study
from core.workspace import open_workspace
from domain.people import Person
from pages.widgets.markup import markup

NEWEST = 50


def render(person: Person) -> None:
    st.title("Ratings", anchor=False)
    workspace = open_workspace()
    sheet = ratings_sheet(workspace, person, newest=NEWEST)
    if not sheet.rows:
        st.info("Nobody has rated a case on the review page yet. A study's answers are under Studies.")
        return
    markup(
        "ratings.html",
        key="ratings",
        total=count_ratings(workspace, person),
        questions=review_study(workspace).questions,
        rows=[dict(zip(sheet.columns, row, strict=True)) for row in reversed(sheet.rows)],
    )
