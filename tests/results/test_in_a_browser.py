import pytest

from core.documents import to_html
from core.studies.results import analyse
from tests.results.records import AWKWARD, SIZES, charts, simulated
from tests.serving import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser, tmp_path):
    """A phone's width. The page must raise no error, and ask for nothing but itself."""
    page, report, faults = (
        browser.new_page(viewport={"width": 390, "height": 800}),
        tmp_path / "report.html",
        [],
    )
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url == report.as_uri() or faults.append(request.url))

    def open_report(document):
        report.write_bytes(to_html(document))
        page.goto(report.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def assert_drawn(page, document):
    assert page.locator(".chart:has(.trace path)").count() == len(charts(document)) > 0
    assert page.locator("canvas").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert all(chart.figure.data for chart in charts(document))


# Loading a report is slow. Labelling reports gives the same one as labelling films, and the next test has
# patients' understanding.
@pytest.mark.parametrize("preset", sorted(SIZES.keys() - {"report-labelling", "patient-understanding"}))
def test_a_presets_report_draws_its_charts_offline(opened, preset):
    document = analyse(simulated(preset))
    assert_drawn(opened(document), document)


def test_an_arms_name_stays_text_in_sentences_tables_and_charts(opened):
    arms = [{"name": "original", "source": "original"}, {"name": AWKWARD, "source": "model"}]
    document = analyse(simulated("patient-understanding", arms=arms))
    assert_drawn(page := opened(document), document)
    assert AWKWARD in page.locator(".headline").nth(1).text_content()
    assert AWKWARD in page.locator("td").all_text_contents()
    assert page.locator(".legendtext").all_text_contents() == ["original", AWKWARD]
