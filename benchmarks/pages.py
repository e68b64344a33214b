"""Each page in a real browser, on a small workspace and a large one. The ratings are simulated."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page
from sqlalchemy import insert, inspect, select

from benchmarks.timing import seconds
from core.access.accounts import add_user
from core.intake import run_import
from core.prediction.stored_cases import predict_cases
from core.studies.review.reviews import open_review, submit_review
from core.workspace import Workspace
from db import Answer, Case, Prediction, StoredFilm, Submission, Text, ViewPrediction
from domain.people import Role
from tests.serving import LAPTOP, chromium, log_in, serving
from tests.support import PASSWORD

SIZES = (60, 50_000)
REPEATS = 5
# Finds an element inside the components' shadow roots, checking on every frame.
APPEARS = """([selector, unlike]) => new Promise(function look(done, fail) {
    if (fail) setTimeout(fail, 30000, new Error(`${selector} did not appear`));
    const roots = [...document.querySelectorAll("*")].map(element => element.shadowRoot).filter(Boolean);
    const found = roots.map(root => root.querySelector(selector)).find(Boolean);
    found && found.textContent !== unlike ? done() : requestAnimationFrame(() => look(done));
})"""


def run(scratch: Path, film: Path) -> None:
    with chromium() as browser:
        for size in SIZES:
            with serving(_fill(scratch / str(size), film, size).folder) as server:
                page = browser.new_page(viewport=LAPTOP)
                log_in(page, server, "reader", "/users")
                rounds = [_one_round(page) for _ in range(REPEATS)]
                for step in rounds[0]:
                    print(f"{size:,} cases, {step}: {1000 * median(times[step] for times in rounds):.0f} ms")
                for extension in ("csv", "xlsx"):
                    url = f"{server.url}/exports/ratings.{extension}"
                    taken = seconds(partial(page.request.get, url, timeout=0, fail_on_status_code=True))
                    print(
                        f"{size:,} cases, {size // 2:,} ratings as {extension.upper()}: {1000 * taken:.0f} ms"
                    )
                page.close()


def _one_round(page: Page) -> dict[str, float]:
    def until(selector: str, act: Callable[[], object], unlike: str | None = None) -> float:
        page.wait_for_timeout(300)
        return seconds(lambda: (act(), page.evaluate(APPEARS, [selector, unlike])))

    def visit(name: str) -> Callable[[], object]:
        return page.get_by_role("link", name=name).element_handle().click

    times = {"worklist": until(".worklist", visit("Worklist"))}
    times["review, full film on screen"] = until(".pane[data-ready]", visit("Review"))
    page.keyboard.type("444")
    times["save to next case"] = until(
        "h1", lambda: page.keyboard.press("Enter"), page.locator("h1").inner_text()
    )
    times["ratings"] = until("a[download]", visit("Ratings"))
    return times


def _fill(folder: Path, film: Path, size: int) -> Workspace:
    """One case goes the real way; the others are copies of its rows, and every second one is rated."""
    workspace = Workspace(folder)
    run_import(workspace, [film])
    (case,) = predict_cases(workspace)
    reader = add_user(workspace, "reader", PASSWORD, Role.RESEARCHER)
    review = open_review(workspace, reader, case.code)
    submit_review(workspace, reader, review.shown, {question.key: "4" for question in review.questions})
    own_ids = {"id", "case_id", "prediction_id", "film_id", "submission_id", "generated_text_id"}
    with workspace.write() as session:
        for kind in (Case, StoredFilm, Prediction, ViewPrediction, Text, Submission, Answer):
            numbers = range(3, size + 1, 2) if kind in (Submission, Answer) else range(2, size + 1)
            for row in session.execute(select(inspect(kind).local_table)).mappings().all():
                copies = [{**row, **dict.fromkeys(own_ids & row.keys(), number)} for number in numbers]
                if kind is Case:
                    copies = [
                        copy | {"code": workspace.pseudonyms.code("copy", str(copy["id"]))} for copy in copies
                    ]
                session.execute(insert(kind), copies)
    return workspace
