"""Every page and command on a large workspace: `python -m benchmarks.scale FOLDER CASES pages|commands`.

FOLDER keeps the workspaces between runs. Cases are synthetic, and answers simulated.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.filling import large_workspace, simulate_answers, study_of_texts
from benchmarks.timing import seconds
from core.studies.stored import list_studies
from core.workspace import Workspace
from pages.navigation import PAGES
from tests.serving import LAPTOP, chromium, log_in, serving, settle
from tests.support import coxa

STUDY, TEXTS, RATERS, QUOTA = "large", 3_000, 1_000, 34  # 102,000 answers
REPEATS = 3
MEGABITS = 50
# From a key until a frame shows another case, with as many films as are wanted.
NEXT_CASE = """(selector) => { window.shown = new Promise((done) => {
    const within = (key) =>
        [...document.querySelectorAll(`.st-key-${key} *`)].find((each) => each.shadowRoot).shadowRoot;
    const before = within("viewer").querySelector(".pane");
    let start;
    addEventListener("keydown", () => (start = performance.now()), { capture: true, once: true });
    (function look() {
        const pane = within("viewer").querySelector(selector);
        requestAnimationFrame(pane && !before.isConnected ? () => done(performance.now() - start) : look);
    })();
}); }"""


def with_a_study(scratch: Path, cases: int) -> Workspace:
    workspace = large_workspace(scratch, cases)
    if not list_studies(workspace):
        simulate_answers(workspace, study_of_texts(workspace, STUDY, TEXTS, QUOTA), RATERS, QUOTA)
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
        saving = median(
            _next_case(page, "Enter", ".pane[data-ready]", pause=1500) for _ in range(2 * REPEATS)
        )
        print(f"Save, until the next case's full film: {1000 * saving:.0f} ms")
        slow = {
            "offline": False,
            "latency": 20,
            "downloadThroughput": MEGABITS * 125_000,
            "uploadThroughput": -1,
        }
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
        back = median(_next_case(page, "p", ".pane[data-shown]", pause=3000) for _ in range(REPEATS))
        print(f"A first picture that was not loaded ahead, at {MEGABITS} Mbit/s: {1000 * back:.0f} ms")
        for path in ("exports/ratings.csv", "exports/ratings.xlsx"):
            taken = seconds(
                partial(page.request.get, f"{server.url}/{path}", timeout=0, fail_on_status_code=True)
            )
            print(f"{path}: {taken:.1f} s")


def _one_round(page: Page) -> Iterator[tuple[str, float]]:
    def timed(act: Callable[[], object]) -> float:
        page.wait_for_timeout(200)
        return settle(page, act)

    for title in map(str.capitalize, PAGES):
        yield title, timed(page.get_by_test_id("stTopNavLink").get_by_text(title, exact=True).first.click)
        if title == "Studies":
            yield "A study", timed(page.get_by_role("link", name=STUDY).click)
        if title in ("Labels", "Models", "Studies"):
            sections = page.get_by_role("radiogroup", name="Section").get_by_role("radio")
            for name in sections.all_inner_texts()[1:]:
                yield f"{title}, {name}", timed(sections.get_by_text(name, exact=True).click)


def _next_case(page: Page, key: str, selector: str, *, pause: int) -> float:
    page.wait_for_timeout(pause)
    page.keyboard.type("444" if key == "Enter" else "")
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
            ("study", "status", STUDY),
            ("study", "results", STUDY),
            *(
                ("study", "export", STUDY, out / f"study.{ending}")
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
        with_a_study(Path(sys.argv[1]), int(sys.argv[2]))
    )
