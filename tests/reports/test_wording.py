"""Whole reports against their right reading. The batches are model-written and model-labelled."""

import csv
import textwrap
from itertools import product
from pathlib import Path

import pytest

from core.demo.synthetic import draw_case
from core.reports.comparison import disagreements
from core.reports.reader import read_report
from core.reports.writer import write_report
from core.tables import read_table
from domain.findings import Findings, FractureType, Language, Side
from domain.verdicts import Conclusion, Verdict

KNOWN_MISSES = (
    "Subcapital fracture with superior displacement of the shaft. No fracture on the right",
    "Laterale Schenkelhalsfraktur. Die rechte Hüfte zeigt keine",
    "The left hip is obscured by an artefact",
    "Left subcapital fracture. There is a similar",
    "Right hip arthroplasty with an oblique",
    "What was thought to be",
    "No fracture. Plain films do not exclude",
)
NEEDS_ITS_CAPITALS = (
    "Vraagstelling collumfractuur links:"  # in one case, its first word is taken for a header
)
CASES = [
    pytest.param(
        row["report"].replace("\\n", "\n"),
        (row["fracture"], row["side"], row["uncertain"] == "1"),
        marks=[pytest.mark.xfail(strict=True)] if row["report"].startswith(KNOWN_MISSES) else [],
        id=f"{path.stem}-{line}",
    )
    for path in sorted(Path(__file__).parent.glob("batch_*.tsv"))
    for line, row in enumerate(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"), 2)
]
RETYPINGS = {
    "capitals": str.upper,
    "small letters": str.lower,
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 72) for line in text.split("\n")),
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "typed umlauts": lambda text: text.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"),
    "no accents": lambda text: text.translate(str.maketrans("äöüïë", "aouie")),
}
NAMES = {
    "neck": """femoral neck fracture, neck of femur fracture, NOF #, #NOF, NOF fx, subcapital fracture, FNF,
        fractured neck of femur, intracapsular hip fracture, transcervical fracture, basicervical fracture,
        femoral neck fractrue, collumfractuur, collum fraktuur, columfractuur, femurhalsfractuur, collum#,
        dijbeenhalsbreuk, fractuur van het collum femoris, subcapitale femurfractuur, SHF, med. SHF, OSHF,
        Schenkelhalsfraktur, Schenkelhals-Fraktur, Oberschenkelhalsbruch, Schenkelhalsfx, Femurhalsfraktur,
        Fraktur des Schenkelhalses, Schenkelhalsfarktur, Collum-femoris-Fraktur,
        Adduktionsfraktur des Schenkelhalses""",
    "trochanteric": """intertrochanteric fracture, pertrochanteric #, IT fracture, extracapsular fracture,
        intertrochantric fracture, trochanteric femoral fracture, extracapsular NOF fracture, PTF,
        pertrochantere fractuur, pertrochantaire femurfractuur, intertrochantaire #, trochanterfractuur,
        pertrochantäre Femurfraktur, pertrochantere Fraktur, intertrochantäre Trümmerfraktur, PTFF""",
    "other": """pubic ramus fracture, acetabular fracture, subtrochanteric fracture, periprosthetic fracture,
        greater trochanter avulsion, femoral shaft fracture, ramusfractuur, acetabulumfractuur,
        bekkenfractuur, femurschachtfractuur, trochanter major fractuur, Schambeinastfraktur,
        Beckenringfraktur, Acetabulumfraktur, Femurschaftfraktur, Trochanter-major-Abriss, Hüftkopffraktur""",
}
FRAMES = {
    "Left {}.": ("left", False),
    "{} rechts.": ("right", False),
    "{} li.": ("left", False),
    "Possible right {}.": ("right", True),
    "V.a. {} re.": ("right", True),
    "{} links niet uitgesloten.": ("left", True),
    "Coxartrose rechts, {} links.": ("left", False),
}
DENIALS = ("No {}.", "Geen {}.", "Keine {}.", "{} is not seen.", "Z.n. {} links.", "Old right {}.")


def summary(report):
    reading = read_report(report)
    return reading.findings.fracture, reading.findings.side, reading.uncertain


@pytest.mark.parametrize(("report", "expected"), CASES)
def test_hard_reports(report, expected):
    assert summary(report) == expected


@pytest.mark.parametrize("retyping", RETYPINGS)
def test_the_way_of_typing_changes_nothing(retyping):
    reports = [case.values[0] for case in CASES if not case.values[0].startswith(NEEDS_ITS_CAPITALS)]
    assert [each for each in reports if summary(RETYPINGS[retyping](each)) != summary(each)] == []


@pytest.mark.parametrize("fracture", NAMES)
def test_every_name_of_a_fracture_in_every_frame(fracture):
    names = [name.strip() for name in NAMES[fracture].split(",")]
    expected = {frame.format(name): (fracture, *rest) for name in names for frame, rest in FRAMES.items()}
    expected |= {frame.format(name): ("none", "unknown", False) for name in names for frame in DENIALS}
    assert [report for report in expected if summary(report) != expected[report]] == []


def test_the_labelled_reports(shared):
    for row in read_table(shared / "reports" / "hip_model_labelled.csv").rows:
        cells = row.cells
        assert summary(cells["report"]) == (cells["fracture"], cells["side"], cells["uncertain"] == "1"), (
            cells
        )
        assert read_report(cells["report"]).language == cells["language"]


@pytest.mark.parametrize("language", Language)
def test_synthetic_reports_give_the_planted_truth(language):
    for case in (draw_case(1, index, language=language) for index in range(300)):
        found, truth = read_report(case.report).findings, case.findings
        assert (found.fracture, found.side, found.displaced) == (truth.fracture, truth.side, truth.displaced)
        assert bool(found.arthrosis) == truth.arthrosis  # a report need not say that there is none


@pytest.mark.parametrize("language", Language)
def test_a_written_fracture_is_read_back(language):
    types = (FractureType.NECK, FractureType.TROCHANTERIC, FractureType.UNSPECIFIED)
    for fields in product(types, Side, (True, False, None), (True, False, None)):
        reading = read_report(write_report(Conclusion(Verdict.FRACTURE, Findings(*fields), 2), language))
        assert (reading.findings, reading.uncertain, reading.language) == (Findings(*fields), True, language)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    ("verdict", "fracture", "uncertain"),
    [
        (Verdict.NO_FRACTURE, "none", False),
        (Verdict.NOT_CLEARED, "unknown", True),
        (Verdict.REFUSED, "unknown", False),
    ],
)
def test_only_a_cleared_hip_is_read_as_no_fracture(language, verdict, fracture, uncertain):
    report = write_report(Conclusion(verdict, Findings(FractureType(fracture)), 1), language)
    assert summary(report) == (fracture, "unknown", uncertain)


@pytest.mark.parametrize(
    ("one", "other", "conflicts"),
    [
        ("Left neck fracture.", "Collumfractuur links, Garden III.", ()),
        ("Left neck fracture.", "Fracture.", ()),
        ("Left neck fracture.", "Please repeat.", ()),
        ("Left neck fracture.", "No fracture.", ("fracture",)),
        ("Fracture.", "No fracture.", ("fracture",)),
        ("Left neck fracture.", "Right trochanteric fracture.", ("fracture", "side")),
        ("Neck fracture, Garden II.", "Neck fracture, Garden IV.", ("displaced", "grade")),
        ("Neck fracture, Garden III-IV.", "Neck fracture, Garden IV.", ()),
        ("Neck fracture, AO 31-B1.", "Neck fracture, Garden IV.", ()),
        ("Coxartrose.", "No osteoarthritis.", ("arthrosis",)),
    ],
)
def test_disagreements(one, other, conflicts):
    first, second = read_report(one), read_report(other)
    assert disagreements(first, second) == disagreements(second, first) == conflicts
