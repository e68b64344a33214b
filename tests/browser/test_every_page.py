"""Every role against every page. The fixtures also fail a page that errs or asks another host."""

import re
from pathlib import Path

import axe_playwright_python
import pytest
from playwright.sync_api import expect

from core.studies.running import links
from pages.navigation import PAGES
from tests.browser.studies import PHONE
from tests.serving import log_in, settle
from tests.studies.support import Rater, fill, opened

OWN_PAGES = {
    "researcher": "worklist review import masks labels models check summaries studies ratings users log",
    "clinician": "worklist review check studies",
    "rater": "studies",
}
AXE = Path(axe_playwright_python.__file__).with_name("axe.min.js")


@pytest.mark.parametrize(("role", "cases"), [*((role, 4) for role in OWN_PAGES), ("researcher", 0)])
def test_each_role_has_only_its_own_pages(page, server, workspace, source, role, cases):
    if cases:
        fill(workspace, source, cases)
    own = OWN_PAGES[role].split()
    log_in(page, server, role)
    if len(own) > 1:
        expect(page.get_by_test_id("stTopNavLink")).to_have_text([name.capitalize() for name in own])
    for name in PAGES:
        if name in own[1:]:
            settle(
                page,
                page.get_by_test_id("stTopNavLink").get_by_text(name.capitalize(), exact=True).first.click,
            )
            expect(page).to_have_url(re.compile(f"/{name}"))
            expect(page.get_by_test_id("stException")).to_have_count(0)
    if role != "researcher":  # test_actions.py tries every other address, without a browser
        page.goto(f"{server.url}/users")
        expect(page.get_by_role("heading", name=own[0].capitalize())).to_be_attached()


def test_the_menu_leads_back_from_a_study_and_closes_on_a_phone(page, new_page, server, workspace, source):
    fill(workspace, source, 12)
    log_in(page, server, "researcher", f"/study?id={opened(workspace).id}")
    expect(page.get_by_text("Nobody has been invited yet.")).to_be_visible()
    page.get_by_test_id("stTopNavLink").get_by_text("Studies").first.click()
    expect(page.get_by_text("New study")).to_be_visible()
    log_in(phone := new_page(PHONE), server, "clinician")
    phone.get_by_test_id("stExpandSidebarButton").click()
    phone.get_by_role("link", name="Check").click()
    expect(phone.get_by_role("heading", name="Check a report")).to_be_visible()
    expect(phone.get_by_role("link", name="Check")).not_to_be_in_viewport()


@pytest.mark.parametrize("preset", ["language-quality", "reader-study"])
def test_raters_pages_pass_axe(new_page, server, workspace, source, preset):
    fill(workspace, source, 12)
    rater, page = Rater(workspace, opened(workspace, preset), "someone"), new_page(PHONE)
    seen, violations = set(), {}
    while (screen := rater.look()).step not in seen or screen.step == "item":
        if screen.step not in seen:
            seen.add(screen.step)
            page.goto(f"{server.url}{links.TAKE_PATH}/{rater.token}")
            page.evaluate(AXE.read_text())
            for each in page.evaluate("axe.run()")["violations"]:
                violations[screen.step, each["id"]] = [node["html"] for node in each["nodes"]]
        rater.answer(screen)
    assert {"consent", "item"} < seen
    assert violations == {}
