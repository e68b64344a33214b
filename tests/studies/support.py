"""Synthetic cases with made-up predictions, and raters who go through the same screens as people."""

from dataclasses import replace

from sqlalchemy import select

from core.demo.synthetic import draw_case
from core.demo.synthetic.report import dictate_report
from core.intake import run_import
from core.intake.outside_texts import import_outside_texts
from core.reports import writer
from core.studies.lifecycle import create_study, open_study, with_outside_arms
from core.studies.protocol import from_preset
from core.studies.running import links, taking
from core.studies.running.forms import Form
from core.studies.running.screens import Step
from db import Case, Prediction, Text, ViewPrediction
from domain.findings import Findings, Language
from domain.records import QuestionKind, TextKind
from domain.verdicts import Conclusion, Verdict
from tests.support import png, table

SYSTEM = "zeppelin"  # a name that no page has another reason to hold
P_FRACTURE, P_INTACT = 0.8731, 0.1269


def fill(workspace, source, count=24, *, films=True):
    """Each case gets a report, a label, a right prediction, and a text from SYSTEM; every fourth errs."""
    cases = [draw_case(7, index, language=Language.ENGLISH) for index in range(count)]
    pictures = [png(source / f"{case.index}.png", case.index) for case in cases] if films else []
    rows = [
        [f"A{c.index}", f"P{c.index}", f"{c.index}.png" if films else "", c.findings.fracture, c.report]
        for c in cases
    ]
    run_import(
        workspace,
        pictures,
        table(source / "cases.csv", ["accession", "patient_id", "file", "fracture", "report"], *rows),
    )
    with workspace.write() as session:
        session.add_all(_prediction(case) for case in session.scalars(select(Case)) if case.films)
    texts = [[f"A{case.index}", SYSTEM, _dictated_again(case)] for case in cases]
    import_outside_texts(workspace, table(source / "texts.csv", ["accession", "system", "text"], *texts))
    return cases


def draft(workspace, preset, **settings):
    protocol = from_preset(preset, **({"seed": 1} | settings))
    is_about_texts = any(arm.source != "original" for arm in protocol.arms) and "arms" not in settings
    return create_study(workspace, with_outside_arms(protocol, [SYSTEM] * is_about_texts))


def opened(workspace, preset="language-quality", **settings):
    return open_study(workspace, draft(workspace, preset, **settings))


def valid_fields(screen, **fields):
    def value(question):
        return {QuestionKind.TEXT: "Because.", QuestionKind.CHOICE: next(iter(question.options), "")}.get(
            question.kind, "1"
        )

    return {question.key: value(question) for question in screen.questions if question.required} | fields


class Rater:
    def __init__(self, workspace, study=None, name=None, *, token=None, **options):
        self.workspace, self.token = workspace, token
        if token is None:
            (invited,) = links.invite(workspace, study, [name] if name else [], count=not name, **options)
            self.token, self.code = links.token_of(workspace, invited.link_seed), invited.code

    def look(self, **options):
        return taking.look(self.workspace, self.token, **options)

    def form(self, screen=None, seconds=0, **fields):
        screen = screen or self.look()
        return Form(
            ticket=screen.ticket,
            revision=screen.revision,
            seconds=seconds,
            fields=valid_fields(screen, **fields),
        )

    def answer(self, screen=None, **fields):
        return taking.submit(self.workspace, self.token, self.form(screen, **fields))

    def begin(self):
        screen = self.look()
        while screen.step in (Step.CONSENT, Step.BACKGROUND, Step.INSTRUCTIONS):
            screen = self.answer(screen)
        return screen

    def work(self, fields=lambda screen: {}):
        """Through to a screen without a form. Returns the items' screens."""
        screen, seen = self.begin(), []
        while screen.step in (Step.ITEM, Step.FEEDBACK):
            seen += [screen] * (screen.step is Step.ITEM)
            screen = self.answer(screen, **(fields(screen) if screen.step is Step.ITEM else {}))
        return seen


def _dictated_again(case):
    other_side = next(side for side in type(case.imaged_side) if side is not case.imaged_side)
    side = other_side if case.index % 4 == 0 else case.imaged_side
    return dictate_report(replace(case, seed=99, imaged_side=side), Language.ENGLISH)


def _prediction(case):
    fracture = case.labels[0].fracture
    p_fracture, verdict = (
        (P_FRACTURE, Verdict.FRACTURE) if fracture.is_fracture else (P_INTACT, Verdict.NO_FRACTURE)
    )
    scores = {"p_fracture": p_fracture, "probabilities": {"none": 1 - p_fracture, "fracture": p_fracture}}
    body = writer.write_report(Conclusion(verdict, Findings(fracture), 1, p_fracture), Language.ENGLISH)
    return Prediction(
        case_id=case.id,
        model="made-up",
        model_version="feedbeef",
        films_seen=len(case.films),
        verdict=verdict,
        fracture=fracture,
        threshold=0.5,
        views=[
            ViewPrediction(film_id=film.id, evidence=bytes([200] * 4), evidence_columns=2, **scores)
            for film in case.films
        ],
        texts=[Text(case_id=case.id, kind=TextKind.GENERATED, writer=writer.WRITER, version="1", body=body)],
        **scores,
    )
