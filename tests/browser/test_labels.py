from playwright.sync_api import expect

from core.case_list import list_cases
from core.intake import run_import
from tests.browser.studies import section
from tests.serving import log_in
from tests.studies.support import fill
from tests.support import table


def test_seeing_correcting_and_sampling_labels_and_adding_a_header(page, server, workspace, source):
    report = "Wat er speelt: *val* $1 $2\nBevindingen: Gedisloceerde collumfractuur links."
    run_import(
        workspace,
        table=table(source / "t.csv", ["accession", "report"], ["1", report], ["2", "Onderbelicht."]),
    )
    log_in(page, server, "researcher", "/labels")
    page.get_by_role("cell", name="neck, left").click()
    expect(page.locator(".report mark.fracture")).to_have_text("collumfractuur")
    assert page.locator(".report").inner_text() == report
    page.get_by_role("combobox", name="Side").click()
    expect(page.get_by_role("option", name="Not stated")).to_be_visible()
    page.get_by_role("option", name="Right").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Corrected by researcher")).to_be_visible()
    assert next(list_cases(workspace))["label"]["side"] == "right"

    section(page, "Random check")
    page.get_by_role("button", name="Draw a sample").click()
    page.get_by_role("button", name="Save and next").click()
    expect(page.get_by_text("Choose what the report states.")).to_be_visible()
    page.get_by_role("combobox", name="The report states").click()
    page.get_by_role("option", name="Cannot be told").click()
    page.get_by_role("button", name="Save and next").click()
    expect(page.get_by_text("2 of 2 checked")).to_be_visible()
    expect(page.get_by_role("row", name="Type, side and doubt")).to_contain_text("50.0%")

    section(page, "Headers and RadLex")
    page.get_by_role("row", name="Wat er speelt").get_by_role("button", name="history").click()
    expect(page.get_by_text("This site's headers")).to_be_visible()
    assert "wat er speelt" in (workspace.folder / "headers.toml").read_text()


def test_the_review_marks_where_the_reports_disagree(page, server, workspace, source):
    cases = fill(workspace, source, 6)
    neck = next(case.index for case in cases if case.findings.fracture == "neck")
    run_import(
        workspace,
        table=table(
            source / "t.csv", ["accession", "report"], [f"A{neck}", "Pertrochantere fractuur links."]
        ),
    )
    codes = [case["id"] for case in list_cases(workspace)]
    log_in(page, server, "clinician", f"/review?case={codes[neck]}")
    expect(page.get_by_text("The reports disagree on: fracture.")).to_be_visible()
    expect(page.get_by_label("Original report").locator("mark")).to_have_text("Pertrochantere fractuur")
    expect(page.get_by_label("Generated report").locator("mark").first).to_contain_text(
        "femoral neck fracture"
    )
    (workspace.folder / "headers.toml").write_text("history = [a typo]")
    page.reload()
    expect(page.get_by_role("heading", name=codes[neck])).to_be_visible()
    expect(page.locator("mark")).to_have_count(0)
