"""An answer that cannot be saved says so, stays on screen, and is saved once when it can be."""

import re
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from core.studies.loading import load_record
from core.studies.review.ratings import ratings_sheet
from db import Submission
from tests.browser.studies import PHONE, begin
from tests.serving import log_in, serving
from tests.studies.support import Rater, fill, opened
from tests.test_faults import no_room

STILL_HERE = re.compile("Not saved.*Your answer is still here")
COMMENT = "Typed while nothing could be saved."


@contextmanager
def server_gone(server, workspace, servers, page):
    server.process.kill()
    server.process.wait()
    connection_lost = page.get_by_role("dialog")  # Streamlit's, which covers the form
    expect(connection_lost).to_match_aria_snapshot("- text: /Coxa's server cannot be reached/")
    expect(connection_lost.get_by_text("streamlit run")).to_be_hidden()
    connection_lost.get_by_role("button", name="Close").click()
    expect(connection_lost).to_have_count(0)
    yield "The server cannot be reached"
    servers.enter_context(serving(workspace.folder, port=server.port))


@contextmanager
def disk_full(server, *_):
    with contextmanager(no_room)(server):
        yield "The workspace cannot be written to"


def send(page, button, address):
    """Returns once the request has ended, however it did."""
    with page.expect_request(address):
        page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("button", name="Save and next")).to_be_enabled()


@pytest.mark.parametrize("fault", [disk_full, server_gone])
def test_on_a_raters_page_and_on_the_review_page(page, new_page, workspace, source, fault):
    fill(workspace, source)
    study, phone = opened(workspace, "medical-content"), new_page(PHONE)
    with ExitStack() as servers:
        server = servers.enter_context(serving(workspace.folder))
        begin(phone, f"{server.url}/take/{Rater(workspace, study).token}")
        log_in(page, server, "clinician", "/review")
        page.locator(".pane[data-ready]").wait_for()
        case = page.locator(".panel h1").inner_text()

        with fault(server, workspace, servers, page) as cause:
            for question in phone.get_by_role("group").all():
                question.get_by_role("radio").first.check()
            page.keyboard.type("654")
            for each in (phone, page):
                each.get_by_role("textbox").fill(COMMENT)
                for _ in range(2):
                    send(each, "Save and next", "**/submit")
                    expect(
                        each.get_by_text(STILL_HERE if each is phone else f"Not saved. {cause}")
                    ).to_be_in_viewport()
            send(page, "Next", "**/draft")  # which must be safe before the case is left
            for each in (phone, page):
                expect(each.get_by_role("textbox")).to_have_value(COMMENT)
                expect(each.locator("input:checked")).to_have_count(3)
            assert (load_record(workspace, study).ratings, ratings_sheet(workspace).rows) == ([], [])

        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        for each in (phone, page):
            each.get_by_role("button", name="Save and next").click()
        expect(phone.locator(".count")).to_contain_text("2 of")
        expect(page.locator(".panel h1")).not_to_have_text(case)

    (rating,) = load_record(workspace, study).ratings
    assert rating.answers == {
        "same_details": 1,
        "same_treatment": 1,
        "explanation": COMMENT,
        "original_wrong": 1,
    }
    assert [row[5:9] for row in ratings_sheet(workspace).rows] == [[6, 5, 4, COMMENT]]
    with workspace.read() as session:
        assert session.scalars(select(Submission.revision)).all() == [1, 1]
