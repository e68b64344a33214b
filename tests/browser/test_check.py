from playwright.sync_api import expect

from tests.checking.support import stroke_table
from tests.serving import log_in, upload
from tests.studies.support import fill
from tests.support import stored_bytes

TRAINING_MS = 240_000


def test_suggestions_come_and_go_on_the_check_page_and_in_the_review(page, server, workspace, source):
    fill(workspace, source, 1)
    log_in(page, server, "clinician", "/check")
    suggestions = page.get_by_label("Suggestions").get_by_role("listitem")
    page.get_by_label("Report", exact=True).fill("Zebra. Femoral neck fracture")
    expect(suggestions).to_contain_text(["Garden class", "side of the fracture", "is displaced"])
    expect(suggestions.first).to_contain_text("rule")
    page.keyboard.type(" on the left, Garden IV.")
    expect(suggestions).to_have_text(["No suggestions."])
    assert b"Zebra" not in stored_bytes(workspace)
    assert page.request.get(f"{server.url}/checks/check-1/results.html").status == 403

    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Corrected report").fill(
        "Findings: left neck fracture. Conclusion: right neck fracture."
    )
    expect(suggestions).to_contain_text(["findings say left, but the conclusion says right", "Garden"])
    page.get_by_role("button", name="Edit").click()
    expect(suggestions).to_have_count(0)


def test_training_a_check_and_using_it(page, server, source):
    log_in(page, server, "researcher", "/models")
    page.get_by_text("Report checks").click()
    expect(page.get_by_text("Train on labelled reports")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Name the score")).to_be_in_viewport()
    page.get_by_label("Score", exact=True).fill("ASPECTS")
    upload(page, 0, stroke_table(source / "stroke.csv"))
    page.get_by_text("More settings").click()
    page.get_by_text("svm", exact=True).click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Trained check-1.")).to_be_visible(timeout=TRAINING_MS)
    expect(page.get_by_text("The best model for ASPECTS")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the results").click()
    assert "Permutation importance" in download.value.path().read_text(encoding="utf-8")

    page.get_by_role("link", name="Check", exact=True).click()
    suggestions = page.get_by_label("Suggestions").get_by_role("listitem")
    page.get_by_label("Report", exact=True).fill("Acute infarct of the left insula.")
    expect(suggestions).to_contain_text(["call for ASPECTS"])
    expect(suggestions).to_contain_text(["% · check-1"])
    expect(suggestions.locator("mark", has_text="infarct")).to_be_visible()
    page.keyboard.type(" ASPECTS 9.")
    expect(suggestions).to_have_text(["No suggestions."])
