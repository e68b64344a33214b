"""Every page and command on a large workspace: `python -m benchmarks.scale FOLDER CASES pages|commands`.

FOLDER keeps the workspaces between runs. Cases are synthetic, and answers simulated.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from secrets import token_hex
from statistics import median

from playwright.sync_api import Page

from benchmarks.filling import large_workspace, simulate_answers, study_of_texts
from benchmarks.timing import seconds
from core.studies.lifecycle import close_study, create_study, open_study
from core.studies.protocol import from_preset
from core.studies.running import links
from core.studies.stored import find_study, list_studies
from core.workspace import Workspace
from pages.navigation import PAGES
from tests.serving import LAPTOP, chromium, log_in, serving, settle
from tests.studies.support import Rater
from tests.support import coxa

TEXTS, RATERS, QUOTA = 3_000, 1_000, 34  # 102,000 answers in each of two studies
OPEN, CLOSED, FILMS = "large", "ended", "films"
REPEATS = 3
MEGABITS = 50
# From a key or a click until a frame shows another case, with as many films as are wanted.
NEXT_CASE = """(selector) => { window.shown = new Promise((done) => {
    const mounted = () => [...document.querySelectorAll(".st-key-review *")].find((each) => each.shadowRoot);
    const viewer = () => mounted()?.shadowRoot ?? document;
    const before = viewer().querySelector(".pane");
    let start;
    for (const kind of ["keydown", "click"])
        addEventListener(kind, () => (start ??= performance.now()), { capture: true, once: true });
    (function look() {
        const pane = viewer().querySelector(selector);
        requestAnimationFrame(pane && !before?.isConnected ? () => done(performance.now() - start) : look);
    })();
}); }"""


def with_studies(scratch: Path, cases: int) -> Workspace:
    workspace = large_workspace(scratch, cases)
    there = {study.name for study in list_studies(workspace)}
    for name in sorted({OPEN, CLOSED} - there):
        study = study_of_texts(workspace, name, TEXTS, QUOTA)
        simulate_answers(workspace, study, RATERS, QUOTA)
        if name == CLOSED:
            close_study(workspace, study)
    if FILMS not in there:
        protocol = from_preset("labelling", name=FILMS, seed=1, sampling={"size": TEXTS})
        open_study(workspace, create_study(workspace, protocol))
    return workspace


def time_pages(workspace: Workspace) -> None:
    with chromium() as browser, serving(workspace.folder) as server:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(120_000)
        log_in(page, server, "researcher", "/users")
        rounds = [dict(_one_round(page)) for _ in range(REPEATS + 1)]
        for step, first in rounds[0].items():
            print(
                f"{step}: {1000 * median(each[step] for each in rounds[1:]):.0f} ms; at first "
                f"{1000 * first:.0f}"
            )
        page.get_by_role("link", name="Review").click()
        saving = median(_next_case(page, "444", "Enter", ".pane[data-ready]") for _ in range(2 * REPEATS))
        print(f"Save, until the next case's full film: {1000 * saving:.0f} ms")
        slow = {
            "offline": False,
            "latency": 20,
            "downloadThroughput": MEGABITS * 125_000,
            "uploadThroughput": -1,
        }
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
        back = median(_next_case(page, "", "p", ".pane[data-shown]", pause=3000) for _ in range(REPEATS))
        print(f"A first picture that was not loaded ahead, at {MEGABITS} Mbit/s: {1000 * back:.0f} ms")
        for path in ("exports/ratings.csv", "exports/ratings.xlsx"):
            taken = seconds(
                partial(page.request.get, f"{server.url}/{path}", timeout=0, fail_on_status_code=True)
            )
            print(f"{path}: {taken:.1f} s")
        _time_a_reader(browser.new_page(viewport=LAPTOP), server.url, workspace)


def _one_round(page: Page) -> Iterator[tuple[str, float]]:
    def timed(act: Callable[[], object]) -> float:
        page.wait_for_timeout(200)
        return settle(page, act)

    def visit(title: str) -> float:
        return timed(page.get_by_test_id("stTopNavLink").get_by_text(title, exact=True).first.click)

    def sections(of: str) -> Iterator[tuple[str, float]]:
        buttons = page.get_by_role("radiogroup", name="Section").get_by_role("radio")
        for name in buttons.all_inner_texts()[1:]:
            yield f"{of}, {name}", timed(buttons.get_by_text(name, exact=True).click)

    for title in map(str.capitalize, PAGES):
        if title == "Review":  # its case comes after Streamlit's run, and so do a study's charts
            page.evaluate(NEXT_CASE, ".pane[data-shown]")
            visit(title)
            yield "Review, until its first picture", page.evaluate("shown") / 1000
        else:
            yield title, visit(title)
        if title in ("Labels", "Models"):
            yield from sections(title)
    for name, state in ((OPEN, "An open study"), (CLOSED, "A closed study")):
        visit("Studies")
        yield state, timed(page.get_by_role("link", name=name, exact=True).click)
        if name == CLOSED:
            yield f"{state}, from scrolling to its charts until the first", seconds(partial(_chart, page))
        yield from sections(state)
        visit("Users")


def _chart(page: Page) -> None:
    page.locator("figcaption").first.scroll_into_view_if_needed()
    page.locator(".js-plotly-plot .main-svg").first.wait_for()


def _time_a_reader(page: Page, url: str, workspace: Workspace) -> None:
    reader = Rater(workspace, find_study(workspace, FILMS), token_hex(4))
    reader.begin()
    page.goto(f"{url}{links.TAKE_PATH}/{reader.token}")
    saving = median(_next_case(page, "1", "Enter", ".pane[data-ready]") for _ in range(2 * REPEATS))
    print(f"A study's reader saves, until the next full film: {1000 * saving:.0f} ms")


def _next_case(page: Page, answers: str, key: str, selector: str, *, pause: int = 1500) -> float:
    page.wait_for_timeout(pause)
    page.keyboard.type(answers)
    page.evaluate(NEXT_CASE, selector)
    page.keyboard.press(key)
    return page.evaluate("shown") / 1000


def time_commands(workspace: Workspace) -> None:
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        (out / "protocol.toml").write_text(
            f'preset = "language-quality"\nname = "{out.name}"\nsampling.templates = true'
        )
        for arguments in (
            ("cases", "--json"),
            ("predict",),
            ("report", "label"),
            ("report", "headers"),
            ("model", "list"),
            ("user", "list"),
            ("study", "create", out / "protocol.toml"),
            ("study", "invite", out.name, "--count", 63),
            ("study", "status", OPEN),
            ("study", "results", OPEN),
            ("study", "results", CLOSED),
            *(
                ("study", "export", CLOSED, out / f"study.{ending}")
                for ending in ("csv", "sav", "xlsx", "zip")
            ),
            ("backup", out / "backup.zip"),
        ):
            what = " ".join(str(getattr(each, "name", each)) for each in arguments)
            print(
                f"coxa {what}: {seconds(partial(coxa, *arguments, '-w', workspace.folder)):.1f} s", flush=True
            )
        print(
            "coxa restore: "
            f"{seconds(lambda: coxa('restore', out / 'backup.zip', '-w', out / 'restored')):.1f} s"
        )


if __name__ == "__main__":
    {"pages": time_pages, "commands": time_commands}[sys.argv[3]](
        with_studies(Path(sys.argv[1]), int(sys.argv[2]))
    )
