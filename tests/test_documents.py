import json
import subprocess
import sys

import pytest

from core.documents import (
    Chart,
    Document,
    Heading,
    Paragraph,
    PValue,
    Table,
    block_html,
    to_html,
    to_records,
    to_text,
)
from core.stats import Estimate
from tests.serving import chromium
from tests.support import ROOT

AWKWARD = "#NOF ~5mm~ *left* $1 $2 </script><b>bold</b> &amp; %{x} <!-- Röntgen 30°"
FIGURES = Table(
    "Figures",
    ("Mean (95% CI)", "Rater's count", "p", "Unused"),
    [
        (Estimate(1200, 0.123456, -0.001, 0.3), 1200, PValue(0.00001), None),
        (Estimate(3, 0.5, reason="too few raters"), 3, PValue(0.05166), ""),
        (Estimate(0, reason="one class"), None, float("nan"), None),
    ],
    note="A note.",
)


def bars(label):
    trace = {"type": "bar", "x": [0], "y": [1], "name": label, "showlegend": True}
    axes = {"xaxis": {"tickvals": [0], "ticktext": [label]}, "yaxis": {"title": {"text": label}}}
    return Chart(label, lambda: {"data": [trace], "layout": axes})


def holding(text):
    table = Table(text, (text,), [(text,)], note=text)
    return Document(text, [Heading(text), Paragraph(text, "headline"), table, bars(text)])


def test_text_rounds_and_aligns_and_leaves_out_an_empty_column():
    assert to_text(Document("Title", [Heading("Tables"), FIGURES, Heading("Charts"), bars("a")])) == (
        "Title\n=====\n\nTables\n------\n\nFigures\n"
        "  Mean (95% CI)                   Rater's count         p\n"
        "  ------------------------------  -------------  --------\n"
        "  0.12 (0.00 to 0.30; n = 1,200)          1,200  < 0.0001\n"
        "  0.50 (too few raters; n = 3)                3    0.0517\n"
        "  not estimable (one class)\n"
        "A note.\n"
    )


def test_records_are_unrounded_and_strict_json():
    blocks = [Paragraph("Mind", "warning"), Heading("Results"), Paragraph("Words"), FIGURES]
    warning, words, first, _, last, note = records = list(to_records(Document("Title", blocks)))
    assert warning == {"table": None, "section": None, "tone": "warning", "text": "Mind"}
    assert words == {"table": None, "section": "Results", "tone": "plain", "text": "Words"}
    assert (note["tone"], note["text"]) == ("note", "Figures: A note.")
    assert first == {
        "table": "Figures",
        "mean_95_ci": {"n": 1200, "value": 0.123456, "low": -0.001, "high": 0.3, "reason": None},
        "raters_count": 1200,
        "p": 0.00001,
        "unused": None,
    }
    assert last["p"] is None
    json.dumps(records, allow_nan=False)


def test_columns_with_one_key_all_reach_the_record():
    (record,) = to_records(Document("", [Table("T", ("Table", "a b", "A-B"), [(1, 2, 3)])]))
    assert list(record.values()) == ["T", 1, 2, 3]


def test_a_ragged_table_is_refused():
    with pytest.raises(ValueError, match="needs 2 cells"):
        Table("T", ("a", "b"), [(1,)])


def test_a_block_is_escaped_markup():
    assert block_html(Paragraph("<b>&", "warning")).strip() == '<p class="warning">&lt;b&gt;&amp;</p>'


def test_broken_and_control_characters_stop_no_output():
    document = holding("half \ud83d emoji \x1b[2J\0")
    outputs = [to_text(document), json.dumps(list(to_records(document)), ensure_ascii=False)]
    outputs += [*map(block_html, document.blocks), document.blocks[-1].figure.data[0].name]
    for output in outputs:
        assert "half \ufffd emoji \ufffd[2J\ufffd" in output.encode().decode()
    assert "<h1>half \ufffd emoji" in to_html(document).decode()


def test_plotly_is_inlined_once_and_only_for_charts():
    sizes = [len(to_html(Document("T", [bars("a")] * count))) for count in (0, 1, 3)]
    assert sizes[0] < 10_000 < 1_000_000 < sizes[1] < sizes[2] < sizes[1] + 10_000


def test_text_and_records_neither_draw_nor_load_plotly():
    script = (
        "import sys; from core.documents import *; d = Document('T', [Chart('C', lambda: 1 / 0)]);"
        "to_text(d); list(to_records(d)); assert 'plotly' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_in_a_browser_text_stays_text_and_the_page_may_request_nothing(tmp_path):
    (report := tmp_path / "report.html").write_bytes(to_html(holding(AWKWARD)))
    with chromium() as browser:
        page = browser.new_page()
        page.goto(report.as_uri())
        prose = ("h1", "h2", ".headline", "caption", "th", "td", "p.note", "figcaption")
        for part in (*prose, ".legendtext", ".xtick", ".ytitle"):
            assert page.locator(part).text_content() == AWKWARD, part
        assert page.locator("main b").count() == 0
        policy = page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
        assert policy.startswith("default-src 'none';")
        assert page.evaluate("fetch('data:,').then(() => 'allowed', () => 'refused')") == "refused"
