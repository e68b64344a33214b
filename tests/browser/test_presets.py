"""Each preset from creation to export, as its researcher and its raters meet it."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from core.case_list import list_cases
from core.studies.stored import find_study
from tests.browser.studies import (
    PHONE,
    begin,
    by_mouse,
    change,
    confirm,
    create,
    download_all,
    invite,
    rows_of,
    section,
    take_part,
)
from tests.serving import log_in, upload
from tests.studies.support import SYSTEM, fill

SAMPLE = "Sample and analysis"


@pytest.fixture(autouse=True)
def texts(workspace, source):
    fill(workspace, source, 60)
    return source / "texts.csv"


def test_language_quality_by_an_open_link_on_phones(page, new_page, server, texts):
    create(page, server, "language-quality", texts=texts)
    expect(page.get_by_text("The pool is too small")).to_be_visible()
    change(page, SAMPLE, "Seed", 1)  # in a pool this small, not every seed keeps the shares exactly
    change(page, SAMPLE, "Size", 12)
    expect(page.get_by_text("The pool is too small")).to_have_count(0)
    change(page, "Questions", "Question", "It is *detailed*, for $1 or $2.")
    expect(page.frame_locator("iframe").get_by_text("It is *detailed*, for $1 or $2.")).to_be_visible()
    section(page, "Texts")
    page.get_by_role("button", name="Approve these 12").click()
    expect(page.get_by_text("12 of 12 items")).to_be_visible()
    section(page, "Design")
    confirm(page, "Open")
    page.get_by_role("button", name="Make an open link").click()
    link = page.locator("code").inner_text()
    assert [take_part(new_page(PHONE), link, lambda n, r=r: n * r + r) for r in range(5)] == [6] * 5
    expect(page.get_by_text("30ratings")).to_be_visible()  # without a reload
    confirm(page, "Close")
    expect(page.get_by_text("Mann-Whitney").first).to_be_visible()
    page.get_by_text("The dashed line is the mean.").scroll_into_view_if_needed()
    expect(page.locator(".violinlayer .violin").first).to_be_visible()
    files = download_all(page)
    assert Counter(row["arm"] for row in rows_of(files["wide.csv"])) == {"original": 10, SYSTEM: 20}
    assert {
        "long.csv",
        "study.xlsx",
        "wide.sav",
        "codebook.csv",
        "protocol.toml",
        "report.html",
    } <= files.keys()


def test_medical_content_with_coded_comments(page, new_page, server, texts):
    create(page, server, "medical-content", texts=texts)
    change(page, SAMPLE, "Size", 8)
    confirm(page, "Open")
    links = invite(page, "first expert", "second expert")
    assert [take_part(new_page(), link, text="- no Garden class, =1+1") for link in links] == [4, 4]
    section(page, "Comments")
    page.get_by_role("combobox").first.fill("classification")
    page.get_by_role("option", name="classification").click()
    expect(page.get_by_text("1 of 8 comments coded")).to_be_visible()
    section(page, "Participants")
    confirm(page, "Close")
    expect(page.get_by_role("cell", name="classification").first).to_be_visible()
    rows = rows_of(download_all(page)["wide.csv"])
    assert Counter(row["stratum"] for row in rows) == {"long": 2, "differing": 2, "random": 4}
    assert {row["explanation"] for row in rows} == {"'- no Garden class, =1+1"}
    assert len({row["case"] for row in rows}) == 8


@pytest.mark.parametrize(
    ("preset", "is_outside", "items", "reported"),
    [("patient-understanding", False, 4, "Relative"), ("summary-check", True, 2, "ajority")],
)
def test_the_summary_studies(page, new_page, server, texts, preset, is_outside, items, reported):
    create(page, server, preset, texts=texts if is_outside else None)
    change(page, SAMPLE, "Size", 2)
    confirm(page, "Open")
    links = invite(page, "rater a", "rater b", "rater c")
    assert [take_part(new_page(), link) for link in links] == [items] * 3
    confirm(page, "Close")
    expect(page.get_by_text(reported).first).to_be_visible()
    assert len(rows_of(download_all(page)["wide.csv"])) == 3 * items


def test_reading_with_and_without_the_model(page, new_page, server):
    create(page, server, "reader-study")
    change(page, SAMPLE, "Size", 4)
    change(page, SAMPLE, "Washout in days", 0)
    confirm(page, "Open")
    assert [take_part(new_page(), link) for link in invite(page, "reader a", "reader b")] == [8, 8]
    confirm(page, "Close")
    expect(page.get_by_text("Obuchowski").first).to_be_visible()
    files = download_all(page)
    assert b"NR: 2" in files["study.imrmc"]
    assert Counter((row["arm"], row["truth"]) for row in rows_of(files["wide.csv"])) == {
        (arm, truth): 4 for arm in ("unaided", "aided") for truth in "01"
    }


def test_labelling_with_an_adjudicator(page, new_page, server, workspace):
    create(page, server, "labelling")
    change(page, SAMPLE, "Size", 2)
    confirm(page, "Open")
    first, second = invite(page, "reader a", "reader b")
    assert take_part(new_page(), first, lambda _: 3) == 2
    assert take_part(new_page(), second, lambda number: 3 if number == 1 else 1) == 2
    expect(page.get_by_text("1awaiting adjudication")).to_be_visible()
    page.get_by_text("As adjudicator").click()
    judge = new_page()
    begin(judge, *invite(page, "the judge"))
    expect(judge.locator(".readings").first).to_contain_text("Femoral neck")
    by_mouse(judge, 3)
    confirm(page, "Close")
    assert Counter(row["role"] for row in rows_of(download_all(page)["wide.csv"])) == {
        "rater": 4,
        "adjudicator": 1,
    }
    assert sum(case["label"]["fracture"] == "other" for case in list_cases(workspace)) == 2


def test_a_protocol_file_a_mistake_and_the_planner(page, server, source):
    (source / "p.toml").write_text('preset = "reader-study"\nname = "<b>*mine*</b>"\nsampling.size = 20')
    log_in(page, server, "researcher", "/studies")
    page.get_by_text("Or start from a protocol file").click()
    upload(page, 1, source / "p.toml")
    page.get_by_role("button", name="Create a draft").click()
    expect(page.get_by_role("heading", name="<b>*mine*</b>")).to_be_visible()
    page.get_by_role("tab", name="Questions").click()
    page.get_by_role("button", name="Add a question").first.click()
    expect(page.get_by_label("Question", exact=True).nth(2)).to_have_value("A new question")
    page.get_by_label("Question", exact=True).nth(2).fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_text("'questions 3 prompt': it is empty")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Open the study")).to_be_disabled()
    page.get_by_label("Question", exact=True).nth(2).fill("Was it hard?")
    page.keyboard.press("Enter")
    expect(page.frame_locator("iframe").get_by_text("Was it hard?")).to_be_visible()
    section(page, "Planner")
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_text("with 80% power")).to_be_visible()
    section(page, "Design")
    page.get_by_role("tab", name="Questions").click()
    expect(page.get_by_label("Question", exact=True).nth(2)).to_have_value("Was it hard?")


def test_options_keep_their_values_and_their_order_and_a_second_tab_is_told(page, server, workspace):
    create(page, server, "labelling")
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_text("As a rater sees it").wait_for()
    page.get_by_role("tab", name="Questions").click()
    options = page.get_by_role("textbox", name="Options").nth(2)
    expect(options).to_have_value("yes = Yes\nno = No\nunknown = Cannot tell")
    options.fill("unknown = Cannot tell\nno = No\nyes = Yes")
    with page.expect_request(lambda request: "/preview?" in request.url):
        options.blur()
    other.get_by_role("button", name="Open the study").click()
    other.get_by_role("button", name="Open it now").click()
    expect(other.get_by_text("changed elsewhere")).to_be_visible()
    options.fill("Undisplaced\nDisplaced\nCannot tell")
    options.blur()
    expect(page.get_by_text("'displaced' becomes the label")).to_be_in_viewport()
    study = find_study(workspace, "labelling")
    assert (study.state, list(study.protocol["questions"][2]["options"])) == (
        "draft",
        ["unknown", "no", "yes"],
    )
