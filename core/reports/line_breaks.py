"""Telling the end of an item in a list from a line that was only full."""

import re

from core.reports.spelling import fold

NARROWEST_WRAP = 28
_REACH = 200
_LAST_WORD = re.compile(r"(\w+|\S)\s*$")
_NEXT_LINE = re.compile(r"[ \t]{0,40}(?:(?P<bullet>[-*\u2022\u2013]|\d\d?[.)]\s|\r?\n)|(?P<word>\w+))?")
_FULL_STOP_AHEAD = re.compile(r"[^.:]*\.")


def ends_sentence(text: str, position: int, width: int, linking: frozenset[str]) -> bool:
    """`width` is the longest line's, and `linking` holds words that neither end nor begin a sentence."""
    line = text[max(0, position - _REACH) : position].rpartition("\n")[2].rstrip()
    following = _NEXT_LINE.match(text, position + 1)
    if not line or following is None or following["bullet"]:
        return not line.endswith(":")
    last = _LAST_WORD.search(line[-40:])
    word = following["word"] or ""
    if (last and (fold(last[1]) in linking or last[1] in ",-:/")) or (
        word.islower() and fold(word) in linking
    ):
        return False
    if width < NARROWEST_WRAP or _FULL_STOP_AHEAD.match(text, position, position + _REACH) is None:
        return True
    is_full = len(line) + len(word) + 1 >= 0.9 * width
    return not (is_full or (word.islower() and not line.islower()))
