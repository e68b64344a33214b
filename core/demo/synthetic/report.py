"""Dictates the original report, in the habits of one of the hospital's radiologists.

The phrases are in `phrases/`. In them, `[a|b]` is a free choice and `{side}` is the hip in question.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core.demo.synthetic.case import Stream, SyntheticCase, random_stream
from domain.findings import Language

_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@dataclass(frozen=True)
class _Habits:
    layout: int  # which of the language's layouts, from full headers to none
    detail: float  # the chance of mentioning each optional thing
    is_terse: bool = False


_HABITS = {
    "RAD1": _Habits(layout=0, detail=0.85),
    "RAD2": _Habits(layout=1, detail=0.6),
    "RAD3": _Habits(layout=2, detail=0.7),
    "RAD4": _Habits(layout=3, detail=0.3, is_terse=True),
    "RAD5": _Habits(layout=4, detail=0.5),
    "RAD6": _Habits(layout=5, detail=0.15, is_terse=True),
    "RAD7": _Habits(layout=1, detail=0.35, is_terse=True),
    "RAD8": _Habits(layout=6, detail=0.75),
}
RADIOLOGISTS = tuple(_HABITS)


def dictate_report(case: SyntheticCase, language: Language) -> str:
    rng = random_stream(case.seed, case.index, Stream.REPORT)
    habits = _HABITS[str(case.covariates["radiologist"])]
    phrases = _load_phrases(language)
    side, side_adjective, side_letter = phrases[case.imaged_side]

    def say(*topics: str) -> str:
        text = " ".join(phrases[topic][rng.integers(len(phrases[topic]))] for topic in topics)
        text = _CHOICE.sub(lambda choice: str(rng.choice(choice[1].split("|"))), text)
        return text.format(side=side, side_adjective=side_adjective, side_letter=side_letter)

    return phrases["layouts"][habits.layout].format(
        indication=say(*_indication_topics(case)),
        technique=say("technique"),
        findings=say(*_finding_topics(rng, case, habits)),
        conclusion=say(f"{_diagnosis(case)}_conclusion"),
    )


@cache
def _load_phrases(language: Language) -> dict[str, list[str]]:
    return tomllib.loads((Path(__file__).parent / "phrases" / f"{language}.toml").read_text("utf-8"))


def _diagnosis(case: SyntheticCase) -> str:
    if not case.findings.fracture.is_fracture:
        return "intact"
    return f"{case.findings.fracture}_{'displaced' if case.findings.displaced else 'undisplaced'}"


def _indication_topics(case: SyntheticCase) -> list[str]:
    return [
        "fall" if case.covariates["fall"] == "yes" else "no_fall",
        "pain" if case.covariates["pain"] == "yes" else "no_pain",
        "question",
    ]


def _finding_topics(rng: np.random.Generator, case: SyntheticCase, habits: _Habits) -> list[str]:
    topics = [f"{_diagnosis(case)}_terse" if habits.is_terse else _diagnosis(case)]
    if case.pattern and rng.random() < habits.detail + 0.2:
        topics.append(case.pattern.name.lower())

    optional = ["joint", "pelvic_ring", "other_hip", "soft_tissues", *case.patient.incidentals]
    if not case.findings.arthrosis:
        optional.append("no_arthrosis")
    asides = [str(topic) for topic in optional if rng.random() < 0.8 * habits.detail]
    if case.findings.arthrosis:
        asides.append("arthrosis_terse" if habits.is_terse else "arthrosis")
    rng.shuffle(asides)
    # Not everyone leads with the answer.
    preamble = int(rng.random() < 0.25)
    return asides[:preamble] + topics + asides[preamble:]
