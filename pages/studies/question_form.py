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
USUAL_POINTS = 7
NEW_QUESTION: dict[str, Any] = {
    "key": "new_question",
    "kind": QuestionKind.LIKERT,
    "prompt": "",
    "points": USUAL_POINTS,
    "low": "",
    "high": "",
    "options": {},
    "required": True,
}


def question_fields(question: Fields, first_line: DeltaGenerator) -> None:
    values = question.values
    with first_line:
        question.text("key", "Column name")
        question.choice("kind", "Kind", KINDS)
        question.toggle("required", "Required")
    question.text("prompt", "Question")
    is_likert = values["kind"] == QuestionKind.LIKERT
    values["points"] = (values["points"] or USUAL_POINTS) if is_likert else 0
    if is_likert or values["kind"] == QuestionKind.CONFIDENCE:
        with st.container(horizontal=True):
            if is_likert:
                question.number("points", "Points", width=80)
            question.text("low", "The lowest means")
            question.text("high", "The highest means")
    else:
        values["low"] = values["high"] = ""
    values["options"] = _options(question) if values["kind"] == QuestionKind.CHOICE else {}


def _options(question: Fields) -> dict[str, str]:
    """An option that reads as before keeps the key that it is stored by."""
    options: dict[str, str] = question.values["options"]
    typed = st.text_area(
        "Options, one on each line",
        "\n".join(options.values()),
        key=question.key("options"),
        height="content",
    )
    labels = list(filter(None, map(str.strip, typed.splitlines())))
    keys = {label: key for key, label in options.items()}
    if len(labels) == len(options) and set(labels) != set(keys):  # reworded in place
        keys = {
            new: key
            for new, (key, old) in zip(labels, options.items(), strict=True)
            if key != old and old not in labels
        } | keys
    return {keys.get(label, label): label for label in labels}
