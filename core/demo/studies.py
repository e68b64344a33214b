"""The demo's studies: one to take part in, and a finished one whose answers are simulated."""

import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from core.demo.filling import Population
from core.demo.synthetic.report import dictate_report
from core.export import Sheet, to_csv
from core.intake.outside_texts import import_outside_texts
from core.studies.design.approval import approve, list_items
from core.studies.lifecycle import close_study, create_study, delete_draft, open_study, with_outside_arms
from core.studies.protocol import Ask, from_preset
from core.studies.running import links, taking
from core.studies.running.forms import Form
from core.studies.running.screens import Step
from core.studies.stored import list_studies
from core.workspace import Workspace
from db import Study
from domain.records import QuestionKind, StudyState

OPEN, FINISHED = "demo-open", "demo-simulated"
STAND_IN = "stand-in"  # for a report generator: each case dictated once more, in other words
OTHER_WORDS = 1000  # added to a case's seed
SIMULATED_RATERS = 24
TEXTS = 36


def add_demo_studies(workspace: Workspace, population: Population) -> None:
    """Carries on where an interrupted run stopped. Too few cases give no studies."""
    studies = {study.name: study for study in list_studies(workspace)}
    if not {OPEN, FINISHED} <= studies.keys():
        _add_stand_in_reports(workspace, population)
    for name in (FINISHED, OPEN):
        settings = {"name": name, "language": population.language, "seed": 1, "sampling": {"size": TEXTS}}
        protocol = from_preset("language-quality", ethics="None needed: the cases are synthetic.", **settings)
        study = studies.get(name) or create_study(
            workspace, with_outside_arms(protocol, [STAND_IN]), simulated=name == FINISHED
        )
        if study.obstacle:
            delete_draft(workspace, study)
            continue
        if study.state is StudyState.DRAFT:
            study = open_study(workspace, study)
            if name == OPEN:
                approve(workspace, study, list_items(workspace, study))
                links.set_open_link(workspace, study, working=True)
        if study.simulated and study.state is StudyState.OPEN:
            _simulate_raters(workspace, study)
            close_study(workspace, study)


def demo_study_link(workspace: Workspace) -> str | None:
    is_open = (
        study for study in list_studies(workspace) if (study.name, study.state) == (OPEN, StudyState.OPEN)
    )
    return next((links.open_link(workspace, study) for study in is_open), None)


def _add_stand_in_reports(workspace: Workspace, population: Population) -> None:
    rows = [
        (
            case.accession_number,
            STAND_IN,
            dictate_report(replace(case, seed=case.seed + OTHER_WORDS), population.language),
        )
        for case in population.draw()
    ]
    with tempfile.TemporaryDirectory(prefix="coxa-demo-") as scratch:
        table = Path(scratch, "texts.csv")
        table.write_bytes(to_csv(Sheet("Texts", ("accession_number", "system", "text"), rows)))
        import_outside_texts(workspace, table)


def _simulate_raters(workspace: Workspace, study: Study) -> None:
    """They go through the same screens as people, and are as blind."""
    for participant in links.invite(workspace, study, count=SIMULATED_RATERS):
        random, token = Random(participant.number), links.token_of(workspace, participant.link_seed)
        leniency, screen = random.gauss(0, 0.6), taking.look(workspace, token)
        while screen.step not in (Step.DONE, Step.NOTHING):
            quality = Random(screen.exhibit.passages[0].body).gauss(0, 0.6) if screen.exhibit else 0
            fields = {ask.key: _simulated_answer(ask, leniency + quality, random) for ask in screen.questions}
            screen = taking.submit(workspace, token, Form(ticket=screen.ticket, fields=fields))


def _simulated_answer(ask: Ask, inclination: float, random: Random) -> str:
    if ask.kind is QuestionKind.LIKERT:
        return str(min(ask.points, max(1, round(random.gauss(5 + inclination, 1)))))
    if ask.kind is QuestionKind.NUMBER:
        return str(random.randint(21, 28))
    return "" if ask.kind is QuestionKind.TEXT else random.choice(list(ask.options) or ["0", "1"])
