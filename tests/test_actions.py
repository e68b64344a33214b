"""Every role against every button and form that changes something, over two studies.

A page's downloads, ratings, masks and approvals are routes, and so are in test_roles.py.
"""

import shutil
import sys
from dataclasses import dataclass, replace
from itertools import count

import pytest
from sqlalchemy import delete, select

from core import jobs
from core.access import log
from core.access.accounts import add_user, change_user, get_user
from core.access.logins import cookie_name, log_out, start_login
from core.audit.combining import fit_multimodal
from core.audit.kept import FITTED, SAVED
from core.checking.use import start_using
from core.intake import run_import
from core.prediction.catalogue import load_model
from core.studies.design.approval import approve, list_items
from core.studies.lifecycle import open_study
from core.studies.review.study import review_study
from core.studies.running import links
from core.workspace import KEY, Workspace
from db import Case, Item, Job, Text
from db.screening import Screening
from db.summaries import WeakTarget
from domain.people import Deed, Role
from domain.records import JobState, TextKind
from domain.summaries import TargetState
from pages.navigation import PAGES, UNLISTED
from tests.audit.cohorts import cohort
from tests.checking.support import stroke_table, trained
from tests.privacy.support import take_films_as_screened
from tests.serving import Server, ask, free_port, running
from tests.snapshot import Snapshot, files_of, rows_of
from tests.studies.support import SYSTEM, Rater, draft, fill
from tests.support import PASSWORD, ROOT, png
from tests.tab import tab

# Each is an address, and then what is done there. The last step is the action.
ON_THE_SITE = """
    worklist | Predict 1 new case
    worklist | Screen 1 new case
    worklist | Search: {free_case} | Delete it now
    masks | Find a case: {free_case} | Delete it now
    masks | Screen now
    import | Or a file or folder on the server: {folder} | Import and predict
    import | Table of reports: accession,report\\nA1,x | Name for this mapping: RIS | Save mapping
    import | jobs: resume 1
    import | jobs: cancel 1
    import | jobs: resume 1 | jobs: pause 3
    import | jobs: clear
    labels | Section: Random check | Draw a sample
    labels | Section: Headers and RadLex | Another header: Story | Add
    labels | Section: Headers and RadLex | headers: history Story
    labels | Section: Headers and RadLex | headers: history Story | headers: remove story
    labels | Section: Headers and RadLex | RadLex: rid,name,parent\\nRID1,woe, | Load
    models | model_list: use first
    models | Start
    models | Test this model
    models | Section: Confounder audit | Audit
    models | Section: Confounder audit | audit_list: save {audited}
    models | Section: Confounder audit | audit_list: remove {audited}
    models | Section: Report generators | generator_list: use structured
    models | Section: Report generators | Start
    models | Section: Report checks | shown_check_list: stop check-1
    models | Section: Report checks | shown_check_list: stop check-1 | shown_check_list: use check-1
    models | Section: Report checks | Score: Garden | Start
    models | Section: Summarisers | summariser_list: use
    models | Section: Summarisers | Start
    models | Section: Summarisers | Only ask the teacher
    studies | Create a draft
    users | Make a one-time link
    users | users: reset rater
    users | users: clinician rater
    users | users: researcher rater
    users | users: rater clinician
    users | users: disable rater
    users | users: disable rater | users: enable rater
"""
RUNNING_A_STUDY = """
    study?id={open} | Invite by name: Someone | Make personal links
    study?id={open} | progress: revoke R001
    study?id={open} | progress: renew R002
    study?id={open} | Make an open link
    study?id={open} | Make an open link | Revoke the open link
    study?id={open} | Close it now
"""
SEEING_ITS_CASES = """
    study?id={open} | Section: Texts | texts: approve
    study?id={open} | Section: Texts | texts: undo 1
    study?id={open} | Section: Comments | Themes for the comment on I001: wording
    study?id={draft} | Title that raters see: Another
    study?id={draft} | Add other systems' texts: accession,theirs\\nA1,No fracture.
    study?id={draft} | Add an arm
    study?id={draft} | Add a question
    study?id={draft} | Up
    study?id={draft} | Remove it
    study?id={draft} | Draw again
    study?id={draft} | Open it now
    study?id={draft} | Delete this draft
    labels | Search: {case} | Save
    summaries | Section: {state} | Keep
    summaries | Section: {state} | Drop
"""
CHANGING_NOTHING = {
    *("Start reviewing", "Preview", "Count the cases", "Simulate", "Skip"),
    *("cases open", "cases page", "masks next", "masks previous", "reports open", "reports page"),
    *("studies open", "study_heading back"),
    *(f"{kind}_list show" for kind in ("model", "audit", "generator", "shown_check")),
}
# "blinded" is a researcher who takes part in the first study.
ACCOUNTS = dict.fromkeys(("researcher", "blinded", "leaving"), Role.RESEARCHER) | {
    "clinician": Role.CLINICIAN,
    "rater": Role.RATER,
}
RESEARCHERS = {"researcher", "blinded"}
QUESTIONS = [
    {"key": "language", "kind": "likert", "points": 7, "prompt": "Is it good?"},
    {"key": "why", "kind": "text", "prompt": "Why?"},
]
WITHOUT_WORKERS = "import core.jobs.requests, launch; core.jobs.requests.LANES.clear(); launch.main()"


def actions(table):
    return [line.strip() for line in table.strip().splitlines()]


TABLE = [
    *((action, 0, RESEARCHERS) for action in actions(ON_THE_SITE)),
    *((action, study, RESEARCHERS) for action in actions(RUNNING_A_STUDY) for study in (0, 1)),
    *((action, 0, {"researcher"}) for action in actions(SEEING_ITS_CASES)),
    *((action, 1, RESEARCHERS) for action in actions(SEEING_ITS_CASES)),
]


@dataclass
class Site:
    server: Server
    workspace: Workspace
    names: list[dict[str, object]]  # for each study

    def __post_init__(self):
        self.reset = Snapshot(self.workspace).restore

    def state(self):
        return rows_of(self.workspace) | {"log_entries": None, "files": files_of(self.workspace)}

    def log_in(self, name):
        with self.workspace.write() as session:
            return start_login(self.workspace, session, get_user(session, name))

    def tab(self, token, address):
        return tab(self.server, f"{cookie_name(self.workspace)}={token}", address)

    def changes_by(self, name):
        return len(log.entries(self.workspace, log.Search(name, Deed.CHANGED)))


def two_studies(workspace):
    """Each is open, and has a draft of the same case. They share no case."""
    found, seeds = {}, count()
    while len(found) < 2:
        seed = next(seeds)
        settings = {
            "seed": seed,
            "questions": QUESTIONS,
            "arms": [{"name": name, "source": name} for name in ("original", SYSTEM)],
            "sampling": {"size": 1, "method": "random"},
            "assignment": {"repeat_cases": True},
        }
        study, twin = (draft(workspace, "language-quality", name=f"{n}{seed}", **settings) for n in "ab")
        with workspace.read() as session:
            case = session.scalar(select(Case).join(Item).where(Item.study_id == study.id))
        if case.code in found:
            continue
        study = open_study(workspace, study)
        approve(workspace, study, list_items(workspace, study)[:1])
        Rater(workspace, study).work()
        links.revoke(workspace, study, Rater(workspace, study).code)
        if not found:
            Rater(workspace, study, "blinded").begin()
        state, shown_as = (
            (TargetState.FAILED, "Failed the check") if found else (TargetState.WAITING, "Passed the check")
        )
        with workspace.write() as session:
            text = Text(case_id=case.id, kind=TextKind.WEAK_TARGET, writer="t", version="1", body="Broken.")
            session.add(WeakTarget(teacher="t", digest=case.code, state=state, text=text))
        found[case.code] = {
            "open": study.id,
            "draft": twin.id,
            "case": case.code,
            "state": shown_as,
        }
    return list(found.values())


def add_models(workspace, folder):
    """Returns the version of the one that has a multimodal model to save, and another to remove."""
    shutil.copytree(ROOT / "tests" / "stored" / "model-format-1", workspace.models / "first")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        start_using(workspace.models, trained(workspace, stroke_table(folder / "stroke.csv")).name)
    audit = workspace.audits / load_model(workspace.models, "first").version
    audit.mkdir(parents=True)
    fitted = fit_multimodal(cohort(0, 0.3, 600))
    (audit / FITTED).write_text(fitted.model_dump_json())
    (audit / SAVED).write_text(fitted.model_dump_json(indent=1))
    return audit.name


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("actions")
    (folder / "workspace").mkdir()
    (folder / "workspace" / KEY).write_text("test")
    workspace = Workspace(folder / "workspace")
    take_films_as_screened(workspace)
    review_study(workspace)  # a server remembers it, so it must outlast a reset
    fill(workspace, folder, 60)
    for name, role in ACCOUNTS.items():
        add_user(workspace, name, PASSWORD, role)
    studies, audited = two_studies(workspace), add_models(workspace, folder)
    run_import(workspace, [png(folder / "new.png", 99)])
    port = free_port()
    serve = [sys.executable, "-c", WITHOUT_WORKERS, "serve", "-w", workspace.folder, "--port", str(port)]
    with running(serve, port, folder / "server.log", cwd=ROOT) as server:
        ask(server, "/login")  # by now it has looked for films to screen
        with workspace.write() as session:
            free, new = (session.get(Case, number) for number in (60, 61))
            session.execute(delete(Screening).filter_by(digest=new.films[0].digest))
            session.add_all(
                Job(kind=jobs.JobKind.IMPORT, arguments={"paths": []}, state=state)
                for state in (JobState.PAUSED, JobState.DONE)
            )
        site_wide = {"free_case": free.code, "folder": folder, "audited": audited}
        yield Site(server, workspace, [each | site_wide for each in studies])
    assert "Traceback" not in server.log.read_text()


def parts(action, names):
    address, *steps = action.format(**names).replace(r"\n", "\n").split(" | ")
    return address, [step.partition(": ")[::2] for step in steps]


@pytest.mark.parametrize(("action", "study", "allowed"), TABLE)
def test_only_those_who_may_can_and_only_while_they_may(site, action, study, allowed):
    address, steps = parts(action, site.names[study])
    known = {}

    def use(open_tab, label, value):
        """Whoever is not shown a control sends what the researcher's tab sent."""
        control = open_tab.controls.get(label) or replace(known[label], fragment="")
        known.setdefault(label, control)
        open_tab.use(control, value)

    def changes_something(name, meanwhile=lambda token: None):
        site.reset()
        with site.tab(token := site.log_in(name), address) as open_tab:
            for label, value in steps[:-1]:
                use(open_tab, label, value)
            meanwhile(token)
            before, logged = site.state(), site.changes_by(name)
            use(open_tab, *steps[-1])
        assert ("Your login has ended" in open_tab.html) == (name == "leaving")
        has_changed = site.state() != before
        assert (site.changes_by(name) > logged) == has_changed
        return has_changed

    assert {name for name in ACCOUNTS if name != "leaving" and changes_something(name)} == allowed
    if study == 0:
        assert not changes_something(
            "leaving", lambda _: change_user(site.workspace, "leaving", role=Role.RATER)
        )
    if study == 1 or "jobs:" in action:  # the second study has the other fragment, and the callbacks
        assert not changes_something("leaving", lambda token: log_out(site.workspace, token))


@pytest.mark.parametrize(
    ("name", "own"), [("clinician", {"worklist", "review", "check", "studies"}), ("rater", {"studies"})]
)
def test_any_other_address_gives_a_roles_first_page(site, name, own):
    site.reset()
    for page in PAGES | UNLISTED:
        with site.tab(site.log_in(name), f"{page}?id={site.names[1]['open']}") as open_tab:
            assert open_tab.pages == own
            assert (open_tab.page == page) == (page in own)


def test_the_table_has_every_button(site):
    site.reset()
    places, used, offered = {(name,) for name in PAGES}, set(), set()
    for action, *_ in TABLE:
        address, steps = parts(action, site.names[1])
        places.add((address, *steps[:-1]))
        name, value = steps[-1]
        used |= {name, f"{name} {value.partition(' ')[0]}"}
    for address, *steps in places:
        with site.tab(site.log_in("researcher"), address) as open_tab:
            for label, value in steps:
                open_tab.use(open_tab.controls[label], value)
        offered |= open_tab.presses
        site.reset()
    assert offered - used - CHANGING_NOTHING == set()
