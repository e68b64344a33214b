"""One step of the window, timed inside the browser: from the input event until the new picture is ready."""

import sys
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page

from benchmarks.timing import compare
from core.access.accounts import add_user
from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.screening import screen_waiting
from core.workspace import Workspace
from domain.people import Role
from tests.serving import LAPTOP, chromium, free_port, log_in, running, serving
from tests.support import PASSWORD

STEPS = 30
# Reading a pixel back makes the browser finish drawing before the clock stops.
TIME_A_DRAG = """canvas => {
    window.step = new Promise((done, fail) => {
        setTimeout(fail, 10000, new Error("no new picture came"));
        let start;
        const first = { capture: true, once: true };
        document.addEventListener("pointermove", () => (start = performance.now()), first);
        document.addEventListener("pointermove", () => {
            canvas.getContext("2d").getImageData(0, 0, 1, 1);
            done(performance.now() - start);
        }, { once: true });
    });
}"""
# The slider waits a moment before it tells the server. The clock starts after that, in its favour.
TIME_A_SLIDE = """() => {
    window.step = new Promise((done, fail) => {
        setTimeout(fail, 10000, new Error("no new picture came"));
        const send = WebSocket.prototype.send;
        let start;
        WebSocket.prototype.send = function (message) {
            start = performance.now();
            WebSocket.prototype.send = send;
            send.call(this, message);
        };
        const film = () => document.querySelector("[data-testid=stImage] img"), before = film().src;
        new MutationObserver((_, observer) => {
            if (!film() || film().src === before) return;
            observer.disconnect();
            film().decode().then(() => done(performance.now() - start), fail);
        }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["src"] });
    });
}"""


def run(scratch: Path, film: Path) -> None:
    with chromium() as browser:
        theirs = _slider(browser.new_page(viewport=LAPTOP), scratch, film)
        ours = _viewer(browser.new_page(viewport=LAPTOP), scratch, film)
    for zoom, step in ours.items():
        compare(f"A window step, {zoom}", "st.image with a slider", theirs, step)


def _slider(page: Page, scratch: Path, film: Path) -> float:
    np.save(scratch / "values.npy", read_radiograph(film).film.values)
    port, app = free_port(), Path(__file__).with_name("slider_app.py")
    options = (
        "server.address=127.0.0.1",
        f"server.port={port}",
        "server.headless=true",
        "browser.gatherUsageStats=false",
        "runner.postScriptGC=false",
    )
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        app,
        *(f"--{option}" for option in options),
        "values.npy",
    ]
    with running(command, port, scratch / "slider.log") as server:
        page.goto(server.url)
        page.wait_for_function("document.querySelector('[data-testid=stImage] img')?.naturalWidth")
        times = []
        for _ in range(STEPS):
            page.wait_for_timeout(100)
            page.evaluate(TIME_A_SLIDE)
            page.get_by_role("slider").press("ArrowRight")
            times.append(page.evaluate("window.step") / 1000)
    page.close()
    return median(times)


def _viewer(page: Page, scratch: Path, film: Path) -> dict[str, float]:
    workspace = Workspace(scratch / "workspace")
    run_import(workspace, [film])
    screen_waiting(workspace)
    add_user(workspace, "reader", PASSWORD, Role.CLINICIAN)
    results = {}
    with serving(workspace.folder) as server:
        log_in(page, server, "reader", "/review")
        page.locator(".pane[data-ready]").wait_for()
        for zoom, wheel_clicks in (("whole film", 0), ("zoomed in 5x", 8)):
            page.mouse.move(400, 300)
            for _ in range(wheel_clicks):
                page.mouse.wheel(0, -100)
            page.mouse.down()
            times = []
            for step in range(1, STEPS + 1):
                page.locator("canvas").evaluate(TIME_A_DRAG)
                page.mouse.move(400, 300 + step)
                times.append(page.evaluate("window.step") / 1000)
            page.mouse.up()
            results[zoom] = median(times)
    return results
