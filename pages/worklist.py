import math

import streamlit as st

from core.jobs import PredictRequest, has_unfinished_jobs
from core.studies.review.worklist import PAGE_SIZE, Filter, Status, Tally, Worklist
from core.studies.running.progress import invitations_of
from core.workspace import open_workspace
from domain.people import Person, Right
from domain.records import StudyState
from domain.verdicts import Verdict
from domain.wording import counted
from pages.session import go_to, worklist_filter
from pages.widgets.activity import start_job
from pages.widgets.case_care import offer_deletion, offer_screening, tell_of_deletion
from pages.widgets.markup import markup


def render(person: Person) -> None:
    heading, filters = st.container(horizontal=True, vertical_alignment="center"), st.empty()
    with filters.container(horizontal=True, vertical_alignment="bottom"):
        worklist = Worklist(open_workspace(), person, _choose_filter())
    tally = worklist.tally()
    with heading:
        _heading(person, worklist, tally)
    tell_of_deletion()
    _tell_of_studies(person)
    if not tally.cases:
        filters.empty()
        advice = (
            "Add some on the Import page." if person.may(Right.IMPORT) else "A researcher can import some."
        )
        st.info(f"There are no cases yet. {advice}")
        return
    _cases(person, worklist)


def _tell_of_studies(person: Person) -> None:
    parts = invitations_of(open_workspace(), person)
    if any(part.study.state is StudyState.OPEN and not part.finished_at for part in parts):
        st.info(
            "A study is waiting for you under Studies. If it is blinded, its cases are hidden here "
            "until you finish."
        )


def _choose_filter() -> Filter:
    # A widget forgets its value on another page, so each starts from the filter that was kept.
    kept = worklist_filter()
    for key, value in (("search", kept.search), ("status", kept.status), ("verdict", kept.verdict)):
        st.session_state.setdefault(key, value)
    hint = "Case or patient code, words of the report, or an original id or file name"
    chosen = Filter(
        search=st.text_input("Search", key="search", placeholder=hint),
        status=st.segmented_control("Status", list(Status), key="status") or Status.ALL,
        verdict=st.selectbox(
            "Prediction",
            list(Verdict),
            index=None,
            key="verdict",
            format_func=str.capitalize,
            placeholder="Any",
            width=230,
        ),
    )
    if chosen != kept:
        st.session_state.filter, st.session_state.page = chosen, 0
    return chosen


def _heading(person: Person, worklist: Worklist, tally: Tally) -> None:
    st.title("Worklist", anchor=False, width="content")
    if not tally.cases:
        return
    rated = f"You have rated {tally.rated:,} of {counted(tally.rated + tally.to_do, 'case')}"
    st.progress(tally.rated / max(1, tally.rated + tally.to_do), rated)
    workspace = open_workspace()
    can_predict = tally.unpredicted and person.may(Right.IMPORT) and not has_unfinished_jobs(workspace)
    if can_predict and st.button(f"Predict {counted(tally.unpredicted, 'new case')}"):
        start_job(PredictRequest())
        go_to("import")
    can_screen = tally.unscreened and person.may(Right.IMPORT)
    if can_screen and offer_screening(f"Screen {counted(tally.unscreened, 'new case')}"):
        go_to("masks")
    upcoming = worklist.next_to_rate()
    label = "Continue reviewing" if tally.rated else "Start reviewing"
    if st.button(label, type="primary", disabled=not upcoming) and upcoming:
        go_to("review", case=upcoming)


def _cases(person: Person, worklist: Worklist) -> None:
    matches = worklist.count()
    pages = max(1, math.ceil(matches / PAGE_SIZE))
    page = min(st.session_state.get("page", 0), pages - 1)
    lines = worklist.page(page)
    click = markup("worklist.html", key="cases", lines=lines, matches=matches, page=page, pages=pages)
    if matches == len(lines) == 1:
        offer_deletion(person, lines[0].case.code)
    if click and click.action == "open":
        go_to("review", case=click.value)
    if click and click.action == "page":
        st.session_state.page = int(click.value)
        st.rerun()
