from playwright.sync_api import expect

from core.prediction.choice import activate
from core.prediction.stored_cases import predict_cases
from tests.audit.support import with_a_scanner_model
from tests.serving import log_in, upload
from tests.support import table

AUDITING_MS = 240_000


def test_from_the_button_to_the_review_page(page, server, workspace, source, tmp_path):
    with_a_scanner_model(workspace, source, tmp_path)
    activate(workspace, "ours")
    list(predict_cases(workspace))
    log_in(page, server, "researcher", "/review")
    expect(page.get_by_text("Audit: not audited")).to_be_visible()

    page.goto(f"{server.url}/models")
    page.get_by_text("Confounder audit", exact=True).click()
    page.get_by_role("button", name="Audit", exact=True).click()
    expect(page.get_by_text("Audited ours:")).to_be_visible(timeout=AUDITING_MS)
    page.get_by_role("button", name="Save the multimodal model").click()
    expect(page.get_by_role("button", name="Remove the multimodal model")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    assert "Figure 4." in download.value.path().read_text()

    page.get_by_role("tab", name="Map of the cases").click()
    point = page.locator(".st-key-case_map .scatterlayer .point").first
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    point.click(force=True)
    page.locator(".pane[data-ready]").wait_for()
    page.get_by_text("With covariates").click()
    expect(page.get_by_role("row", name="scanner")).to_contain_text("\N{MULTIPLICATION SIGN}")


def test_an_outside_table(page, server, source):
    rows = ([each % 2, each % 2 + each / 70, "FM"[each % 3 > 0]] for each in range(99))
    log_in(page, server, "researcher", "/models")
    page.get_by_text("Confounder audit", exact=True).click()
    page.get_by_text("Or an outside model's scores").click()
    upload(page, 0, table(source / "theirs.csv", ["y", "p", "sex"], *rows))
    page.get_by_label("Column with the truth").fill("y")
    page.get_by_label("Columns with scores").fill("p")
    page.get_by_role("button", name="Audit", exact=True).click()
    expect(page.get_by_text("AUC of p", exact=True)).to_be_visible(timeout=AUDITING_MS)
