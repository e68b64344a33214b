"""A real server and a real browser, on this machine only."""

import http.client
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import PASSWORD, command, program

LAPTOP = {"width": 1366, "height": 657}  # what a browser leaves of a 1366 x 768 screen
PATIENCE_MS = 90_000  # only to end a hang: a crowded machine takes many times as long over a step
NO_OTHER_HOST = (
    "--host-resolver-rules=MAP coxa.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, "
    "EXCLUDE 127.0.0.1"
)
_WATCH = """(patience) => { window.settled = new Promise((done) => {
    const app = document.querySelector("[data-testid=stApp]");
    let start, last, timer;
    const watcher = new MutationObserver(() => {
        requestAnimationFrame(() => setTimeout(() => (last = performance.now())));
        clearTimeout(timer);
        timer = setTimeout(finish, 300);
    });
    function finish() {
        if (app.dataset.testScriptState === "notRunning") watcher.disconnect(), done(last - start);
    }
    addEventListener("click", () => {
        start = performance.now();
        watcher.observe(app, { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] });
    }, { capture: true, once: true });
    setTimeout(done, patience);
}); }"""


@dataclass(frozen=True)
class Server:
    port: int
    log: Path
    process: subprocess.Popen

    @property
    def url(self):
        return f"http://localhost:{self.port}"

    @property
    def first_link(self):
        found = re.search(r"http\S+/join/\S+", self.log.read_text())
        return found and found[0]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(arguments, port, log, cwd=None):
    """Waits by opening a connection only, so the server has answered nothing yet."""
    with (
        log.open("w") as output,
        subprocess.Popen(arguments, stdout=output, stderr=output, cwd=cwd or log.parent) as process,
    ):
        try:
            while not _accepts(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield Server(port, log, process)
        finally:
            process.kill()


def serving(folder, *options, port=None):
    port = port or free_port()
    return running(
        command("serve", "-w", folder, "--port", port, *options), port, folder.with_name(f"server-{port}.log")
    )


def ask(server, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    response.body = b"" if response.status == 101 else response.read()
    connection.close()
    return response


@contextmanager
def chromium():
    executable = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-quic", NO_OTHER_HOST])


def log_in(page, server, name, path="/"):
    page.goto(server.url + path)
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("button", name="Log out").wait_for()


def upload(page, which, *paths):
    """First see the last step's effect: Streamlit loses a file that is chosen just as a run starts."""
    page.locator("input[type=file]").nth(which).set_input_files(paths)
    for path in paths:
        page.get_by_role("button", name=f"Remove {path.name}").wait_for()


def expect_draft(page, words):
    """An earlier draft, without these words, may still be under way."""
    return page.expect_response(
        lambda reply: reply.url.endswith("/draft") and words in reply.request.post_data
    )


def intercept(page, address):
    """Each handler added to the returned list takes one request.

    Call it before the page loads: a busy page can send a request past a route that has only just been set.
    """
    handlers = []
    page.route(address, lambda route: handlers.pop(0)(route) if handlers else route.continue_())
    return handlers


def settle(page, act):
    """Returns the seconds from a click in `act` until Streamlit has run, and its last change is painted."""
    page.evaluate(_WATCH, PATIENCE_MS)
    act()
    return page.evaluate("settled") / 1000


def drag(page, canvas, start, end, **options):
    """From and to points given in pixels from the canvas's centre."""
    box = canvas.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x + start[0], y + start[1])
    page.mouse.down(**options)
    page.mouse.move(x + end[0], y + end[1], steps=4)
    page.mouse.up(**options)


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
