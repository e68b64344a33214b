"""A study from draft to export, at the paper's size and far beyond it. Cases and answers are synthetic."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Browser, Page
from sqlalchemy import insert, select

from benchmarks.timing import compare, seconds
from core.access.accounts import add_user
from core.demo.synthetic import draw_case
from core.demo.synthetic.report import dictate_report
from core.studies.lifecycle import close_study
from core.studies.running import links
from core.studies.stored import find_study
from core.workspace import Workspace
from db import Answer, Case, Item, Label, Participant, Study, Submission, Task, Text, now
from domain.findings import Language
from domain.people import Role
from domain.records import LabelSource, TextKind
from tests.browser.studies import begin, section
from tests.serving import LAPTOP, chromium, free_port, log_in, running, serving
from tests.support import PASSWORD, ROOT, coxa

# Cases, texts in the sample, raters, and items for each.
SIZES = ((5_000, 300, 63, 6), (50_000, 3_000, 1_000, 33))
DISTINCT_REPORTS = 2_000
# From the click until a frame shows the next item.
NEXT_ITEM = """([button, counter]) => new Promise((done) => {
    const before = document.querySelector(counter).textContent, start = performance.now();
    document.querySelector(button).click();
    (function look() {
        const moved = (document.querySelector(counter)?.textContent ?? before) !== before;
        requestAnimationFrame(moved ? () => done(performance.now() - start) : look);
    })();
})"""


def run(scratch: Path, _film: Path) -> None:
    with chromium() as browser:
        for size in SIZES:
            _one_size(scratch / str(size[0]), browser, *size)


def _one_size(folder: Path, browser: Browser, cases: int, texts: int, raters: int, quota: int) -> None:
    def report(what: str, taken: float) -> None:
        print(f"{cases:,} cases, {3 * raters * quota:,} answers, {what}: {taken:.2f} s", flush=True)

    def command(*arguments: object) -> None:
        what = " ".join(str(getattr(each, "name", each)) for each in arguments)
        report(f"coxa study {what}", seconds(partial(coxa, "study", *arguments, "-w", folder)))

    workspace, protocol = _fill(folder, cases), folder / "protocol.toml"
    protocol.write_text(
        f'preset = "language-quality"\nname = "s"\nsampling.size = {texts}\nassignment.per_rater = {quota}\n'
        'arms = [{ name = "original", source = "original" }, { name = "other", source = "other", share = 2 }]'
    )
    command("create", protocol)
    command("invite", "s", "--count", raters)
    study = find_study(workspace, "s")
    _simulate_answers(workspace, study, quota)
    command("status")
    with serving(folder) as server:
        page, ours = browser.new_page(viewport=LAPTOP), []
        for rater in links.invite(workspace, study, count=4):
            begin(page, server.url + links.personal_link(workspace, rater))
            ours += [_next_item(page, "444", ".primary", ".count") for _ in range(5)]
        compare("Save to next item", "a bare Streamlit form", _bare_form(folder, page), median(ours))
        log_in(page, server, "researcher", f"/studies?study={study.id}")
        for name, text in (("Texts", "Approve these"), ("Participants", "items rated")) * 2:
            taken = seconds(lambda n=name, t=text: (section(page, n), page.get_by_text(t).wait_for()))
            report(f"the page {name}", taken)
        close_study(workspace, study)
        report(
            "the page Results",
            seconds(lambda: (page.reload(), page.locator(".violin").first.wait_for(timeout=0))),
        )
        page.close()
    command("results", "s")
    for ending in ("csv", "sav", "xlsx", "zip"):
        command("export", "s", folder / f"study.{ending}")


def _next_item(page: Page, keys: str, button: str, counter: str) -> float:
    page.keyboard.type(keys)
    page.wait_for_timeout(200)
    return page.evaluate(NEXT_ITEM, [button, counter]) / 1000


def _bare_form(folder: Path, page: Page) -> float:
    """With Coxa's own settings for Streamlit, which make it faster."""
    port = free_port()
    options = (f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true")
    quiet = (
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
        "--runner.postScriptGC=false",
    )
    app = [sys.executable, "-m", "streamlit", "run", ROOT / "benchmarks" / "form_app.py", *options, *quiet]
    with running([*app, "--", folder / "form.sqlite"], port, folder / "form.log") as server:
        page.goto(server.url)
        page.get_by_role("button", name="Save and next").wait_for()
        selectors = ("[data-testid=stFormSubmitButton] button", "[data-testid=stText]")
        return median(_next_item(page, "", *selectors) for _ in range(20))


def _fill(folder: Path, size: int) -> Workspace:
    workspace = Workspace(folder)
    add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)
    drawn = [draw_case(3, index, language=Language.ENGLISH) for index in range(DISTINCT_REPORTS)]
    again = [dictate_report(replace(case, seed=4), Language.ENGLISH) for case in drawn]
    of = {number: number % DISTINCT_REPORTS for number in range(1, size + 1)}
    with workspace.write() as session:
        session.execute(
            insert(Case), [{"code": workspace.pseudonyms.code("copy", str(n)), "synthetic": True} for n in of]
        )
        labels = (
            {"case_id": n, "fracture": drawn[i].findings.fracture, "side": drawn[i].findings.side}
            for n, i in of.items()
        )
        session.execute(insert(Label).values(source=LabelSource.IMPORTED), list(labels))
        for kind, writer, bodies in (
            (TextKind.ORIGINAL, "radiologist", [case.report for case in drawn]),
            (TextKind.OUTSIDE, "other", again),
        ):
            rows = [{"case_id": number, "body": bodies[index]} for number, index in of.items()]
            session.execute(insert(Text).values(kind=kind, writer=writer, version="1"), rows)
    return workspace


def _simulate_answers(workspace: Workspace, study: Study, quota: int) -> None:
    random, tasks, submissions, answers = Random(0), [], [], []
    with workspace.write() as session:
        session.get(Study, study.id).simulated = True
        items = session.execute(select(Item.id, Item.case_id)).all()
        for rater in session.scalars(select(Participant)):
            rater.consented_at = rater.finished_at = now()
            for position, item in enumerate(random.sample(items, quota), start=1):
                row = len(tasks) + 1
                place = {
                    "participant_id": rater.id,
                    "item_id": item.id,
                    "slot": rater.id,
                    "position": position,
                }
                tasks.append(
                    {"id": row, "ticket": str(row), "revision": 1, "seconds": random.uniform(9, 40)} | place
                )
                submissions.append(
                    {"id": row, "study_id": study.id, "task_id": row, "case_id": item.case_id, "revision": 1}
                )
                answers += [
                    {"submission_id": row, "question_id": question.id, "number": random.randint(2, 7)}
                    for question in study.questions[:3]
                ]
        for table, rows in ((Task, tasks), (Submission, submissions), (Answer, answers)):
            session.execute(insert(table), rows)
