"""The check on a generated text, and what a generator is allowed to learn."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.demo.synthetic import draw_case
from core.reports.reader import read_report
from core.writing.check import Fault, faults
from core.writing.privacy import shareable_words
from core.writing.targets import our_targets, paper_words
from core.writing.tokens import CONCLUSION, GRADE, joined, sentence_tokens
from domain.findings import Findings, FractureType, Language, Side, Statement

LEFT_NECK = Statement(Findings(FractureType.NECK, Side.LEFT, displaced=True), "Garden IV")
RIGHT = "Displaced left femoral neck fracture."


@pytest.mark.parametrize(
    ("findings", "conclusion", "fault"),
    [
        ("Displaced right femoral neck fracture.", RIGHT, Fault.CONTRADICTS),
        ("Displaced left intertrochanteric fracture.", RIGHT, Fault.CONTRADICTS),
        ("Undisplaced left femoral neck fracture.", RIGHT, Fault.CONTRADICTS),
        (f"{RIGHT} Garden III.", RIGHT, Fault.CONTRADICTS),
        (RIGHT, "No fracture.", Fault.CONTRADICTS),
        ("No displacement.", RIGHT, Fault.CONTRADICTS),
        ("Collumfractuur links. Goede stand.", RIGHT, Fault.CONTRADICTS),
        ("Displaced left femoral neck fracture without displacement.", RIGHT, Fault.CONTRADICTS),
        ("Displaced undisplaced left femoral neck fracture.", RIGHT, Fault.CONTRADICTS),
        ("Displaced left femoral neck fracture, urgent referral advised.", RIGHT, Fault.UNSUPPORTED),
        ("Gedisloceerde collumfractuur links, iom jansen.", RIGHT, Fault.UNSUPPORTED),
        ("Two fractures of the left femoral neck.", RIGHT, Fault.UNSUPPORTED),
        ("Displaced left basicervical fracture.", RIGHT, Fault.UNSUPPORTED),
        (f"{RIGHT} Osteopenia.", RIGHT, Fault.UNSUPPORTED),
        (f"{RIGHT} Mild osteoarthritis.", RIGHT, Fault.UNSUPPORTED),
        (f"{RIGHT} The pelvic ring is intact.", RIGHT, Fault.UNSUPPORTED),
        (f"{RIGHT} Surgery is advised.", RIGHT, Fault.UNSUPPORTED),
        (f"{RIGHT} The bladder is full.", RIGHT, Fault.UNSUPPORTED),
        ("Comminuted displaced left femoral neck fracture.", RIGHT, Fault.UNSUPPORTED),
        ("Possible displaced left femoral neck fracture.", RIGHT, Fault.UNSUPPORTED),
        ("Displaced femoral neck fracture.", "Femoral neck fracture.", Fault.INCOMPLETE),
        (RIGHT, "Garden IV.", Fault.INCOMPLETE),
        (RIGHT, f"{RIGHT} Garden IV.", Fault.INCOMPLETE),
        (RIGHT, "", Fault.INCOMPLETE),
    ],
)
def test_each_kind_of_fault_is_found(findings, conclusion, fault):
    assert fault in faults(findings, conclusion, LEFT_NECK)


@pytest.mark.parametrize(
    ("findings", "conclusion"),
    [
        ("The left neck of femur is fractured, with displacement. Garden IV.", RIGHT),
        ("Gedisloceerde collumfractuur links (Garden IV).", "Collumfractuur links."),
    ],
)
def test_a_faithful_text_passes(findings, conclusion):
    assert faults(findings, conclusion, LEFT_NECK) == set()


def test_nothing_may_be_said_of_what_the_classifier_left_open():
    vague = Statement(Findings(FractureType.UNSPECIFIED))
    assert faults("There is a fracture.", "Fracture.", vague) == set()
    for text in ("Left fracture.", "Displaced fracture.", "Femoral neck fracture.", "Fracture, Garden II."):
        assert Fault.UNSUPPORTED in faults(text, "Fracture.", vague)


def test_names_dates_and_numbers_never_become_words():
    report = (
        "Fracture of the left femoral neck, as on 12 March 2021, with 15 mm or two cm of shortening, like "
        "Verhoeven says. Discussed with dr. okafor and phoned to bakker. MEIJER agrees. Jansen concurs. "
        "Sinds veertien dagen, de vijfde. Per dr.visser. Iom mulder. Akkoord: p. de vries. Dr Long, Dr Klein."
    )
    words = shareable_words([*((patient, report) for patient in "abc"), ("d", "A zebra crossing, a zebra.")])
    assert {"fracture", "of", "the", "left", "femoral", "neck", "says"} <= words
    private = "12 march 2021 15 two verhoeven okafor bakker meijer jansen zebra veertien vijfde visser mulder"
    assert words.isdisjoint([*private.split(), "vries", "long", "klein"])


def test_a_report_is_cut_down_to_what_a_classifier_could_know():
    report = (
        "History: fell on 3 May. Findings: Osteopenia. There is an undisplaced fracture of the left femoral "
        "neck. Garden type 2. Seen by Dr Okafor. Conclusion: Undisplaced left femoral neck fracture."
    )
    shareable = shareable_words((patient, report) for patient in "abc")
    targets = [
        joined(words).split(f" {CONCLUSION} ") for _, words in our_targets(read_report(report), shareable)
    ]
    assert targets == [
        [
            f"There is an undisplaced fracture of the left femoral neck. {GRADE}.",
            "undisplaced left femoral neck fracture.",
        ],
        [
            f"There is an undisplaced fracture of the femoral neck. {GRADE}.",
            "undisplaced femoral neck fracture.",
        ],
        ["There is a fracture of the left femoral neck.", "left femoral neck fracture."],
        ["There is a fracture of the femoral neck.", "femoral neck fracture."],
    ]


@pytest.mark.parametrize(
    ("report", "learnt"),
    [
        ("No fracture or dislocation.", "No fracture."),
        ("Geen fractuur of luxatie.", "Geen fractuur."),
        ("No fracture of the left hip.", "No fracture of the hip."),
        ("No fracture, the patient can be discharged.", "No fracture."),
        (
            "There is a comminuted right intertrochanteric fracture.",
            "There is a right intertrochanteric fracture.",
        ),
        ("Impacted left subcapital fracture.", "Left femoral neck fracture."),
        ("1) Displaced left femoral neck fracture", "Displaced left femoral neck fracture."),
        (
            "Pertrochantere femurfractuur rechts met avulsie van de trochanter minor.",
            "Pertrochantere femurfractuur rechts.",
        ),
        ("gedisloceerde mediale collumfractuur links. geen luxatie.", "Gedisloceerde collumfractuur links."),
    ],
)
def test_a_sentence_that_says_more_is_cut_and_not_lost(report, learnt):
    _, words = our_targets(
        read_report(report), shareable_words((patient, f"{report} {learnt}") for patient in "abc")
    )[0]
    assert joined(words[: words.index(CONCLUSION)]) == learnt


@given(st.integers(0, 5000), st.sampled_from(Language))
def test_every_target_passes_the_check_and_agrees_with_the_planted_truth(index, language):
    case = draw_case(5, index, language=language)
    shareable = shareable_words((patient, case.report) for patient in "abc")
    for statement, words in our_targets(read_report(case.report), shareable):
        words = [statement.grade if word == GRADE else word for word in words]
        at = words.index(CONCLUSION)
        assert faults(joined(words[:at]), joined(words[at + 1 :]), statement) == set()
        assert statement.findings.fracture is case.findings.fracture
        assert statement.findings.side in (case.findings.side, Side.UNKNOWN)


def test_the_papers_form_has_no_punctuation_and_one_sentence_for_no_fracture():
    def form(report):
        return " ".join(paper_words(read_report(report), Language.DUTCH))

    assert form("Geïnclaveerde collumfractuur, links.") == "geïnclaveerde collumfractuur links"
    assert form("Conclusie: geen ossaal letsel.") == "er is geen fractuur"


def test_an_abbreviation_starts_no_sentence():
    assert joined(sentence_tokens("Geen aanw. voor fractuur (links)")) == "Geen aanw. voor fractuur (links)."
