"""One server and one workspace serve all these tests; each finds the workspace as it was at first."""

from contextlib import ExitStack

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from core import jobs
from core.access.accounts import add_user
from core.files import write_whole
from core.studies.review.study import review_study
from core.workspace import KEY, open_workspace
from domain.people import Role
from tests.privacy.support import take_films_as_screened
from tests.serving import LAPTOP, PATIENCE_MS, chromium, serving
from tests.snapshot import Snapshot
from tests.support import PASSWORD

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def _warm_context(browser):
    """It keeps Streamlit's scripts from one test to the next."""
    with browser.new_context(viewport=LAPTOP) as context:
        yield context


@pytest.fixture
def _watched():
    """Every page is also checked for script errors, blocked content and requests to other hosts."""
    faults = []

    def watch(page):
        page.context.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        page.on("request", lambda request: "//localhost:" in request.url or faults.append(request.url))
        # Each step waits for the end of a run, during which an old widget may stand beside its successor.
        page.add_locator_handler(page.locator("[data-test-script-state=running]"), lambda: None)
        return page

    yield watch
    assert faults == []


@pytest.fixture
def page(_warm_context, _watched):
    yield _watched(_warm_context.new_page())
    for each in _warm_context.pages:
        each.close()
    _warm_context.clear_cookies()


@pytest.fixture
def new_page(browser, _watched):
    """Each in a browser of its own, as another person has."""
    contexts = []

    def open_page(viewport=LAPTOP):
        contexts.append(browser.new_context(viewport=viewport))
        return _watched(contexts[-1].new_page())

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def _site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser") / "workspace"
    write_whole(folder / KEY, b"test")
    workspace = open_workspace(folder)
    take_films_as_screened(workspace)
    review_study(workspace)  # a server remembers it, so it must outlast each test
    for role in Role:
        add_user(workspace, role.value, PASSWORD, role)
    return workspace, Snapshot(workspace)


@pytest.fixture
def workspace(_site):
    """With one user of each role, named after it."""
    workspace, empty = _site
    empty.restore()
    yield workspace
    for job in jobs.recent_jobs(workspace):
        if job.state in jobs.NOT_ENDED:
            jobs.cancel_job(workspace, job.id)
    for lock in workspace.folder.glob("worker-*.lock"):
        with FileLock(lock):  # until its worker has left
            pass


@pytest.fixture(scope="session")
def _running_server(_site):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting processes takes longer than a tiny training
            started = stack.enter_context(serving(_site[0].folder))
        yield started


@pytest.fixture
def server(workspace, _running_server):
    logged = len(_running_server.log.read_text())
    yield _running_server
    assert "Traceback" not in _running_server.log.read_text()[logged:]
