"""Summaries as a clinician approves them, and weak targets as a researcher reviews them."""

import re

from playwright.sync_api import expect

from tests.serving import log_in
from tests.studies.support import fill
from tests.summaries.support import dictated, import_reports

REPORT = "Displaced left femoral neck fracture. Mild osteoarthritis. Odd <b x=1 [a](/b) shape."


def test_approving_and_printing_a_summary(page, server, workspace, source):
    long = " ".join(f"Unusual finding number {n} is described at some length here." for n in range(32))
    fill(workspace, source, 1)  # a film and a prediction, for the first report
    codes = import_reports(workspace, source, [REPORT, long])
    fetched = []
    page.on("request", lambda request: "/case-summaries/" in request.url and fetched.append(request.url))
    log_in(page, server, "clinician", f"/review?case={codes[REPORT]}")
    page.get_by_role("button", name="Summaries").wait_for()
    assert fetched == []
    assert page.request.get(f"{server.url}/handouts/{codes[REPORT]}/lay").status == 400

    page.keyboard.press("s")
    lay = page.get_by_role("article", name="Lay summary")
    expect(lay.get_by_role("row").filter(has_text="mild wear and tear")).to_contain_text(
        "Mild osteoarthritis."
    )
    expect(lay).to_contain_text(re.compile(r"Reading grade \d"))
    expect(lay).to_contain_text("<b x=1 [a](/b)")
    expect(page.get_by_role("article", name="Expert summary")).to_contain_text("Displaced left femoral neck")
    page.keyboard.press("3")
    lay.get_by_role("button", name="Edit").click()
    editor = lay.get_by_label("Edited summary")
    editor.fill(editor.input_value().replace("left", "right"))
    lay.get_by_role("button", name="Approve").click()
    expect(lay.get_by_role("alert")).to_contain_text("Changes or drops the side")
    editor.fill("Your left hip is broken, and the pieces have moved. There is mild wear.")
    lay.get_by_role("button", name="Approve", exact=True).click()
    with page.expect_popup() as opened:
        lay.get_by_role("link", name="Hand-out").click()
    expect(opened.value.get_by_text("Your left hip is broken")).to_be_visible()
    expect(opened.value.get_by_text("Approved by clinician")).to_be_visible()
    page.get_by_role("button", name="Summaries").click()
    expect(page.get_by_role("radio").first).to_be_visible()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    expect(page.get_by_text("Draft, not saved yet")).to_have_count(0)

    page.goto(f"{server.url}/review?case={codes[long]}")
    page.get_by_role("button", name="Summaries").click()
    lay.get_by_role("button", name="Approve").click()
    page.goto(server.url + lay.get_by_role("link", name="Hand-out").get_attribute("href"))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1


def test_asking_a_teacher_and_reviewing_its_targets(page, server, workspace, source):
    import_reports(workspace, source, dictated(30))
    log_in(page, server, "researcher", "/models")
    page.get_by_role("radio", name="Summarisers").click()
    page.get_by_role("button", name="Only ask the teacher").click()
    expect(page.get_by_text("Review them on the Summaries page")).to_be_visible()
    page.goto(f"{server.url}/summaries")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_text("Kept: 1")).to_be_visible()
    page.get_by_role("button", name="Drop").click()
    expect(page.get_by_text("Dropped: 1")).to_be_visible()
    page.get_by_label("Lay summary").fill("In my own words.")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_text("Edited: 1")).to_be_visible()
    page.get_by_role("radio", name="Edited").click()
    expect(page.get_by_label("Lay summary")).to_have_value("In my own words.")
