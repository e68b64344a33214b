"""One question's widgets."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from domain.records import QuestionKind
from pages.studies.form_fields import Fields

KINDS = {
    QuestionKind.LIKERT: "Likert scale",
    QuestionKind.YES_NO: "Yes or no",
    QuestionKind.CHOICE: "Choice",
    QuestionKind.CONFIDENCE: "0 to 100",
    QuestionKind.NUMBER: "Whole number",
    QuestionKind.TEXT: "Free text",
}
OWN_SETTINGS = {
    QuestionKind.LIKERT: ("points", "low", "high"),
    QuestionKind.CONFIDENCE: ("low", "high"),
    QuestionKind.CHOICE: ("options",),
    QuestionKind.NUMBER: ("signed",),
}
KEYED = " = "
USUAL_POINTS = 7
NEW_QUESTION: dict[str, Any] = {
    "key": "q",
    "kind": QuestionKind.LIKERT,
    "prompt": "A new question",
    "points": USUAL_POINTS,
    "low": "",
    "high": "",
    "options": {},
    "signed": False,
    "required": True,
}


def question_fields(question: Fields, first_line: DeltaGenerator) -> None:
    values = question.values
    with first_line:
        question.text("key", "Key, for exports")
        question.choice("kind", "Kind", KINDS)
        question.toggle("required", "Required")
    question.text("prompt", "Question")
    if values["kind"] in (QuestionKind.LIKERT, QuestionKind.CONFIDENCE):
        with st.container(horizontal=True):
            if values["kind"] == QuestionKind.LIKERT:
                values["points"] = USUAL_POINTS if values["points"] == 0 else values["points"]
                question.number("points", "Points", width=80)
            question.text("low", "The lowest means")
            question.text("high", "The highest means")
    if values["kind"] == QuestionKind.NUMBER:
        question.toggle("signed", "May be negative")
    if values["kind"] == QuestionKind.CHOICE:
        values["options"] = _options(question)


def as_its_kind(question: dict[str, Any]) -> dict[str, Any]:
    """The form remembers what another kind had, in case it is chosen again."""
    own = OWN_SETTINGS.get(question["kind"], ())
    return {
        name: value for name, value in question.items() if name in ("key", "kind", "prompt", "required", *own)
    }


def _options(question: Fields) -> dict[str, str]:
    lines = (
        label if key == label else f"{key}{KEYED}{label}" for key, label in question.values["options"].items()
    )
    hint = f"Write value{KEYED}wording to store an answer under a short value."
    typed = st.text_area(
        "Options, one on each line",
        "\n".join(lines),
        key=question.key("options"),
        height="content",
        help=hint,
    )
    options = (line.strip().partition(KEYED) for line in typed.splitlines() if line.strip())
    return {key.strip(): label.strip() or key for key, _, label in options}
