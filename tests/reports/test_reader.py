import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reports.reader import MAX_CHARACTERS, read_report
from domain.errors import CoxaError

WORDS = """no geen keine fracture fractuur SHF # left rechts li. old Garden III , . ? : ( / and or with
    nail for not seen possible arthrosis normal Findings: Conclusie: History: <b> </p> &lt;
    displaced if around contralateral noch versus displacement İ ß é - V.a."""


def words_of(report, name):
    reading = read_report(report)
    return [reading.text[start:end] for start, end in reading.evidence[name]]


@pytest.mark.parametrize(
    ("report", "concept", "status"),
    [
        ("No consolidation, pleural effusion, or pneumothorax is seen.", "pneumothorax", "negated"),
        ("No effusion but a small pneumothorax.", "pneumothorax", "affirmed"),
        ("No change in the cardiomegaly.", "cardiomegaly", "affirmed"),
        ("Pneumonia cannot be excluded.", "pneumonia", "speculated"),
        ("Keine Dislokation der Fraktur.", "fracture", "affirmed"),
        ("Z. n. Schenkelhalsfraktur.", "fracture", "historical"),
        ("The fracture has not healed.", "fracture", "affirmed"),
        ("Indication: fracture?", "fracture", "speculated"),
        ("An 85-year-old with a fracture.", "fracture", "affirmed"),
        ("Een luxatie wordt niet gezien.", "dislocation", "negated"),
        ("In 2014 collumfractuur links.", "fracture", "historical"),
        ("Collumfractuur links in de voorgeschiedenis.", "fracture", "historical"),
        ("Restafwijkingen van een collumfractuur.", "fracture", "historical"),
        ("Ten opzichte van vorig jaar een collumfractuur.", "fracture", "affirmed"),
        ("Een fractuur behoort tot de mogelijkheden.", "fracture", "speculated"),
        ("Collumfractuur links, in 2014 niet aanwezig.", "fracture", "affirmed"),
        ("Schenkelhalsfraktur links, zuvor nicht abgrenzbar.", "fracture", "affirmed"),
        ("Suspect, maar niet bewijzend, voor een fractuur.", "fracture", "speculated"),
        ("Verdächtig, aber nicht beweisend für eine Fraktur.", "fracture", "speculated"),
        ("Wsch. collumfractuur.", "fracture", "speculated"),
        ("Zonder twijfel een fractuur.", "fracture", "affirmed"),
    ],
)
def test_status(report, concept, status):
    assert [each.status for each in read_report(report).mentions if each.concept_id == concept] == [status]


def test_a_compound_gives_a_mention_for_each_part():
    mentions = read_report("<p>Befund: Schenkelhalsfraktur</p>").mentions
    assert [(each.name, each.radlex_id, each.start, each.end, each.section) for each in mentions] == [
        ("femoral neck", "RID2668", 8, 27, "findings"),
        ("fracture", "RID4650", 8, 27, "findings"),
    ]


@pytest.mark.parametrize(
    "report", ["Old infarction.", "Thickened fissure.", "Displayed images.", "Fraction."]
)
def test_a_real_word_is_not_taken_for_a_typo(report):
    assert {each.concept_id for each in read_report(report).mentions} <= {"infarction"}


@pytest.mark.parametrize(
    ("report", "displaced", "grade", "arthrosis"),
    [
        ("Neck fracture. It is displaced. Garden type 3.", True, "Garden III", None),
        ("Collumfractuur zonder noemenswaardige dislocatie.", False, None, None),
        ("Nicht wesentlich dislozierte SHF, keine Coxarthrose.", False, None, False),
        ("Neck fracture, Garden I.", False, "Garden I", None),
        ("Neck fracture. No dislocation.", None, None, None),
        ("Pertrochanteric fracture (AO/OTA 31A2.2) with shortening.", True, "AO 31-A2", None),
        ("Pertrochanteric fracture. The lesser trochanter is avulsed (AO 31-A2).", None, "AO 31-A2", None),
        ("Neck fracture. The lesser trochanter is avulsed (AO 31-A2).", None, None, None),
        ("Pertrochantäre A2-Fraktur rechts.", None, "AO 31-A2", None),
        ("Befund: Pertrochantäre Fraktur. Beurteilung: A3.1-Fraktur.", None, "AO 31-A3", None),
        ("Schenkelhalsfraktur Typ B2.", None, "AO 31-B2", None),
        ("Pertrochantäre Fraktur und A2-Fraktur des Beckenrings.", None, None, None),
        ("Periprosthetic Vancouver B2 fracture.", None, None, None),
        ("Neck fracture. The fragments haven't displaced.", False, None, None),
        ("Neck fracture. The fragments aren't displaced.", False, None, None),
        ("Neck fracture. Osteophytes or arthrosis weren't seen.", None, None, False),
        ("Degenerative change in the lumbar spine.", None, None, None),
        ("Gonarthrose.", None, None, None),
        ("Hip replacement for osteoarthritis.", None, None, None),
        ("No arthrosis on the left. Mild arthrosis on the right.", None, None, True),
    ],
)
def test_details(report, displaced, grade, arthrosis):
    reading = read_report(report)
    assert (reading.findings.displaced, reading.grade, reading.findings.arthrosis) == (
        displaced,
        grade,
        arthrosis,
    )


def test_evidence_is_the_words_behind_each_finding():
    report = (
        "History: right hip pain.\nFindings: Displaced left femoral neck fracture, Garden IV. Coxarthrosis."
    )
    assert {name: words_of(report, name) for name in read_report(report).evidence} == {
        "fracture": ["femoral neck fracture"],
        "side": ["left"],
        "displaced": ["Displaced"],
        "grade": ["Garden IV"],
        "arthrosis": ["Coxarthrosis"],
    }


@pytest.mark.parametrize(
    ("report", "name", "words"),
    [
        ("No dislocation, effusion or fracture.", "fracture", ["No", "fracture"]),
        ("Een fractuur wordt niet gezien.", "fracture", ["fractuur", "niet gezien"]),
        ("Keine Verletzung.", "fracture", ["Keine Verletzung"]),
        ("Healed left neck fracture.", "fracture", ["Healed", "fracture"]),
        ("Neck fracture without displacement.", "displaced", ["without displacement"]),
        ("No fracture or arthrosis.", "arthrosis", ["No", "arthrosis"]),
    ],
)
def test_the_evidence_for_an_absence_includes_the_denial(report, name, words):
    assert words_of(report, name) == words


def test_a_conclusion_that_contradicts_the_findings_wins_in_doubt():
    reading = read_report("Findings: Left neck fracture. Conclusion: No fracture.")
    assert (reading.findings.fracture, reading.uncertain) == ("none", True)


@pytest.mark.parametrize("report", ["", "No other fracture.", "Normal soft tissues.", "Mild osteoarthritis."])
def test_silence_is_not_no_fracture(report):
    assert read_report(report).findings.fracture == "unknown"


@given(st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=25).map(" ".join) | st.text())
def test_any_text_is_read_and_its_spans_lie_in_its_sections(report):
    reading = read_report(report)
    spans = [(each.start, each.end) for each in reading.mentions]
    for start, end in spans + [span for spans in reading.evidence.values() for span in spans]:
        assert any(section.start <= start < end <= section.end for section in reading.sections)
    bounds = [bound for section in reading.sections for bound in (section.start, section.end)]
    assert bounds == sorted(bounds)
    assert reading.findings.fracture == "unknown" or reading.evidence["fracture"]


def test_the_length_limit():
    with pytest.raises(CoxaError, match="the limit is 1,000,000"):
        read_report("x" * (MAX_CHARACTERS + 1))
