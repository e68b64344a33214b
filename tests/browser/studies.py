"""What researchers and raters do in the browser, for the tests of studies."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from core.studies.protocol import PRESETS
from tests.serving import log_in, upload

PHONE = {"width": 360, "height": 640}


def create(page, server, preset, *, texts=None):
    log_in(page, server, "researcher", "/studies")
    page.get_by_role("combobox", name="Start from").click()
    page.get_by_role("option", name=PRESETS[preset]).click()
    if texts:
        upload(page, 0, texts)
    page.get_by_role("button", name="Create a draft").click()
    page.get_by_text("As a rater sees it").wait_for()


def change(page, tab, label, value):
    page.get_by_role("tab", name=tab).click()
    field = page.get_by_label(label, exact=True).first
    field.fill(str(value))
    with page.expect_request(lambda request: "/preview?" in request.url):
        field.press("Enter")


def confirm(page, verb):
    page.get_by_role("button", name=f"{verb} the study").click()
    page.get_by_role("button", name=f"{verb} it now").click()
    expect(page.locator(".heading .muted")).to_have_text({"Open": "open", "Close": "closed"}[verb])


def section(page, name):
    page.get_by_role("radio", name=name).click()


def invite(page, *names):
    page.get_by_label("Invite by name").first.wait_for()
    page.get_by_role("textbox", name="Invite by name").fill("\n".join(names))
    page.get_by_role("button", name="Make personal links").click()
    rows = (page.get_by_role("row").filter(has_text=name) for name in names)
    return [row.get_by_role("button", name="Copy link").get_attribute("data-copy") for row in rows]


def download_all(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Everything (ZIP)").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def ticket(page):
    return page.locator("form").get_attribute("data-ticket")


def moves_on(page, act):
    before = ticket(page)
    act()
    expect(page.locator("form")).not_to_have_attribute("data-ticket", before)


def by_mouse(page, choice=0, text="Because."):
    for question in page.locator(".question").all():
        if options := question.locator("[type=radio]").all():
            options[choice % len(options)].check()
        else:
            field = question.locator("textarea, [inputmode]")
            field.fill(str(20 + 7 * choice % 80) if field.get_attribute("inputmode") else text)
    moves_on(page, page.locator(".primary").click)


def begin(page, link):
    page.goto(link)
    while page.locator(".primary").count() and not page.locator(".count").count():
        by_mouse(page)


def take_part(page, link, choose=lambda number: number, **options):
    """Returns how many items there were."""
    begin(page, link)
    items = 0
    while page.locator(".primary").count():
        items += page.locator(".count").count()
        if page.locator(".pane").count():
            page.locator(".pane[data-ready]").first.wait_for()
        by_mouse(page, choose(items), **options)
    return items
