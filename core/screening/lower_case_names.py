"""Names without capitals. Only their place tells them from other words, so it must leave little doubt."""

import re
from collections.abc import Iterator
from itertools import islice

from core.screening.name_patterns import GREETING, PARTICLES, ROLE, SIGN_OFF, WORD
from core.screening.report_words import is_report_word

# "Verified by fluoroscopy" and "a fall, as reported by neighbours" sign nothing.
_SIGNING = r"""(?i:(?:(?:report|electronically|digitally|digitaal|elektronisch)\ ){0,2}(?:
      (?:signed|reported|dictated|authori[sz]ed|transcribed|finali[sz]ed)(?:\ off)?\ by | signed(?=\ ?:)
    | (?:geautoriseerd|verslagen|gedicteerd|ondertekend|gesuperviseerd)\ door
    | (?:befundet|freigegeben|diktiert|validiert|signiert)\ (?:von|durch) | gez\.
    | (?:radiologist|radioloog|radiolog(?:e|in)|befunder|signature|unterschrift)(?=\ ?:)))"""
_TITLES = r"(?i:(?:drs?|prof|med)(?:\.\ ?|\ )){1,3}"
_OPENING = re.compile(
    rf"""\b(?=[^\W\d_]\S)
    (?: (?P<signature>(?:(?<![^\n])|(?<=[.;\n\ ]\ )){_SIGNING}\ ?:?[\ \t]*+ | {GREETING},?\ ?\r?\n\s{{0,16}}+)
      | {SIGN_OFF}\ ?:?\ *+(?={_TITLES})
    )(?P<title>{_TITLES})?""",
    re.VERBOSE,
)
_PART = re.compile(rf" ?(?P<initials>(?:[^\W\d_]\. ?){{0,3}})(?P<particles>{PARTICLES})(?P<word>{WORD})")
_NO_NAME = re.compile(rf"{ROLE}s?|md|frcr|mbbs|phd|me|who|this|that", re.VERBOSE)
_AFTER_A_NAME = re.compile(r"[ \t]*(?:[,.;(\[\r\nA-Z\d]|\Z)| (?:m\.?d|frcr|on|op|am|at|om|um)\b")
MAX_WORDS = 3


def lower_case_names(report: str) -> Iterator[tuple[int, int]]:
    """A signature that holds nothing else goes whole. After any sign-off, a title vouches for one word."""
    for opening in _OPENING.finditer(report):
        ends = list(islice(_ends_of_words(report, opening.end()), MAX_WORDS))
        if ends and opening["signature"] and _AFTER_A_NAME.match(report, ends[-1]):
            yield opening.end(), ends[-1]
        elif ends and opening["title"]:
            yield opening.end(), ends[0]


def _ends_of_words(report: str, end: int) -> Iterator[int]:
    """For as long as they may be a name's. In "j. van der meer", even a report's word is."""
    while (part := _PART.match(report, end)) and (word := part["word"]).islower():
        if _NO_NAME.fullmatch(word) or (
            is_report_word(word) and not (part["initials"] and part["particles"])
        ):
            return
        yield (end := part.end())
