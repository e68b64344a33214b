from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.checking.score import Score
from core.checking.suggesting import site_checker
from core.reports.reader import read_report
from domain.checking import Basis
from domain.findings import Language
from tests.checking.support import hip_cases
from tests.support import coxa, coxa_json, table

RULES = site_checker(Path("no-such-workspace"))


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("Femoral neck fracture.", ["Garden", "side", "displacement"]),
        ("Displaced left femoral neck fracture.", ["Garden"]),
        ("Left femoral neck fracture, Garden IV.", []),
        ("Left femoral neck fracture. The pelvis is intact. Garden type 3.", []),
        ("Displaced left femoral neck fracture, AO 31-B2.", []),
        ("History: fell in the garden. Findings: displaced left femoral neck fracture.", ["Garden"]),
        ("Possible undisplaced subcapital fracture on the right.", ["Garden"]),
        ("Gedisloceerde pertrochantere fractuur rechts.", ["AO"]),
        ("Gedisloceerde pertrochantere fractuur rechts, AO 31-A2.", []),
        ("Dislozierte Schenkelhalsfraktur.", ["Garden", "side"]),
        ("Fracture of the left superior pubic ramus.", ["displacement"]),
        ("Compression fracture of the lumbar spine.", []),
        ("Indication: neck fracture? Findings: no fracture.", []),
        ("Old healed left neck fracture.", []),
        ("", []),
        ("Findings: left neck fracture, Garden 4. Conclusion: right neck fracture.", ["side conflict"]),
        (
            "Findings: left neck fracture. Conclusion: displaced right trochanteric fracture, AO 31-A1.",
            ["side conflict"],
        ),
        ("Befund: Dislozierte Fraktur links. Beurteilung: Fraktur rechts.", ["side conflict"]),
        ("Findings: left neck fracture, Garden 4. Right hip prosthesis. Conclusion: left neck fracture.", []),
        ("Findings: left neck fracture, Garden 4. Conclusion: no fracture on the right.", []),
        ("Findings: left neck fracture, Garden 4. Conclusion: also a right pubic ramus fracture.", []),
        (
            "Findings: osteoarthritis of the left hip. Conclusion: right hip osteoarthritis.",
            ["side conflict"],
        ),
        ("Findings: left hip prosthesis. Conclusion: right hip osteoarthritis.", []),
        (
            "Findings: no fracture of the left hip. Conclusion: no fracture of the right hip.",
            ["side conflict"],
        ),
        ("Findings: right hip prosthesis. No fracture. Conclusion: no fracture of the left hip.", []),
        ("An occult femoral neck fracture cannot be excluded.", []),
        ("Left subcapital fracture (Garden's type III).", []),
        ("Left subcapital fracture, type IV Garden.", []),
        ("Left subcapital fracture, Garden stage three.", []),
        ("Mediale SHF links, Garden-Klassifikation Typ 2.", []),
        ("Mediale collumfractuur links, Garden classificatie graad 4.", []),
        ("Displaced left neck fracture, Pauwels type 3. Garden class to follow.", ["Garden"]),
        ("Displaced right intertrochanteric fracture, AO 31.A1", []),
        ("Displaced right intertrochanteric fracture, AO classification: A1.2", []),
        ("Displaced right intertrochanteric fracture, OTA 31 A 2", []),
        ("Dislozierte pertrochantäre Fraktur rechts, Typ A2 nach AO.", []),
    ],
)
def test_the_rules(report, expected):
    suggestions = RULES.suggestions(report)
    assert [each.subject for each in suggestions] == expected
    assert all(each.basis is Basis.RULE and each.probability is None and each.words for each in suggestions)


@pytest.mark.parametrize(
    ("findings", "conclusion", "is_conflict"),
    [
        ("Left neck fracture. Right trochanteric fracture.", "Bilateral hip fractures.", False),
        ("Right pubic ramus fracture. Left acetabular fracture.", "Left acetabular fracture.", False),
        ("Bilateral neck fractures.", "Left neck fracture. Right neck fracture.", False),
        ("Left neck fracture. Right pubic ramus fracture.", "Right neck fracture.", True),
        ("Left neck fracture. Old right neck fracture.", "Right neck fracture.", True),
        ("Left neck fracture.", "Bilateral neck fractures.", True),
        ("Bilateral neck fractures.", "Left neck fracture.", True),
    ],
)
def test_the_sides_of_several_fractures(findings, conclusion, is_conflict):
    found = RULES.suggestions(f"Findings: {findings} Conclusion: {conclusion}")
    assert any(each.subject == "side conflict" for each in found) is is_conflict


@pytest.mark.parametrize(
    ("score", "mention"),
    [
        ("Pauwels", "Pauwels type III"),
        ("Pauwels", "Typ 2 nach Pauwels"),
        ("ASPECTS", "ASPECTS score = 8/10"),
        ("BI-RADS", "BI-RADS category 4a"),
        ("Evans", "Evans classification"),
    ],
)
def test_a_mention_is_hidden_with_its_value(score, mention):
    assert Score(score).places(read_report(f"Seen, {mention} here.")) == set(range(6, 6 + len(mention)))


@pytest.mark.parametrize("language", Language)
def test_consistent_reports_have_no_conflict_and_intact_hips_no_suggestion(language):
    for case in hip_cases(100, language):
        subjects = [each.subject for each in RULES.suggestions(case.report)]
        assert "side conflict" not in subjects
        assert case.findings.fracture.is_fracture or not subjects


PIECES = "Findings:|Conclusion:|left|right|no|neck|trochanteric|fracture|Garden 3|.|,|\n|<b>|arthrosis"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map(" ".join))
def test_the_words_behind_a_rule_are_the_reports_own(report):
    text = " ".join(read_report(report).text.split())
    assert all(words in text for each in RULES.suggestions(report) for words in each.words)


@pytest.mark.parametrize(
    ("score", "report", "is_given"),
    [
        ("ASPECTS", "No bleed, ASPECTS 10.", True),
        ("ASPECTS", "ASPECTS: 8/10", True),
        ("aspects score", "ASPECT-Score von 7", True),
        ("ASPECTS", "ASPECTS score = 9", True),
        ("ASPECTS", "ASPECTS (8)", True),
        ("ASPECTS", "The ASPECTS was 6.", True),
        ("ASPECTS", "Hypodense in the medial aspects of the lobe.", False),
        ("ASPECTS", "History: ASPECTS 9 yesterday. Findings: infarct.", False),
        ("Garden classification", "Neck fracture, Garden II", True),
        ("BI-RADS", "Birads 4", True),
        ("CTR", "The spectrum is normal.", False),
    ],
)
def test_when_a_score_is_given(score, report, is_given):
    assert Score(score).is_given(read_report(report)) is is_given


def test_stroke_reports_give_the_same_concepts_in_three_languages():
    reports = (
        "Acute infarct in the left middle cerebral artery territory. No hemorrhage. Possible "
        "subdural hematoma.",
        "Acuut infarct in het mediastroomgebied links. Geen bloeding. Mogelijk subduraal hematoom.",
        "Frischer Infarkt im Mediastromgebiet links. Keine Blutung. V.a. Subduralhämatom.",
    )
    for report in reports:
        assert {(each.concept_id, each.status) for each in read_report(report).mentions} == {
            *((concept, "affirmed") for concept in ("acute", "infarction", "left", "middle_cerebral_artery")),
            ("hemorrhage", "negated"),
            ("subdural_hematoma", "speculated"),
        }


def test_the_command_needs_no_workspace(tmp_path):
    at = ("-w", tmp_path / "none")
    rows = table(
        tmp_path / "t.csv", ["id", "report"], ["07", "Displaced left neck fracture"], ["8", "No fracture"]
    )
    first, second = coxa_json("report", "check", "--table", rows, *at)
    assert (first["id"], second) == ("07", {"id": "8", "suggestions": []})
    assert [(each["subject"], each["basis"]) for each in first["suggestions"]] == [("Garden", "rule")]
    assert "side of the fracture. [rule]" in coxa("report", "check", "-", *at, input="Neck fracture").stdout
    assert not (tmp_path / "none").exists()
