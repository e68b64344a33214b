import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reports.reader import Reader
from core.reports.sections import (
    FallThrough,
    fell_through,
    load_headers,
    narrative,
    plain_text,
    split_sections,
)
from domain.errors import CoxaError


def bodies(text):
    return [(each.kind, each.header, text[each.start : each.end]) for each in split_sections(text)]


@pytest.mark.parametrize(
    "text",
    ["<5 mm", "a < b > c", "#NOF ~5mm~ *left* $1 $2", "R&D &notable;", "<p 0.05 or >1", " two\n\n lines "],
)
def test_plain_text_comes_back_unchanged(text):
    assert plain_text(text) == text


@given(st.text(st.characters(exclude_characters="<&")))
def test_text_without_markup_is_untouched(text):
    assert plain_text(text) == text


def test_markup_goes_and_signs_stay():
    report = "<style>p {}</style><P class='a'><b>Verslag</b>Step <5&nbsp;mm &amp; a < b<br/>&eacute;"
    assert plain_text(report) == "Verslag Step <5 mm & a < b\né"


@pytest.mark.parametrize(
    "text",
    [
        "History: Fall\nFindings: Broken\nImpression: Fracture",
        "KLINISCHE GEGEVENS Fall BEVINDINGEN Broken CONCLUSIE Fracture",
        "**Rechtfertigende Indikation:** Fall\r\n\r\n**Befund:** Broken\r\n\r\n**Beurteilung:** Fracture",
        "1. Reason for exam\nFall\n2. Report\nBroken\n3. Opinion\nFracture",
        "Indicatie - Fall\nVerslag radioloog: Broken Concl.: Fracture",
        "Indication: Fall\n\nBroken\nConclusion: Fracture",
    ],
)
def test_the_ways_to_write_a_header(text):
    found = [(kind, body) for kind, _, body in bodies(text)]
    assert found == [("history", "Fall"), ("findings", "Broken"), ("conclusion", "Fracture")]


@pytest.mark.parametrize(
    "text",
    [
        "Findings are normal.",
        "Compared with the earlier study: fracture.",
        "NO ACUTE FINDINGS IN THE HIP",
        "Unauffälliger Befund.",
    ],
)
def test_a_header_word_in_a_sentence_is_no_header(text):
    assert bodies(text) == [("findings", "", text)]


def test_narrative_leaves_out_all_but_findings_and_conclusion():
    report = "Clinic\nHx: Fall.\nViews: AP.\nFindings: Broken.\nImpression: Fracture.\nSigned by Dr X"
    assert narrative(report) == "Broken.\nFracture."


def test_reports_that_fall_through():
    assert fell_through("Findings: Broken.\nLeft hip: normal.") is None
    assert fell_through("Broken.") == FallThrough(False, ())
    assert fell_through("Wat zien we: breuk.\nConclusie: breuk.") == FallThrough(True, ("Wat zien we",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_site_adds_its_headers(tmp_path, encoding):
    path = tmp_path / "headers.toml"
    path.write_text('history = ["Überweiser fragt"]\nfindings = "Was wir sehen:"\n', encoding=encoding)
    headers, report = load_headers(path), "UEBERWEISER FRAGT: SHF links\nWas wir sehen: Keine Fraktur."
    assert Reader(headers=headers).read(report).findings.fracture == "none"
    assert fell_through(report, headers) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("findings = [Verslag]", "not valid TOML.*line 1"),
        ('impression = ["A"]', "'impression' is not a section"),
        ("[findings]\na = 1", "as a list"),
        ('findings = [":"]', "1 to 8 words"),
        ('findings = ["A"]\nhistory = ["a:"]', "under both findings and history"),
        (None, "cannot be read"),
    ],
)
def test_a_faulty_headers_file_is_explained(tmp_path, content, message):
    if content:
        (tmp_path / "headers.toml").write_text(content)
    with pytest.raises(CoxaError, match=message):
        load_headers(tmp_path / "headers.toml")
