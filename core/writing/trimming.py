"""Cutting a radiologist's sentence down to what a classifier could vouch for, where the grammar survives."""

import re

from core.writing.check import read_back, sentence_faults, unsupported_spans
from core.writing.wording import IN_ITS_PLACE
from domain.findings import Statement

_LIST_MARK = re.compile(r"^(?:\d{1,2}[.)]|[-*\u2022])\s*")
_NEXT_CLAUSE = re.compile(r"[,;]| \(| (?:or|and|with|but|en|met|maar|noch|nor)(?= )")
_DUTCH_OR = re.compile(r"(?<=tuur) of(?= )")  # elsewhere "of" is English
_BEFORE_AN_ADJECTIVE = re.compile(
    r"(?:^|\b(?:an?|the|no|de|het|een|geen) |[a-z](?:ed|de|te|ft|ht|er),? )$", re.IGNORECASE
)
_ARTICLE = re.compile(r"\b([Aa])n? (?=(\w))")


def trimmed(sentence: str, statement: Statement) -> str | None:
    """The longest start of it that passes the check once unsupported adjectives are gone."""
    sentence = _LIST_MARK.sub("", sentence).rstrip(".")
    cuts = {found.start() for pattern in (_NEXT_CLAUSE, _DUTCH_OR) for found in pattern.finditer(sentence)}
    for end in sorted({len(sentence), *cuts}, reverse=True):
        shorter = _without_asides(f"{sentence[:end]}.", statement)
        if shorter.count("(") == shorter.count(")") and not sentence_faults(shorter, statement):
            return shorter
    return None


def _without_asides(sentence: str, statement: Statement) -> str:
    """As in "a comminuted fracture", "the left femur" and "collumfractuur links."."""
    while shorter := next(
        filter(None, (_without(sentence, *span) for span in unsupported_spans(sentence, statement))), None
    ):
        sentence = _ARTICLE.sub(lambda a: f"{a[1]}{'n' * (a[2] in 'aeiou')} ", shorter)
    return sentence


def _without(sentence: str, start: int, end: int) -> str | None:
    mentions = read_back(sentence).mentions
    before, word, after = sentence[:start], sentence[start:end], sentence[end:]
    within = [each for each in mentions if start <= each.start and each.end <= end]
    if word.lower() in IN_ITS_PLACE and after.startswith(" fracture"):
        return before + IN_ITS_PLACE[word.lower()] + after
    if len(within) > 1 or any(each.concept_id == "bilateral" for each in within):
        return None  # a compound, or a plural that needs its "both"
    gap = re.match(r",? (?:proximale? )?", after)
    goes_on = gap and any(each.start <= end + gap.end() < each.end for each in mentions)
    if gap and goes_on and _BEFORE_AN_ADJECTIVE.search(before):
        return before + after.lstrip(", ")
    is_a_side = any(each.concept_id in ("left", "right") for each in within)
    if is_a_side and after[:1] in ".," and any(each.end == len(before.rstrip()) for each in mentions):
        return before.rstrip() + after
    return None
