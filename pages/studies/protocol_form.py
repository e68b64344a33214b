"""A protocol's settings as widgets."""

import secrets
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.intake.outside_texts import outside_systems
from core.studies.protocol import MODEL, ORIGINAL, Design, Formatting, Layout, Method
from core.studies.stored import protocol_of
from core.workspace import open_workspace
from db import Study
from domain.findings import Language
from domain.summaries import SUMMARY_SOURCES
from pages.studies.form_fields import Fields
from pages.studies.question_form import NEW_QUESTION, as_its_kind, question_fields

LANGUAGES = {Language.ENGLISH: "English", Language.DUTCH: "Dutch"}
LAYOUTS = {Layout.APART: "One at a time, to compare the arms", Layout.TOGETHER: "Side by side"}
FORMATTINGS = {
    Formatting.UNIFORM: "Findings and conclusion as one paragraph",
    Formatting.PLAIN: "The same, without capitals or punctuation",
    Formatting.AS_WRITTEN: "As written",
}
METHODS = {
    Method.RANDOM: "Random cases, each in every arm",
    Method.MATCHED: "Texts matched in length, in the arms' shares",
    Method.PURPOSIVE: "Purposive: long, differing and random cases",
}
QUESTION_LISTS = {"questions": "About each item", "background": "Beforehand", "feedback": "At the end"}


class ProtocolForm:
    def __init__(self, study: Study) -> None:
        self.study_id, self.saved, self.edition = study.id, str(study.protocol), secrets.token_hex(4)
        self._fields = Fields(protocol_of(study).model_dump(mode="json"), self.edition)

    def draw(self) -> tuple[dict[str, Any], DeltaGenerator]:
        """Returns the settings as they now stand, and the place beneath the arms."""
        shown, asked, sampled, told = st.tabs(
            ["What is shown", "Questions", "Sample and analysis", "Name and consent"]
        )
        with shown:
            self._shown()
        with asked:
            for name, title in QUESTION_LISTS.items():
                st.subheader(title, anchor=False)
                self._fields.rows(name, question_fields, NEW_QUESTION, "Add a question")
        with sampled:
            self._sampled()
        with told:
            self._told()
        values = self._fields.values
        return values | {name: list(map(as_its_kind, values[name])) for name in QUESTION_LISTS}, shown

    def _shown(self) -> None:
        sources = {ORIGINAL: "The original report", MODEL: "Coxa's generated report"}
        sources |= {name: f"Coxa's {level} summary" for name, level in SUMMARY_SOURCES.items()}
        sources |= {system: system for system in outside_systems(open_workspace())}
        show = self._fields.part("show")
        with st.container(horizontal=True):
            show.toggle("films", "Films")
            show.toggle("prediction", "Prediction")
            show.toggle("original", "Original report, for reference")
            show.toggle("blinded", "Blinded")
        with st.container(horizontal=True):
            show.choice("texts", "Arms are shown", LAYOUTS)
            show.choice("formatting", "Their formatting", FORMATTINGS)
        st.subheader("Arms", anchor=False, help="The others are compared with the first.")

        def arm_fields(arm: Fields, row: DeltaGenerator) -> None:
            with row:
                arm.text("name", "Arm")
                arm.choice("source", "Text", sources)
                arm.number("share", "Share", width=90)

        self._fields.rows("arms", arm_fields, {"name": "arm", "source": MODEL, "share": 1}, "Add an arm")

    def _sampled(self) -> None:
        sampling, assignment, analysis = map(self._fields.part, ("sampling", "assignment", "analysis"))
        is_crossover = self._fields.values["design"] == Design.CROSSOVER
        with st.container(horizontal=True):
            sampling.choice("method", "Sample", METHODS)
            sampling.number("size", "Size", width=120, help="Texts in a matched sample, cases in any other.")
            self._fields.number("seed", "Seed", width=170)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            sampling.number(
                "fracture_share", "Share of fractures", step=0.05, empty="As in the cohort", width=190
            )
            sampling.toggle("fractures_only", "Fractures only")
            sampling.toggle("templates", "Allow template-written reports")
        st.subheader("Assignment", anchor=False)
        with st.container(horizontal=True):
            if is_crossover:
                assignment.number("washout_days", "Washout in days", step=1.0)
            else:
                assignment.number("per_rater", "Items for a rater", empty="All")
                assignment.number("per_item", "Raters for an item", empty="Any number")
                assignment.number(
                    "hold_hours", "Hold slots, in hours", step=0.5, help="For a rater who has left."
                )
            assignment.number("attention_checks", "Attention checks")
        if not is_crossover:
            with st.container(horizontal=True):
                assignment.toggle("repeat_cases", "A rater may meet a case in several arms")
                assignment.toggle("changes", "Raters may go back")
        st.subheader("Analysis", anchor=False)
        with st.container(horizontal=True):
            keys = {question["key"]: question["key"] for question in self._fields.values["questions"]}
            analysis.choice("primary", "Primary question", {None: "None"} | keys)
            unit = "AUC" if is_crossover else "its units"
            analysis.number("margin", f"Margin of equivalence, in {unit}", step=0.05, empty="None")
        analysis.toggle("exclude_inattentive", "Leave out raters who fail an attention check")

    def _told(self) -> None:
        with st.container(horizontal=True):
            self._fields.text("name", "Name")
            self._fields.text("title", "Title that raters see")
            self._fields.choice("language", "Buttons in", LANGUAGES, width=120)
        with st.container(horizontal=True):
            self._fields.text("ethics", "Ethics reference")
            self._fields.text("consent_version", "Consent version", width=150)
        self._fields.prose("consent", "Consent", height=220)
        self._fields.prose("instructions", "Instructions", height=120)
