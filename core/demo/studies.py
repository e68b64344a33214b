"""The demo's studies: a draft, one to take part in, and a finished one whose answers are simulated."""

from random import Random

from core.studies.design.approval import approve, list_items
from core.studies.lifecycle import close_study, create_study, delete_draft, open_study
from core.studies.protocol import Ask, from_preset
from core.studies.running import links, taking
from core.studies.running.forms import Form
from core.studies.running.screens import Step
from core.studies.stored import list_studies
from core.workspace import Workspace
from db import Study
from domain.findings import Language
from domain.records import QuestionKind, StudyState

FINISHED, OPEN, DRAFT = "demo-simulated", "demo-open", "demo-summaries"
PRESETS = {FINISHED: "language-quality", OPEN: "language-quality", DRAFT: "patient-understanding"}
SIMULATED_RATERS = 24
SAMPLE = 24


def add_demo_studies(workspace: Workspace, language: Language) -> None:
    """Carries on where an interrupted run stopped. Too few cases give no studies."""
    studies = {study.name: study for study in list_studies(workspace)}
    for name in PRESETS:
        study = studies.get(name) or _draft(workspace, name, language)
        if study is None or name == DRAFT:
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


def _draft(workspace: Workspace, name: str, language: Language) -> Study | None:
    protocol = from_preset(
        PRESETS[name],
        name=name,
        language=language,
        seed=1,
        ethics="None needed: the cases are synthetic.",
        sampling={"size": SAMPLE},
    )
    study = create_study(workspace, protocol, simulated=name == FINISHED)
    if study.obstacle:
        delete_draft(workspace, study)
        return None
    return study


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
