"""One report with the words behind its label, and the form to confirm or correct it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.reading.checks import check_reading
from core.reading.listing import open_report
from core.reading.marking import marked
from core.reports.reading import FINDING_NAMES
from core.workspace import open_workspace
from domain.errors import CoxaError
from domain.findings import Findings, FractureType, Side, Statement
from domain.people import Person
from domain.records import LabelSource
from pages.session import current_person, log_view
from pages.widgets.formats import DESCRIPTIONS
from pages.widgets.markup import markup, notice

UNSTATED = "Not stated"
FRACTURES = {kind: DESCRIPTIONS[kind] for kind in FractureType}
SIDES = {side: UNSTATED if side is Side.UNKNOWN else DESCRIPTIONS[side] for side in Side}
YES_NO = {True: "Yes", False: "No", None: UNSTATED}
GRADES = (
    *(f"Garden {stage}" for stage in ("I", "II", "III", "IV")),
    *(f"AO 31-{kind}{n}" for kind in "AB" for n in "123"),
)


def report_and_form(person: Person, text_id: int, *, at_random: bool = False) -> None:
    """In the random check the finding starts empty, so that a stray click cannot count as agreeing."""
    report = open_report(open_workspace(), person, text_id)
    log_view(person, f"the report of case {report.case}", "report")
    read = report.reading.statement
    markup(
        "labels/report.html",
        key="report",
        report=report,
        read=read,
        pieces=marked(report.reading, FINDING_NAMES),
    )
    stated = report.check.statement if report.check else read
    key, findings = f"check_{text_id}_{report.check and report.check.id}", stated.findings
    grades: dict[Any, str] = {None: UNSTATED} | {
        grade: grade for grade in filter(None, (*GRADES, stated.grade))
    }
    choices: dict[str, tuple[Mapping[Any, str], object]] = {
        "The report states": (FRACTURES, None if at_random else findings.fracture),
        "Side": (SIDES, findings.side),
        "Displaced": (YES_NO, findings.displaced),
        "Class": (grades, stated.grade),
        "Arthrosis": (YES_NO, findings.arthrosis),
    }

    def save() -> None:
        """A callback, so that it saves the report that was on screen, whatever the next run shows."""
        state = st.session_state
        try:
            if state[f"{key}_The report states"] is None:
                raise CoxaError("Choose what the report states.")
            fracture, side, displaced, grade, arthrosis = (
                next(value for value, name in names.items() if name == state[f"{key}_{label}"])
                for label, (names, _) in choices.items()
            )
            statement = Statement(
                Findings(fracture, side, displaced, arthrosis), grade, state[f"{key}_doubt"]
            )
            check_reading(
                open_workspace(),
                current_person(),
                text_id,
                statement,
                overrules=state.get(f"{key}_over", False),
            )
        except CoxaError as error:
            state.check_refused = str(error)

    with st.form(key):
        first, second = st.container(horizontal=True), st.container(horizontal=True)
        for place, (label, (names, value)) in enumerate(choices.items()):
            index = list(names).index(value) if value in names else None
            (first if place < 2 else second).selectbox(
                label, list(names.values()), index, key=f"{key}_{label}"
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(
                "Save and next" if at_random else "Save", type="primary", key=f"{key}_save", on_click=save
            )
            st.checkbox("The radiologist is in doubt", stated.uncertain, key=f"{key}_doubt")
            if report.label and report.label.source in (LabelSource.IMPORTED, LabelSource.CORRECTED):
                overrules = bool(report.check and report.check.overrules)
                st.checkbox("Make this the case's label", overrules, key=f"{key}_over")
        if refusal := st.session_state.pop("check_refused", None):
            notice(refusal, key="check_refusal", problem=True)
