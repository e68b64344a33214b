"""Telling an English report from a Dutch one, so that the generated report can match it."""

import re

from domain.findings import Language

TELLING_WORDS = {
    Language.ENGLISH: re.compile(
        r"\b(the|and|no|with|without|left|right|hip|neck|fractures?|findings|impression|seen|displaced)\b"
    ),
    Language.DUTCH: re.compile(
        r"\b(de|het|een|en|van|geen|met|zonder|linker|rechter|heup|conclusie|verslag|bekken)\b|fra[ck]tuur\b|artrose\b|disloceerd"
    ),
}


def guess_language(report: str) -> Language | None:
    """None for a tie, which is what other languages and shorthand give."""
    folded = report.casefold()
    english, dutch = (len(TELLING_WORDS[language].findall(folded)) for language in Language)
    return None if english == dutch else Language.ENGLISH if english > dutch else Language.DUTCH
