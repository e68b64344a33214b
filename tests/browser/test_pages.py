import re

import pytest
from playwright.sync_api import expect

from core.access import log
from core.access.accounts import change_user
from core.case_list import list_cases
from core.demo.setup import prepare_demo
from core.intake.deleting import delete_case
from core.studies.loading import load_record
from core.studies.review.ratings import ratings_sheet
from domain.findings import Language
from domain.people import Deed
from tests.serving import expect_draft, intercept, log_in, upload
from tests.snapshot import Snapshot
from tests.studies.support import Rater, fill, opened
from tests.support import PASSWORD, dicom, noise, stored_bytes, table

ORANGE_PIXELS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, index) => index % 4 === 0 && red > data[index + 2] + 40).length;
}"""


@pytest.fixture(scope="module")
def _demo():
    return []


@pytest.fixture
def cases(workspace, _demo):
    if not _demo:
        prepare_demo(workspace, cases=3, language=Language.DUTCH, scanner_link=0)
        _demo.append(Snapshot(workspace))
    _demo[0].restore()
    return sorted(list_cases(workspace), key=lambda case: case["id"])


def expect_case(page, case):
    expect(page.get_by_role("heading", name=case["id"])).to_be_visible()


def test_cases_are_rated_by_keyboard_and_nothing_typed_is_lost(page, server, workspace, cases):
    log_in(page, server, "clinician")
    page.get_by_role("link", name="Review", exact=True).click()
    expect_case(page, cases[0])
    expect(page.get_by_label("Generated report", exact=True)).to_contain_text("Conclusie:")
    page.keyboard.type("45\n")
    expect(page.get_by_text('Not saved. Rate "Its language suits a medical report"')).to_be_visible()
    with expect_draft(page, "half a thought"):
        page.keyboard.type("c half a thought")
    page.reload()
    expect(page.get_by_label("Comment")).to_have_value(" half a thought")
    page.keyboard.type("6\n\n\n")  # an impatient hand stores one answer, and none for the next case
    expect_case(page, cases[1])
    expect(page.locator("input:checked")).to_have_count(0)
    assert [row[5:9] for row in ratings_sheet(workspace).rows] == [[4, 5, 6, "half a thought"]]

    page.keyboard.type("3")
    page.keyboard.press("ArrowRight")
    expect_case(page, cases[2])
    page.keyboard.press("p")
    expect_case(page, cases[1])
    expect(page.locator("input:checked")).to_have_value("3")


def test_a_case_is_rated_by_mouse_and_found_again_with_back(page, server, workspace, cases):
    log_in(page, server, "clinician", "/review")
    for scale in range(3):
        page.get_by_role("radiogroup").nth(scale).get_by_label("7").check()
    correction = page.get_by_label("Correct the finding")
    correction.focus()
    correction.dispatch_event("pointerdown")
    correction.select_option("trochanteric")
    page.keyboard.press("f")  # fills the viewer; it must not pick "Femoral neck fracture"
    page.get_by_role("button", name="Save and next").click()
    expect_case(page, cases[1])
    assert [row[5:10] for row in ratings_sheet(workspace).rows] == [[7, 7, 7, None, "trochanteric"]]

    page.go_back()
    expect_case(page, cases[0])
    with expect_draft(page, "second thoughts"):
        page.get_by_label("Comment").fill("second thoughts")
    page.reload()
    page.get_by_role("button", name="Discard draft").click()
    expect(page.get_by_label("Comment")).to_have_value("")
    expect(page.locator("input:checked")).to_have_count(3)


def test_the_address_and_the_log_follow_the_case_on_screen(page, server, workspace, cases):
    def expect_at(case):
        expect_case(page, case)
        expect(page).to_have_url(f"{server.url}/review?case={case['id']}")

    log_in(page, server, "clinician", "/review")
    expect_at(cases[0])
    page.keyboard.type("111\n")
    expect_at(cases[1])
    page.keyboard.type("2n")
    expect_at(cases[2])
    page.keyboard.type("33")
    page.go_back()
    expect_at(cases[1])
    page.go_forward()
    expect_at(cases[2])
    page.reload()
    expect_at(cases[2])
    page.keyboard.type("3\n")
    expect_at(cases[1])
    page.keyboard.type("22\n")
    expect(page.get_by_text("No case is waiting for your rating.")).to_be_visible()
    expect(page).to_have_url(f"{server.url}/review")
    page.get_by_role("button", name="Back to the worklist").click()
    expect(page.get_by_text("You have rated 3 of 3 cases")).to_be_visible()

    sheet = ratings_sheet(workspace)
    rated = {row[list(sheet.columns).index("case")]: row[5:8] for row in sheet.rows}
    assert rated == {case["id"]: [number] * 3 for number, case in enumerate(cases, start=1)}
    views = log.entries(workspace, log.Search("clinician case", Deed.VIEWED))
    assert sorted(each.what for each in views) == [
        f"Review, case {cases[number]['id']}" for number in (0, 1, 1, 1, 2, 2, 2)
    ]


def test_a_case_that_cannot_be_opened_says_why(page, server, workspace, cases):
    on_opening = intercept(page, "**/reviews/open")
    log_in(page, server, "clinician", "/review?case=<b>")
    expect(page.get_by_role("alert")).to_have_text("There is no such case.")
    page.goto(f"{server.url}/review")
    expect_case(page, cases[0])
    on_opening.append(lambda route: route.abort())
    page.keyboard.type("444\n")
    expect(page.get_by_text("Saved, but no other case could be opened.")).to_be_visible()
    expect_case(page, cases[0])
    page.keyboard.press("Enter")
    expect_case(page, cases[1])
    assert len(ratings_sheet(workspace).rows) == 1
    change_user(workspace, "clinician", active=False)
    page.keyboard.press("n")
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def test_a_case_that_is_deleted_meanwhile_can_be_left(page, server, workspace, source):
    fill(workspace, source, 2)
    cases = sorted(list_cases(workspace), key=lambda case: case["id"])
    log_in(page, server, "clinician", "/review")
    expect_case(page, cases[0])
    delete_case(workspace, cases[0]["id"])
    page.keyboard.type("444\n")
    expect(page.get_by_text("Not saved. There is no such case.")).to_be_visible()
    page.keyboard.press("n")
    expect_case(page, cases[1])
    assert ratings_sheet(workspace).rows == []


def test_a_case_that_is_hidden_meanwhile_can_be_left(page, server, workspace, source):
    fill(workspace, source, 2)
    cases = sorted(list_cases(workspace), key=lambda case: case["id"])
    study = opened(workspace, "labelling", sampling={"size": 1, "method": "random"})
    hidden, other = cases if load_record(workspace, study).items[0].case == cases[0]["id"] else cases[::-1]
    log_in(page, server, "clinician", f"/review?case={hidden['id']}")
    expect_case(page, hidden)
    Rater(workspace, study, "clinician")
    page.keyboard.type("444\n")
    expect(page.get_by_text("Not saved. This is hidden")).to_be_visible()
    page.keyboard.press("n" if hidden is cases[0] else "p")
    expect_case(page, other)
    assert ratings_sheet(workspace).rows == []


def test_a_save_that_ends_after_the_page_was_left_opens_no_unseen_case(page, server, workspace, cases):
    held = []
    intercept(page, "**/reviews/submit").append(held.append)
    log_in(page, server, "clinician", "/review")
    expect_case(page, cases[0])
    with page.expect_request("**/reviews/submit"):
        page.keyboard.type("111\n")
    expect(page.get_by_role("button", name="Save and next")).to_be_disabled()
    page.get_by_role("link", name="Worklist").click()
    page.get_by_text(cases[2]["id"]).click()
    expect_case(page, cases[2])
    asked = []
    page.on("request", lambda request: request.url.endswith("/open") and asked.append(request.post_data_json))
    with page.expect_request_finished(lambda request: request.url.endswith("/submit")):
        held[0].continue_()
    page.keyboard.type("333\n")
    expect_case(page, cases[1])
    assert [each["after"] for each in asked] == [cases[2]["id"]]
    assert {row[0]: row[5] for row in ratings_sheet(workspace).rows} == {cases[0]["id"]: 1, cases[2]["id"]: 3}


def test_a_tab_does_not_go_on_as_someone_who_has_logged_in_since(page, server, cases):
    log_in(page, server, "clinician", "/review")
    expect_case(page, cases[0])
    other = page.context.new_page()
    other.goto(server.url)
    other.get_by_role("button", name="Log out").click()
    other.get_by_label("User name").wait_for()
    log_in(other, server, "researcher")
    page.keyboard.press("n")
    expect(page.get_by_role("alert")).to_have_text(
        "This browser is now logged in as researcher; reload the page."
    )


def test_on_a_phone_the_next_case_begins_at_its_films(new_page, server, cases):
    page = new_page({"width": 390, "height": 450})  # lower than the form
    log_in(page, server, "clinician", "/review")
    expect_case(page, cases[0])
    for scale in page.get_by_role("radiogroup").all():
        scale.get_by_text("4", exact=True).click()
    page.get_by_role("button", name="Save and next").click()
    expect_case(page, cases[1])
    expect(page.locator(".viewer")).to_be_in_viewport(ratio=0.99)


def test_the_generated_report_is_corrected_and_the_correction_survives(page, server, workspace, cases):
    log_in(page, server, "clinician", "/review")
    expect_case(page, cases[0])
    editor = page.get_by_label("Corrected report")
    page.keyboard.type("765g")
    expect(editor).to_have_value(re.compile("^Bevindingen:"))
    with expect_draft(page, "Geen <b>fractuur"):
        editor.fill("Geen <b>fractuur</b>.")
    page.reload()
    page.get_by_role("button", name="Corrected").click()
    expect(editor).to_have_value("Geen <b>fractuur</b>.")
    page.keyboard.press("Control+Enter")
    expect_case(page, cases[1])
    expect(editor).to_be_hidden()
    assert [row[-1] for row in ratings_sheet(workspace).rows] == ["Geen <b>fractuur</b>."]


def test_the_worklist_filters_and_the_evidence_shows(page, server, cases):
    log_in(page, server, "clinician")
    expect(page.locator(".worklist .tag")).to_have_text(["synthetic"] * 3)
    suspect = max(cases, key=lambda case: case["p_fracture"])
    page.get_by_label("Search").fill(suspect["id"].lower())
    page.keyboard.press("Enter")
    expect(page.locator(".worklist a")).to_have_text([suspect["id"]])
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.locator(".pane[data-ready]")).to_have_count(2)
    assert sum(canvas.evaluate(ORANGE_PIXELS) for canvas in page.locator("canvas").all()) == 0
    page.keyboard.press("e")
    assert sum(canvas.evaluate(ORANGE_PIXELS) for canvas in page.locator("canvas").all()) > 100
    page.get_by_role("link", name="Worklist").click()
    expect(page.locator(".worklist a")).to_have_text([suspect["id"]])


def test_an_upload_is_imported_and_goes_to_the_starter(page, server, workspace, source):
    film = dicom(source / "CANARY.dcm", noise(1), AccessionNumber="A1", PatientName="CANARY^Anna")
    (source / "*notes*.txt").write_text("not a film")
    log_in(page, server, "researcher", "/import")
    upload(page, 1, table(source / "t.csv", ["accession", "report"], ["A1", "Geen fractuur."]))
    expect(page.get_by_text("Columns", exact=True)).to_be_visible()
    upload(page, 0, film, source / "*notes*.txt")
    page.get_by_role("button", name="Import and predict").click()
    expect(page.get_by_text("Predicted 1 case.")).to_be_visible(timeout=300_000)
    expect(page.get_by_text("*notes*.txt: it is not an image")).to_be_visible()
    assert [(case["model"], case["report"]) for case in list_cases(workspace)] == [
        ("starter", "Geen fractuur.")
    ]
    assert list(workspace.uploads.iterdir()) == []
    assert b"CANARY" not in stored_bytes(workspace)


def test_an_invited_user_gets_their_roles_pages_until_disabled(page, new_page, server):
    researcher, guest = page, new_page()
    log_in(researcher, server, "researcher", "/users")
    researcher.get_by_role("button", name="Make a one-time link").click()
    link = researcher.get_by_text(re.compile("/join/")).inner_text()
    guest.goto(link)
    guest.get_by_label("User name").fill("<b>*guest*</b>")
    guest.get_by_label("Password").fill(PASSWORD)
    guest.get_by_label("The same again").fill(PASSWORD)
    guest.keyboard.press("Enter")
    expect(guest.get_by_text("<b>*guest*</b> · clinician")).to_be_visible()
    expect(guest.get_by_test_id("stTopNavLink").filter(visible=True)).to_have_text(
        ["Worklist", "Review", "Check", "Studies"]
    )
    assert guest.request.get(link).status == 410

    researcher.reload()
    researcher.on("dialog", lambda dialog: dialog.accept())
    researcher.get_by_role("row", name="guest").get_by_role("button", name="Disable").click()
    expect(researcher.get_by_text("(disabled)")).to_be_visible()
    guest.get_by_role("link", name="Review").click()
    expect(guest.get_by_text("Your login has ended.")).to_be_visible()


def test_a_rater_gets_no_case(page, server, workspace, source):
    log_in(page, server, "rater", "/review")
    expect(page.get_by_text("No study is open to you.")).to_be_visible()
    change_user(workspace, "rater", active=False)
    page.reload()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()
