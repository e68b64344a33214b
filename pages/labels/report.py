"""One report with the words behind its label, and the form to confirm or correct it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.reading.checks import check_reading
from core.reading.labelling import statement_of
from core.reading.listing import open_report
from core.reading.marking import marked
from core.reports.reading import FINDING_NAMES
from core.workspace import open_workspace
from domain.findings import Findings, FractureType, Side, Statement
from domain.people import Person
from pages.widgets.formats import DESCRIPTIONS
from pages.widgets.markup import markup

UNSTATED = "Not stated"
FRACTURES = {kind: DESCRIPTIONS[kind] for kind in FractureType}
SIDES = {side: DESCRIPTIONS.get(side, UNSTATED) for side in Side}
YES_NO = {True: "Yes", False: "No", None: UNSTATED}
GRADES = (
    *(f"Garden {stage}" for stage in ("I", "II", "III", "IV")),
    *(f"AO 31-{kind}{n}" for kind in "AB" for n in "123"),
)


def report_and_form(person: Person, text_id: int, *, saving: str) -> None:
    report = open_report(open_workspace(), person, text_id)
    read = statement_of(report.reading)
    markup(
        "labels/report.html",
        key="report",
        report=report,
        read=read,
        pieces=marked(report.reading, FINDING_NAMES),
    )
    stated = report.check.statement if report.check else read
    # The key names the report, so that a second click cannot save the next one unread.
    key = f"check_{text_id}_{report.check and report.check.id}"
    grades: dict[Any, str] = {None: UNSTATED} | {
        grade: grade for grade in filter(None, (*GRADES, stated.grade))
    }

    def choice(label: str, names: Mapping[Any, str], value: object) -> Any:
        options = list(names)
        place = st.selectbox(
            label,
            range(len(options)),
            options.index(value),
            lambda at: names[options[at]],
            key=f"{key}_{label}",
        )
        return options[place]

    with st.form(key):
        with st.container(horizontal=True):
            fracture = choice("The report states", FRACTURES, stated.findings.fracture)
            side = choice("Side", SIDES, stated.findings.side)
        with st.container(horizontal=True):
            displaced = choice("Displaced", YES_NO, stated.findings.displaced)
            grade = choice("Class", grades, stated.grade)
            arthrosis = choice("Arthrosis", YES_NO, stated.findings.arthrosis)
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = st.form_submit_button(saving, type="primary", key=f"{key}_save")
            uncertain = st.checkbox("The radiologist is in doubt", stated.uncertain, key=f"{key}_doubt")
    if pressed:
        check_reading(
            open_workspace(),
            person,
            text_id,
            Statement(Findings(fracture, side, displaced, arthrosis), grade, uncertain),
        )
        st.rerun()
