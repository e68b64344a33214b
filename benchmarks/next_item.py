"""From a rater's save until the next item is on screen, beside Label Studio in the same browser.

`python -m benchmarks.next_item LABEL_STUDIO`, the path of that program in an environment of its own.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page
from sqlalchemy import select

from benchmarks.faults import long_study
from benchmarks.timing import compare
from core.studies.running import links
from core.workspace import Workspace
from db import Text
from tests.browser.studies import begin
from tests.serving import LAPTOP, chromium, free_port, running, serving
from tests.support import PASSWORD

TEXTS, WARM_UP, ITEMS = 300, 3, 30
EMAIL = "rater@example.org"
SILENT = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LABEL_STUDIO_FEATURE_FLAGS_OFFLINE": "true",
}
POINTS = "".join(f'<Choice value="{point}"/>' for point in range(1, 8))
SCALES = "".join(
    f'<Choices name="q{each}" toName="report" showInline="true">{POINTS}</Choices>' for each in range(3)
)
FORM = f'<View><Header value="$number"/><Text name="report" value="$text"/>{SCALES}</View>'
# From the click until a frame shows the next item.
NEXT_ITEM = """([button, counter]) => new Promise((done) => {
    const before = document.querySelector(counter).textContent, start = performance.now();
    document.querySelector(button).click();
    (function look() {
        const moved = (document.querySelector(counter)?.textContent ?? before) !== before;
        requestAnimationFrame(moved ? () => done(performance.now() - start) : look);
    })();
})"""


def run(scratch: Path, label_studio: str) -> None:
    workspace, port = Workspace(scratch / "coxa"), free_port()
    (rater,) = links.invite(workspace, long_study(workspace, scratch, TEXTS), count=1)
    with workspace.read() as session:
        texts = session.scalars(select(Text.body).limit(TEXTS)).all()
    os.environ.update(SILENT)
    options = (
        "--no-browser",
        "--internal-host",
        "127.0.0.1",
        "--port",
        str(port),
        "--data-dir",
        scratch / "theirs",
    )
    rival = [label_studio, "start", *options, "--username", EMAIL, "--password", PASSWORD]
    with (
        chromium() as browser,
        serving(workspace.folder) as ours,
        running(rival, port, scratch / "theirs.log") as theirs,
    ):
        our_page, their_page = (browser.new_page(viewport=LAPTOP) for _ in range(2))
        begin(our_page, ours.url + links.personal_link(workspace, rater))
        _start_labelling(their_page, theirs.url, texts)
        times = [(_in_label_studio(their_page), _in_coxa(our_page)) for _ in range(WARM_UP + ITEMS)]
    compare("Save to next item", "Label Studio", *map(median, zip(*times[WARM_UP:], strict=True)))


def _start_labelling(page: Page, url: str, texts: list[str]) -> None:
    page.goto(f"{url}/user/login/")
    page.locator("#email").fill(EMAIL)
    page.locator("#password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda address: "login" not in address)
    project = page.request.post(
        f"{url}/api/projects/", data={"title": "Reports", "label_config": FORM}
    ).json()["id"]
    tasks = [{"number": f"Item {number}", "text": text} for number, text in enumerate(texts)]
    page.request.post(f"{url}/api/projects/{project}/import", data=tasks, fail_on_status_code=True)
    page.goto(f"{url}/projects/{project}/data?labeling=1")
    page.get_by_text("Item 0").wait_for(timeout=120_000)


def _in_label_studio(page: Page) -> float:
    for scale in range(3):
        page.locator('input[name="4"]').nth(scale).check()
    return _timed(page, "[name=submit]", ".lsf-main-view h3")


def _in_coxa(page: Page) -> float:
    page.keyboard.type("444")
    return _timed(page, ".primary", ".count")


def _timed(page: Page, button: str, counter: str) -> float:
    page.wait_for_timeout(700)
    return page.evaluate(NEXT_ITEM, [button, counter]) / 1000


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        run(Path(name), sys.argv[1])
