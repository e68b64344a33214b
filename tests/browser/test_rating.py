"""A rater's pages: what reaches the browser, and the faults that users of other tools reported."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from core.intake.outside_texts import import_outside_texts
from core.studies.design.approval import approve, list_items
from core.studies.lifecycle import close_study
from core.studies.loading import load_record
from core.studies.running import links
from db import Case
from tests.browser.studies import PHONE, begin, by_mouse, moves_on, take_part, ticket
from tests.serving import expect_draft, log_in
from tests.studies.support import SYSTEM, Rater, fill, opened
from tests.support import table

AWKWARD = "#NOF ~5mm~ *left* $1 $2 <b>&amp;</b> ![x](//example.invalid/x.png)"


@pytest.fixture(autouse=True)
def cases(workspace, source):
    return fill(workspace, source)


def link_to(server, workspace, study, name=None):
    return f"{server.url}/take/{Rater(workspace, study, name).token}"


def ratings(workspace, study):
    return load_record(workspace, study).ratings


def test_the_results_draw_their_charts_once_they_are_scrolled_to(page, server, workspace):
    study = opened(workspace, sampling={"size": 12})
    for number in range(6):
        Rater(workspace, study).work(lambda _, number=number: {"language": str(number + 1)})
    close_study(workspace, study)
    log_in(page, server, "researcher", f"/study?id={study.id}")
    captions, charts = page.locator("figcaption"), page.locator(".js-plotly-plot")
    expect(captions).to_have_count(2)
    expect(charts).to_have_count(0)
    captions.last.scroll_into_view_if_needed()
    expect(charts).to_have_count(2)


def record_traffic(page):
    """Every address, header and body that the browser gets."""
    received = []

    def relay(route):
        response = route.fetch()
        received.append((route.request.url, str(response.headers), response.body().decode("latin-1")))
        route.fulfill(response=response)

    page.route("**/*", relay)
    return received


def test_nothing_that_a_blinded_rater_receives_names_the_source_the_truth_or_the_prediction(
    page, server, workspace
):
    plain = {"consent": "Agreed.", "instructions": "Go on.", "show": {"films": True}}
    study, received = opened(workspace, **plain), record_traffic(page)
    assert take_part(page, link_to(server, workspace, study)) == 6
    items = load_record(workspace, close_study(workspace, study)).items
    bodies = {item.texts[0].body for item in items}
    everything = "\n".join(
        part
        for exchange in received
        for part in exchange
        if "/films/" not in exchange[0] or part is not exchange[2]
    )
    for body in sorted(bodies, key=len, reverse=True):
        everything = everything.replace(body, "")
    secrets = {
        SYSTEM,
        "original",
        "generated",
        "radiologist",
        "fracture",
        "neck",
        "trochanteric",
        "predict",
        "0.87",
        "87%",
        "made-up",
        "feedbeef",
    }
    assert [
        word for word in secrets | {item.case for item in items} if word.lower() in everything.lower()
    ] == []

    # Apart from its text, ticket and place in the row, one arm's screen is another's to the byte.
    screens = [body for _, _, body in received if body.startswith('{"html"') and "of 6" in body]
    for body in bodies:
        screens = [screen.replace(body, "") for screen in screens]
    *others, last = (re.sub(r"[0-9a-f]{32}|\d of 6|width: \d+%", "", screen) for screen in screens[1:])
    assert len(set(others)) == 1
    assert last == re.sub(r'(ahead\\": \[).*?\]', r"\1]", others[0])  # it has no films ahead


def test_an_unaided_reading_brings_no_prediction_and_no_reading_brings_the_truth(page, server, workspace):
    study, received = opened(workspace, "reader-study", sampling={"size": 4}), record_traffic(page)
    assert take_part(page, link_to(server, workspace, study, "reader")) == 4
    expect(page.get_by_text("The first session is done")).to_be_visible()
    screens = [body for _, _, body in received if "data-viewer" in body and body.startswith("{")]
    assert [bool(re.search(r"87%|13%|suspected|detected|cells|Evidence", screen)) for screen in screens] == [
        False,
        False,
        True,
        True,
    ]
    # The unaided block has a case of each class, and their screens are the same.
    assert (
        len({re.sub(r"[0-9a-f]{32}|\d of 8|width: \d+%|: [\d.]+", "", screen) for screen in screens[:2]}) == 1
    )
    with workspace.read() as session:
        assert not [code for code in session.scalars(select(Case.code)) if code in str(received)]


def test_a_link_opens_nothing_but_its_own_pages(page, server, workspace):
    link = link_to(server, workspace, opened(workspace))
    begin(page, link)
    for path in ("/films/1/preview", "/study/1/preview", "/study/1/exports/wide.csv", "/_stcore/health"):
        assert page.request.get(server.url + path).status == 401
    for address in (
        f"{server.url}/take/",
        f"{link}/static/index.html",
        f"{link}/films/{ticket(page)}/0/preview",
    ):
        assert page.request.get(address).status == 404
    assert page.goto(link[:-4] + "0000").status == 410
    expect(page.get_by_text("This link does not work")).to_be_visible()


def test_by_keyboard_alone_in_dutch(new_page, server, workspace):
    (page := new_page()).clock.install(time=0)
    page.clock.pause_at(3600)  # so that a double Enter is quick on any machine

    def press(keys):
        page.clock.fast_forward(600)  # as a person would look before pressing Enter
        moves_on(page, lambda: [page.keyboard.press(key) for key in keys.split()])
        expect(page.locator("h1:focus")).to_have_css("outline-style", "none")

    study = opened(workspace, language="nl", assignment={"per_rater": 2})
    page.goto(link_to(server, workspace, study))
    for keys in ("Tab Enter", "2 4 Tab 1 1 Enter", "Enter", "7 6 5 Enter"):
        press(keys)
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text(
        "Beantwoord deze vraag: De formulering past bij een medisch verslag."
    )
    for keys in ("Space ArrowRight Tab 4 Enter Enter", "Control+Enter"):
        press(keys)
    expect(page.get_by_text("Dank u wel")).to_be_visible()
    first, second = ratings(workspace, study)
    assert first.rater.background == {"age": 24, "gender": "woman", "internship": 1}
    assert [list(each.answers.values()) for each in (first, second)] == [[7, 6, 5], [3, 2, 4]]


@pytest.mark.parametrize("preset", ["language-quality", "medical-content", "reader-study"])
def test_it_fits_a_phone(new_page, server, workspace, preset):
    page = new_page(PHONE)
    begin(page, link_to(server, workspace, opened(workspace, preset), "someone"))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert (
        min(
            min(box["width"], box["height"])
            for box in (o.bounding_box() for o in page.get_by_role("radio").all())
        )
        >= 40
    )


def test_a_double_click_and_a_second_tab_answer_one_item_once(page, server, workspace):
    study = opened(workspace)
    begin(page, link_to(server, workspace, study))
    other = page.context.new_page()
    other.goto(page.url)
    for key in "555":
        page.keyboard.press(key)
    moves_on(page, lambda: page.locator(".primary").dblclick(delay=60))
    by_mouse(other)
    expect(other.get_by_text("already been answered in another window")).to_be_visible()
    for tab in (page, other):
        expect(tab.locator(".count")).to_have_text("2 of 6")
        expect(tab.locator(":checked")).to_have_count(0)
    assert [(each.answers["language"], each.revision) for each in ratings(workspace, study)] == [(5, 1)]


def test_a_draft_survives_the_instructions_a_refresh_and_another_device(
    page, new_page, server, workspace, source
):
    import_outside_texts(
        workspace, table(source / "t.csv", ["accession", SYSTEM], *[[f"A{n}", AWKWARD] for n in range(24)])
    )
    study = opened(workspace, "medical-content")
    begin(page, link := link_to(server, workspace, study))
    assert page.locator(".passage p").last.inner_text() == AWKWARD
    page.get_by_role("radio").nth(4).check()
    with expect_draft(page, "#NOF"):
        page.get_by_role("textbox").fill(AWKWARD)
        page.get_by_role("button", name="Instructions").click()
        expect(page.get_by_text("as if you had to treat this patient")).to_be_visible()
        page.keyboard.press("Escape")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(AWKWARD)
    (phone := new_page(PHONE)).goto(link)
    expect(phone.get_by_role("radio").nth(4)).to_be_checked()
    expect(phone.get_by_role("textbox")).to_have_value(AWKWARD)
    by_mouse(page, text=AWKWARD)
    assert ratings(workspace, study)[0].answers["explanation"] == AWKWARD


def test_an_hours_break_is_not_reading_time(new_page, server, workspace):
    (page := new_page()).clock.install()
    begin(page, link_to(server, workspace, opened(workspace)))
    for pause in (20_000, 3_600_000):
        page.clock.fast_forward(pause)
        page.keyboard.press("4")
    page.keyboard.press("4")
    with page.expect_request("**/submit") as sent:
        page.keyboard.press("Enter")
    assert 80 <= sent.value.post_data_json["seconds"] < 120  # the 20 seconds, and the break's first minute


def test_the_open_link_resumes_and_withdrawal_erases(page, server, workspace):
    study = opened(workspace)
    approve(workspace, study, list_items(workspace, study))
    link = server.url + links.open_link(workspace, links.set_open_link(workspace, study, working=True))
    begin(page, link)
    by_mouse(page)
    page.goto(link)
    page.get_by_role("link", name="Continue where I left off").click()
    expect(page.locator(".count")).to_have_text("2 of 6")
    page.get_by_role("button", name="Previous").click()
    expect(page.locator(":checked")).to_have_count(3)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("your answers have been erased")).to_be_visible()
    assert ratings(workspace, study) == []


def test_a_clinician_finds_their_invitation_and_loses_its_cases_meanwhile(page, server, workspace):
    study = opened(workspace, "labelling", sampling={"size": 4})
    Rater(workspace, study, "clinician")
    film = f"{server.url}/films/{list_items(workspace, study)[0].film_ids[0]}/preview"
    log_in(page, server, "clinician")
    expect(page.get_by_text("You have rated 0 of 20 cases")).to_be_visible()
    expect(page.get_by_text("A study is waiting for you")).to_be_visible()
    assert page.request.get(film).status == 404
    assert page.request.get(f"{server.url}/study/{study.id}/links.csv").status == 403
    page.get_by_role("link", name="Studies").click()
    take_part(page, server.url + page.get_by_role("link", name="Take part").get_attribute("href"))
    assert page.request.get(film).status == 200
