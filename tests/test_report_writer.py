import itertools
import re

import pytest

from core.demo.synthetic import draw_case
from core.reports.language import guess_language
from core.reports.writer import write_report
from domain.findings import Findings, FractureType, Language, Side
from domain.verdicts import Conclusion, Verdict

DIAGNOSIS = (
    r"(?:non-)?displaced|femoral neck|trochanter\w+|(?:niet-)?gedisloceerde|\w*fractu\w+|on (?:the|both)"
)
FRACTURES = [
    Findings(*values)
    for values in itertools.product(
        [kind for kind in FractureType if kind.is_fracture], Side, (True, False, None), (True, False, None)
    )
]
CONCLUSIONS = [Conclusion(Verdict.FRACTURE, findings, 2, 0.9) for findings in FRACTURES] + [
    Conclusion(verdict, Findings(FractureType.UNKNOWN), 1)
    for verdict in Verdict
    if verdict is not Verdict.FRACTURE
]


def test_the_wording():
    conclusion = Conclusion(Verdict.FRACTURE, Findings(FractureType.NECK, Side.LEFT, displaced=True), 2, 0.9)
    assert write_report(conclusion, Language.ENGLISH) == (
        "Findings: 2 views were assessed. "
        "The appearance suggests a displaced femoral neck fracture on the left.\n"
        "Conclusion: Suspected displaced femoral neck fracture on the left."
    )
    assert write_report(
        Conclusion(Verdict.FRACTURE, Findings(FractureType.UNSPECIFIED), 1, 0.9), Language.DUTCH
    ) == (
        "Bevindingen: Eén opname beoordeeld. Het beeld wijst op een fractuur. "
        "Type en zijde zijn niet bepaald.\n"
        "Conclusie: Vermoeden van een fractuur."
    )


@pytest.mark.parametrize("language", Language)
def test_it_states_exactly_what_was_predicted(language):
    for conclusion in CONCLUSIONS:
        report, findings = write_report(conclusion, language), conclusion.findings
        for words, predicted in {
            "neck|collum": findings.fracture is FractureType.NECK,
            "trochant": findings.fracture is FractureType.TROCHANTERIC,
            "left|linker": findings.side is Side.LEFT,
            "right|rechter": findings.side is Side.RIGHT,
            "displaced|gedisloceerd": findings.displaced is not None,
            "non-displaced|niet-gedisloceerd": findings.displaced is False,
            "arthrosis|artrose": findings.arthrosis is not None,
            "not ruled out|niet uitgesloten": conclusion.verdict in (Verdict.NOT_CLEARED, Verdict.UNCERTAIN),
        }.items():
            assert bool(re.search(words, report)) == predicted, report


@pytest.mark.parametrize("language", Language)
def test_synthetic_originals_share_no_phrase_with_it_and_their_language_is_recognised(language):
    def phrases(reports):
        # Both must call a fracture by its name; it is the words around the name that must differ.
        parts = (part for report in reports for part in re.split(rf"[.:\n]|{DIAGNOSIS}", report.lower()))
        runs = [re.findall(r"\w+", part) for part in parts]
        return {tuple(words[start : start + 3]) for words in runs for start in range(len(words) - 2)}

    originals = [draw_case(7, index, language=language).report for index in range(500)]
    assert phrases(originals) & phrases(write_report(each, language) for each in CONCLUSIONS) == set()
    assert set(map(guess_language, originals)) == {language}
