"""The structured writer: a report that states what the model predicted, and nothing else."""

from dataclasses import dataclass

from domain.findings import Findings, FractureType, Language, Side
from domain.verdicts import Conclusion, Verdict

WRITER = "structured"
VERSION = "1"


@dataclass(frozen=True)
class Wording:
    headings: tuple[str, str]
    views: tuple[str, str]  # one, several
    fracture: str
    types: dict[FractureType, str]
    sides: dict[Side, str]
    displacement: dict[bool, str]
    arthrosis: dict[bool, str]
    # The findings and the conclusion for each verdict.
    verdicts: dict[Verdict, tuple[str, str]]
    # What is left undetermined, by whether the type and the side are known.
    undetermined: dict[tuple[bool, bool], str]

    def report(self, findings: list[str], conclusion: str) -> str:
        return f"{self.headings[0]}: {' '.join(findings)}\n{self.headings[1]}: {conclusion}"


ENGLISH = Wording(
    headings=("Findings", "Conclusion"),
    views=("One view was assessed.", "{count} views were assessed."),
    fracture="fracture",
    types={FractureType.NECK: "femoral neck fracture", FractureType.TROCHANTERIC: "trochanteric fracture"},
    sides={Side.LEFT: "on the left", Side.RIGHT: "on the right", Side.BOTH: "on both sides"},
    displacement={True: "displaced", False: "non-displaced"},
    arthrosis={True: "Signs of arthrosis were detected.", False: "No arthrosis was detected."},
    verdicts={
        Verdict.FRACTURE: ("The appearance suggests a {fracture}.", "Suspected {fracture}."),
        Verdict.UNCERTAIN: (
            "The model could not decide on this examination.",
            "A fracture is not ruled out.",
        ),
        Verdict.NO_FRACTURE: ("No sign of a fracture was detected.", "No fracture detected."),
        Verdict.NOT_CLEARED: (
            "No sign of a fracture was detected, but the model has too little training to clear a hip.",
            "A fracture is not ruled out.",
        ),
        Verdict.REFUSED: ("The model could not assess this examination.", "No assessment was made."),
    },
    undetermined={
        (False, False): "Type and side were not determined.",
        (False, True): "The type was not determined.",
        (True, False): "The side was not determined.",
    },
)
DUTCH = Wording(
    headings=("Bevindingen", "Conclusie"),
    views=("Eén opname beoordeeld.", "{count} opnamen beoordeeld."),
    fracture="fractuur",
    types={FractureType.NECK: "collumfractuur", FractureType.TROCHANTERIC: "trochantere fractuur"},
    sides={Side.LEFT: "aan de linkerzijde", Side.RIGHT: "aan de rechterzijde", Side.BOTH: "aan beide zijden"},
    displacement={True: "gedisloceerde", False: "niet-gedisloceerde"},
    arthrosis={True: "Kenmerken van artrose gedetecteerd.", False: "Geen artrose gedetecteerd."},
    verdicts={
        Verdict.FRACTURE: ("Het beeld wijst op een {fracture}.", "Vermoeden van een {fracture}."),
        Verdict.UNCERTAIN: (
            "Het model komt bij dit onderzoek niet tot een oordeel.",
            "Een fractuur is hiermee niet uitgesloten.",
        ),
        Verdict.NO_FRACTURE: (
            "Er is geen teken van een fractuur gedetecteerd.",
            "Geen fractuur gedetecteerd.",
        ),
        Verdict.NOT_CLEARED: (
            "Er is geen teken van een fractuur gedetecteerd, maar het model is onvoldoende getraind om "
            "een heup vrij te geven.",
            "Een fractuur is hiermee niet uitgesloten.",
        ),
        Verdict.REFUSED: ("Het model kon dit onderzoek niet beoordelen.", "Er is geen beoordeling gegeven."),
    },
    undetermined={
        (False, False): "Type en zijde zijn niet bepaald.",
        (False, True): "Het type is niet bepaald.",
        (True, False): "De zijde is niet bepaald.",
    },
)
WORDINGS = {Language.ENGLISH: ENGLISH, Language.DUTCH: DUTCH}


def write_report(conclusion: Conclusion, language: Language) -> str:
    wording, findings = WORDINGS[language], conclusion.findings
    fracture = _name_fracture(findings, wording) + (f" ({conclusion.grade})" if conclusion.grade else "")
    observed, concluded = (line.format(fracture=fracture) for line in wording.verdicts[conclusion.verdict])
    sentences = [observed]
    if conclusion.verdict is not Verdict.REFUSED:
        sentences.insert(0, wording.views[conclusion.views > 1].format(count=conclusion.views))
        known = (findings.fracture in wording.types, findings.side in wording.sides)
        if conclusion.verdict is Verdict.FRACTURE and not all(known):
            sentences.append(wording.undetermined[known])
        if findings.arthrosis is not None:
            sentences.append(wording.arthrosis[findings.arthrosis])
    return wording.report(sentences, concluded)


def _name_fracture(findings: Findings, wording: Wording) -> str:
    displacement = None if findings.displaced is None else wording.displacement[findings.displaced]
    parts = (
        displacement,
        wording.types.get(findings.fracture, wording.fracture),
        wording.sides.get(findings.side),
    )
    return " ".join(filter(None, parts))
