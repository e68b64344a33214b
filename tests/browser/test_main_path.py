"""From radiographs to a prediction, a report, a rating and an export, as a user does it."""

import csv
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.serving import drag, serving
from tests.support import PASSWORD, coxa

COMMENT = "=1+1 #NOF ~5mm~ *left* $1 $2 <b>Röntgen</b> 30° ![x](http://localhost:1/x)"


def demo_cases(request, folder):
    coxa("demo", "--no-serve", "--cases", 3, "-w", folder)
    return "demo", 2


def fracatlas_hips(request, folder):
    root = request.getfixturevalue("shared") / "fracatlas"
    with (root / "dataset.csv").open() as index:
        hips = [row["image_id"] for row in csv.DictReader(index) if row["hip"] == "1"]
    coxa("import", *(next(root.glob(f"images/*/{name}")) for name in hips[::60]), "-w", folder)
    return "starter", 1


def real_dicom_hip(request, folder):
    coxa("import", request.getfixturevalue("shared") / "dicom" / "RG2_JPLL.dcm", "-w", folder)
    return "starter", 1


@pytest.mark.parametrize("fill", [demo_cases, fracatlas_hips, real_dicom_hip])
def test_log_in_window_rate_reload_and_download(request, page, tmp_path, fill):
    model, views = fill(request, tmp_path / "workspace")
    coxa("predict", "-w", tmp_path / "workspace")
    with serving(tmp_path / "workspace") as server:
        page.request.get(f"{server.url}/login")  # by the first answer, the link has been printed
        page.goto(server.first_link)
        page.get_by_label("User name").fill("first")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_label("The same again").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        page.get_by_role("button", name="Log out").click()
        page.get_by_label("User name").fill("first")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")

        case = page.locator(".worklist a").first.inner_text()
        page.get_by_role("link", name=case).click()
        expect(page.locator(".pane[data-ready]")).to_have_count(views)
        expect(page.get_by_label("Prediction", exact=True)).to_contain_text(model)
        expect(page.get_by_label("Generated report", exact=True)).to_contain_text("Conclusion:")
        expect(page.locator("input:checked")).to_have_count(0)
        for scrolling in ("[data-testid=stMain]", ".panel"):
            assert page.locator(scrolling).evaluate("element => element.scrollHeight <= element.clientHeight")

        canvas = page.locator("canvas").first
        before = canvas.evaluate("canvas => canvas.toDataURL()")
        drag(page, canvas, (0, 0), (-120, 40))
        assert canvas.evaluate("canvas => canvas.toDataURL()") != before

        page.keyboard.type("657c")
        page.keyboard.type(COMMENT)
        page.get_by_label("Correct the finding").select_option("neck")
        page.get_by_label("Side").select_option("left")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("heading", name=case)).to_have_count(0)

        page.reload()
        page.get_by_role("link", name="Worklist").click()
        expect(page.get_by_text(re.compile("You have rated 1 of"))).to_be_visible()
        page.get_by_role("link", name=case).click()
        expect(page.get_by_role("status").filter(has_text="Saved")).to_be_visible()
        assert [choice.input_value() for choice in page.locator("input:checked").all()] == ["6", "5", "7"]
        expect(page.get_by_label("Comment")).to_have_value(COMMENT)

        page.get_by_role("link", name="Ratings").click()
        expect(page.get_by_role("cell", name=COMMENT)).to_be_visible()
        for extension in ("csv", "xlsx"):
            with page.expect_download() as download:
                page.get_by_role("link", name=f"Download {extension}").click()
            download.value.save_as(tmp_path / f"ratings.{extension}")

    with (tmp_path / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["case"], row["prediction_right"], row["comment"]) == (case, "6", f"'{COMMENT}")
    row = dict(zip(*openpyxl.load_workbook(tmp_path / "ratings.xlsx")["Ratings"].values, strict=True))
    assert (row["report_language"], row["comment"], row["model"]) == (7, COMMENT, model)
    assert (row["corrected_fracture"], row["corrected_side"], row["synthetic"]) == (
        "neck",
        "left",
        model == "demo",
    )
    assert "Traceback" not in server.log.read_text()
