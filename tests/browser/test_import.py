import csv

import pytest
from filelock import FileLock
from playwright.sync_api import expect
from sqlalchemy import select

from core import jobs
from core.case_list import list_cases
from db import Job
from domain.intake import PACS_URL
from pages.widgets.activity import REFRESH_SECONDS
from tests.intake.stand_in_pacs import StandIn
from tests.intake.support import answering, summary, zipped
from tests.serving import intercept, log_in, serving, upload
from tests.support import dicom, noise, stored_bytes, table


def choose(page, column, meaning):
    page.get_by_role("combobox", name=column).fill(meaning)
    page.get_by_role("option", name=meaning, exact=True).click()


def test_an_archive_and_a_table_are_mapped_previewed_and_imported(
    page, server, workspace, source, accepting_noise
):
    for number in (1, 2):
        dicom(source / "films" / f"CANARY{number}", noise(number), AccessionNumber=f"A{number}")
    (source / "films" / "=1.dcm").write_text("not a film")
    rows = table(
        source / "t.csv", ["Ordre", "Verslag"], ["A1", "![x](http://localhost/x) *een*"], ["A3", "drie"]
    )
    log_in(page, server, "researcher", "/import")
    (folder := page.get_by_label("Or a file or folder")).fill(str(source / "absent"))
    page.get_by_role("button", name="Import and predict").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no file or folder")
    folder.fill("")
    folder.press("Enter")
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, 1, rows)
    expect(page.get_by_text("Columns", exact=True)).to_be_visible()
    upload(page, 0, zipped(source / "films", source / "export.zip"))
    page.get_by_role("button", name="Import and predict").click()
    expect(page.get_by_role("alert")).to_contain_text("no column that says which case")
    choose(page, "ordre", "Accession number")
    page.get_by_label("Name for this mapping").fill("RIS")
    page.get_by_role("button", name="Save mapping").click()
    expect(page.get_by_text("Saved as RIS.")).to_be_visible()
    page.get_by_role("button", name="Preview").click()
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("Films with a row: 1 of those 2. Without one: CANARY2.")
    expect(preview).to_contain_text("![x](http://localhost/x) *een*")
    assert (summary(workspace), list(workspace.uploads.iterdir())) == ([], [])

    page.get_by_role("button", name="Import and predict").click()
    link = page.get_by_role("link", name="Download all problems")
    with page.expect_download(timeout=120_000) as download:
        link.click(timeout=120_000)
    with download.value.path().open(encoding="utf-8-sig") as file:
        listed = [(row["source"], row["problem"][:7]) for row in csv.DictReader(file)]
    assert listed == [("export.zip/=1.dcm", "it is n"), ("line 3", "no film"), ("", "no row ")]
    assert [films for _, films in summary(workspace)] == [1, 1, 0]
    expect(page.get_by_text("Predicted 2 cases.")).to_be_visible(timeout=300_000)
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0, timeout=120_000)
    assert b"CANARY" not in stored_bytes(workspace)

    upload(page, 1, rows)  # the next export
    expect(page.get_by_role("combobox", name="ordre")).to_have_value("Accession number")
    address = link.get_attribute("href")
    page.get_by_role("button", name="Log out").click()
    log_in(page, server, "clinician")
    assert page.request.get(server.url + address).status == 403


def test_an_import_waits_for_a_slow_upload(page, server, workspace, source, accepting_noise):
    held, on_upload = [], intercept(page, "**/upload_file/**")
    log_in(page, server, "researcher", "/import")
    upload(page, 1, table(source / "t.csv", ["accession", "report"], ["A1", "No fracture."]))
    expect(page.get_by_text("Columns", exact=True)).to_be_visible()
    on_upload.append(held.append)
    with page.expect_request("**/upload_file/**"):
        page.locator("input[type=file]").first.set_input_files(
            dicom(source / "film.dcm", noise(1), AccessionNumber="A1")
        )
    expect(start := page.get_by_role("button", name="Import and predict")).to_be_hidden()
    held[0].continue_()
    start.click()
    expect(page.get_by_text("Added 1 case and 1 film.")).to_be_visible(timeout=120_000)
    assert summary(workspace) == [("No fracture.", 1)]


def test_a_slow_click_survives_a_refresh_of_the_jobs(page, server, workspace):
    with FileLock(workspace.folder / "worker-cases.lock"):  # or an earlier test's worker may take the job
        jobs.enqueue(workspace, jobs.PredictRequest())
        log_in(page, server, "researcher", "/import")
        page.get_by_role("button", name="Cancel").hover()
        page.mouse.down()
        with workspace.write() as session:
            session.scalar(select(Job)).result = {"summary": "Something new."}
        page.wait_for_timeout(3000 * REFRESH_SECONDS)
        page.mouse.up()
        expect(page.get_by_text("cancelled", exact=True)).to_be_visible()


@pytest.fixture
def pacs(monkeypatch):
    with answering(stand_in := StandIn()) as url:
        monkeypatch.setenv(PACS_URL, url)
        yield stand_in


@pytest.fixture
def server_with_a_pacs(pacs, workspace):
    with serving(workspace.folder) as started:
        yield started


def test_an_import_from_a_pacs_is_resumed_after_its_login_lapsed(
    pacs, page, server_with_a_pacs, workspace, accepting_noise
):
    pacs.statuses = {"1.3.1.1": [401]}
    log_in(page, server_with_a_pacs, "researcher", "/import")
    page.get_by_role("radio", name="PACS").click()
    page.get_by_label("Description contains").fill("heup")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Studies that match in the PACS: 2.")).to_be_visible()
    page.get_by_role("button", name="Import and predict").click()
    expect(page.get_by_text("The PACS refused the login")).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Added 2 cases and 2 films.")).to_be_visible(timeout=120_000)
    assert len(list(list_cases(workspace))) == 2
