import pytest
from playwright.sync_api import expect

from core.access.accounts import add_user
from domain.people import Role
from tests.serving import LAPTOP, chromium, serving
from tests.support import PASSWORD

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Every page is also checked for script errors, blocked content and requests to other hosts."""
    contexts, faults = [], []

    def open_page(viewport=LAPTOP):
        contexts.append(browser.new_context(viewport=viewport))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        page.on("request", lambda request: "//localhost:" in request.url or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def server(workspace):
    """With one user of each role, named after it."""
    for role in Role:
        add_user(workspace, role.value, PASSWORD, role)
    with serving(workspace.folder) as started:
        yield started
    assert "Traceback" not in started.log.read_text()
