import json
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.demo.synthetic import draw_case
from core.stats.readability import english_syllables, flesch_douma_ease, flesch_kincaid_grade
from core.summaries.check import check
from core.summaries.glossary import Kind, data, terms
from core.summaries.sentences import read_sentences
from core.summaries.source import MAX_CHARACTERS, Source
from core.summaries.summary import composed, traced
from domain.errors import CoxaError
from domain.findings import Language
from domain.summaries import Level
from tests.support import coxa, coxa_json, table

NECK = "in the neck of the {} thigh bone, at the hip"


def lay(report, language=None):
    return composed(Source.of(report), Level.LAY, language).text


@pytest.mark.parametrize(
    ("report", "summary"),
    [
        (
            "Displaced subcapital fracture of the left femur, Garden IV.",
            f"There is a break {NECK.format('left')}. The pieces of bone are out of place. Doctors call "
            "this type Garden IV.",
        ),
        ("XR pelvis and Rt hip: intracapsular #.", f"There is a break {NECK.format('right')}."),
        ("A right hip fracture cannot be excluded.", "The report cannot rule out a break in the right hip."),
        ("Probable left hip fracture.", "There is probably a break in the left hip."),
        ("A fracture is unlikely.", "It is unlikely that there is a break."),
        ("No definite fracture.", "There is no clear sign of a break."),
        (
            "No fracture or dislocation of the left hip.",
            "There is no sign of a break or a bone out of its joint in the left hip.",
        ),
        ("No fracture or malalignment.", "There is no sign of a break. The bones are not at an angle."),
        ("Possible old fracture of the left pubis.", "There may be an old break in the left pubic bone."),
        (
            "ORIF of a left hip fracture.",
            "There is metal that holds the bone. There is a treated break in the left hip.",
        ),
        (
            "8 mm nodule in the right upper lobe.",
            "There is a spot (nodule) (8 mm) in the top of the right lung.",
        ),
        ("The heart is mildly enlarged.", "The heart is slightly larger than normal."),
        (
            "No suspicious nodule, suspicious opacity or pneumothorax.",
            "There is no sign of a spot (nodule) or a cloudy patch or air around the lung.",
        ),
        ("Consider MRI if symptoms persist.", "One option is an MRI scan if the symptoms go on."),
        ("Milde coxartrose links.", "Er is lichte slijtage (artrose) in de linkerheup."),
        ("Verdenking op een heupfractuur rechts.", "Er is mogelijk een breuk in de rechterheup."),
        ("No hardware failure.", "There is no sign of failure of the implant."),
        ("Geen fractuur.", "Er is geen teken van een breuk."),
        ("  ", "The report has no text."),
    ],
)
def test_side_size_negation_and_doubt_are_kept(report, summary):
    assert lay(report) == summary


@pytest.mark.parametrize(
    "sentence",
    [
        "Paget disease of the left ilium.",
        "Fracture is not the cause of the pain.",
        "Joint space < 2 mm.",
        "Stable fracture of the left hip.",
        "Hardware fracture.",
        "The patient is rotated.",
        "MRI was performed to rule out a fracture.",
        "Early consolidation.",
        "Surgery is advised.",
        "Bilateral hip osteoarthritis, severe on the right and mild on the left.",
        "Forse coxartrose links en geringe rechts.",
        "Fractures of both hips, displaced on the left.",
        "Degenerative change in both hips, right worse than left.",
        "R hip: mild OA, no #.",
        "No myeloma.",
        "No loosening of the stem.",
        "Dislocation of the right hip prosthesis.",
        "Partially healed fracture of the left pubis.",
        "Acute on chronic fracture of the left pubic ramus.",
        "The lesion in the left ilium has grown from 8 mm to 14 mm.",
        "Left femoral neck fracture 2 cm below the head.",
        "Cysts in the acetabulum measuring 5 mm and 12 mm.",
        "骨折があります.",
    ],
)
def test_what_cannot_be_interpreted_is_quoted(sentence):
    assert lay(f"Left hip fracture. {sentence}", Language.ENGLISH).endswith(
        f"Not simplified: \u201c{sentence}\u201d"
    )


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("Fracture of the left superior pubic ramus.", "No fracture of the inferior pubic ramus."),
        ("Fracture of the left superior pubic ramus.", "The inferior pubic ramus is intact."),
        ("Pubic symphysis widened to 28 mm.", "SI joints are normal."),
        ("Possible left hip fracture.", "No displacement."),
    ],
)
def test_what_would_belie_an_earlier_sentence_is_quoted(before, sentence):
    assert lay(f"{before} {sentence}") == f"{lay(before)} Not simplified: \u201c{sentence}\u201d"


def test_a_side_may_come_from_a_heading():
    assert (
        lay("EXAM: XR right hip\nFINDINGS: Subcapital fracture.")
        == f"There is a break {NECK.format('right')}."
    )
    both = "Right hip: Osteoarthritis. No fracture.\nLeft hip: Osteopenia. Fracture of the acetabulum."
    assert (
        lay(both).count("a break on the right. ") == lay(both).count("a break in the left hip socket.") == 1
    )


def test_a_neck_in_a_chest_report_is_no_femoral_neck():
    assert "thigh" not in lay("The lungs are clear. Surgical clips in the left neck.")


def test_the_history_is_left_out_and_the_advice_is_not():
    report = (
        "HISTORY: Fall, ?fracture.\nFINDINGS: No fracture.\nIMPRESSION: No fracture.\nRECOMMENDATION: See "
        "the falls clinic."
    )
    (denial, advice) = composed(source := Source.of(report), Level.LAY).lines
    assert source.passages(denial.sources) == ["No fracture.", "No fracture."]
    assert (advice.quoted, source.passages(advice.sources)) == (True, ["See the falls clinic."])


def test_a_summary_may_be_in_another_language_than_its_report():
    assert (
        lay("Heupfractuur links.", Language.ENGLISH)
        == lay("Hüftfraktur links.")
        == "There is a break in the left hip."
    )


def test_an_experts_summary_is_the_conclusion_and_what_that_leaves_out():
    report = "FINDINGS: Left hip fracture. Osteopenia. Pelvis intact. IMPRESSION: Fracture of the left hip."
    assert composed(Source.of(report), Level.EXPERT).text == "Osteopenia. Fracture of the left hip."


@pytest.mark.parametrize("language", Language)
def test_synthetic_cases_are_told_as_they_were_planted(language):
    words = {
        "en": {
            "fracture": "a break",
            "neck": "neck",
            "trochanteric": "wide",
            "left": "left",
            "right": "right",
            "worn": "wear",
            "no": "no",
        },
        "nl": {
            "fracture": "een breuk",
            "neck": "hals",
            "trochanteric": "brede",
            "left": "linker",
            "right": "rechter",
            "worn": "slijtage",
            "no": "geen",
        },
    }[language]
    grades = []
    for case in (draw_case(3, index, language=language) for index in range(80)):
        source, truth = Source.of(case.report), case.findings
        for level in Level:
            assert check(source, composed(source, level).text) == []
        summary = composed(source, Level.LAY)
        asserted = [
            line.text for line in summary.lines if f" {words['no']} " not in line.text and not line.quoted
        ]
        breaks = " ".join(each for each in asserted if words["fracture"] in each)
        told = {
            name for name in ("fracture", "neck", "trochanteric", "left", "right") if words[name] in breaks
        }
        assert told | {truth.fracture} == {
            truth.fracture,
            *(("fracture", truth.side) if truth.fracture.is_fracture else ()),
        }
        assert any(words["worn"] in each for each in asserted) == truth.arthrosis
        grades.append(summary.reading_grade or 0)
    assert median(grades) <= 8


@pytest.mark.parametrize("language", Language)
def test_every_lay_finding_reads_back_as_itself(language):
    for term in terms().values():
        if term.lay and term.kind in (Kind.FINDING, Kind.STATE, Kind.FEATURE, Kind.STEP):
            (sentence,) = read_sentences(term.words(language))
            assert any(fact.term.is_akin(term) for fact in sentence.facts), term
    assert data("wording")["frames"]["en"].keys() == data("wording")["frames"]["nl"].keys()


WORDS = [
    "no",
    "not",
    "left",
    "right",
    "both",
    "fracture",
    "hip",
    "neck",
    "possible",
    "old",
    "MRI",
    "advised",
    "if",
    "with",
    "or",
    "and",
    ",",
    ".",
    ";",
    "?",
    ":",
    "(",
    "\n",
    "3",
    "mm",
    "1.",
    "displaced",
    "stable",
    "normal",
    "nail",
    "near",
    "gout",
    "geen",
    "links",
    "lung",
    "Garden",
    "IV",
    "unlikely",
    "due",
    "to",
    "“",
    "”",
    "-",
    "#",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=60))
def test_no_text_breaks_it_and_no_word_is_dropped(text):
    source = Source.of(text)
    for level in Level:
        check(source, composed(source, level).text)
    lines = composed(source, Level.LAY).lines
    assert {span for line in lines for span in line.sources} == {each.span for each in source.told}
    assert " ".join(line.text for line in lines).count("gout") >= min(
        1, " ".join(each.text for each in source.told).count("gout")
    )
    assert " ".join(each.text for each in source.sentences).count("gout") == source.reading.text.count("gout")
    assert " ".join(line.text for line in traced(source, text)) == " ".join(text.split())


def test_a_report_past_the_limit_is_refused():
    with pytest.raises(CoxaError, match="the limit for summaries is 10,000"):
        Source.of("x" * (MAX_CHARACTERS + 1))


def test_reading_scores_agree_with_published_examples():
    assert flesch_kincaid_grade("The cat sat on the mat.") == pytest.approx(-1.45)
    platypus = "The Australian platypus is seemingly a hybrid of a mammal and reptilian creature."
    assert flesch_kincaid_grade(platypus) == pytest.approx(11.3, abs=0.05)
    assert flesch_douma_ease("De kat zit op de tafel.") == pytest.approx(206.835 - 0.93 * 6 - 77 * 7 / 6)
    assert flesch_kincaid_grade("...") is None
    counts = {
        "bone": 1,
        "pieces": 2,
        "tilted": 2,
        "healed": 1,
        "middle": 2,
        "arthritis": 3,
        "area": 3,
        "dislocation": 4,
    }
    assert {word: english_syllables(word) for word in counts} == counts


def test_the_command_needs_no_model_and_makes_no_workspace(tmp_path):
    reports = table(
        tmp_path / "r.csv", ["id", "report"], ["a", "Left hip fracture."], ["b", "Geen fractuur."]
    )
    first, second = coxa_json("report", "summarise", "--table", reports, "-w", tmp_path / "none")
    assert (first["id"], first["summary"], first["replaced"]) == (
        "a",
        "There is a break in the left hip.",
        False,
    )
    assert first["sentences"][0]["sources"] == ["Left hip fracture."]
    assert (second["language"], second["reading_grade"]) == ("nl", None)
    assert not (tmp_path / "none").exists()
    judged = coxa(
        "report", "check-summary", "Left hip fracture.", "--summary", "Your right hip is broken.", "--json"
    )
    assert {fault["change"] for fault in json.loads(judged.stdout)["faults"]} == {"side"}
