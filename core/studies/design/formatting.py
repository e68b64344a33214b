"""One look for every arm, so that layout cannot tell who wrote a text."""

import re

from core.reports.sections import NARRATIVE, Headers, plain_text, split_sections
from core.studies.protocol import Formatting

_BREAK = re.compile(r"\n[ \t]*\n|(?:^|\n)[ \t]*(?:[-*•–]|\d{1,2}[.)])[ \t]+")  # noqa: RUF001
_SENTENCE_START = re.compile(r"(?<=[.!?] )\w")
_PUNCTUATION = re.compile(r"[.,;:!?](?!\d)")


def frozen(body: str, formatting: Formatting, headers: Headers | None = None) -> str:
    """The text as a study stores it."""
    if formatting is Formatting.AS_WRITTEN:
        return body
    text = plain_text(body)
    sections = [
        text[part.start : part.end] for part in split_sections(text, headers) if part.kind in NARRATIVE
    ]
    passages = (passage for section in sections or [text] for passage in _BREAK.split(section))
    return " ".join(_as_sentences(passage) for passage in passages if passage.strip())


def loses_sections(body: str, formatting: Formatting, headers: Headers | None) -> bool:
    if formatting is Formatting.AS_WRITTEN:
        return False
    return {part.kind in NARRATIVE for part in split_sections(plain_text(body), headers)} == {True, False}


def shown(stored: str, formatting: Formatting) -> str:
    """Capitals go only now: a name that becomes known later is found by them, and taken out."""
    return _PUNCTUATION.sub("", stored).lower() if formatting is Formatting.PLAIN else stored


def _as_sentences(passage: str) -> str:
    passage = " ".join(passage.split())
    shouted = passage.isupper() and len(passage.split()) > 2  # fewer words may be an abbreviation
    if shouted or passage.islower():
        passage = _SENTENCE_START.sub(lambda start: start[0].upper(), passage.lower())
    return passage[0].upper() + passage[1:] + ("" if passage[-1] in ".!?:;," else ".")
