"""Whether a full stop, a line break or a question mark ends a sentence."""

import re
from dataclasses import dataclass
from functools import cached_property

from core.reports.spelling import fold

LEADING_QUESTION = "qqq"  # stands for the question mark in "?fracture"; triggers.toml lists it
NARROWEST_WRAP = 28
_REACH = 200
_LAST_WORD = re.compile(r"(\w{1,20}|\S)$")
_NEXT_LINE = re.compile(r"[ \t]{0,40}(?:(?P<bullet>[-*\u2022\u2013]|\d\d?[.)]\s|\r?\n)|(?P<word>\w{1,60}))?")
_FULL_STOP_AHEAD = re.compile(r"[^.:?]*+[.?]")
_SMALL_LETTER_AHEAD = re.compile(r" ?[a-zäöü\d#,(]")
_BEFORE_A_NOUN = re.compile(r"(?:^|[.:,]\s|\b(?:de[rsmn]|die|das|im|am|the|of|de|het)\s)\w+$", re.IGNORECASE)
_LEADING_QUESTION = re.compile(r"(?<![\w#)?])\?+[\w#]|(?:^|(?<=[.,:;]\s)|(?<=\n))\? [\w#]")


@dataclass(frozen=True)
class SentenceEnds:
    """All its words are folded."""

    linking: frozenset[str]  # neither end nor begin a sentence
    shortened: frozenset[str]  # their full stop never ends one
    shortened_last: frozenset[str]  # theirs may

    @cached_property
    def doubtful(self) -> frozenset[str]:
        """After any other word, a full stop ends the sentence."""
        return self.shortened | self.shortened_last

    def meaning(self, mark: str, text: str, position: int, last_word: str, width: int) -> str:
        """The word or mark that stands for this one, if any. `width` is the longest line's."""
        if mark == "?":
            return LEADING_QUESTION if _LEADING_QUESTION.match(text, position) else mark
        if mark == "\n":
            return "" if self._is_wrapped(text, position, width) else "."
        if last_word in self.shortened_last:
            before = text[max(0, position - 12) : position]
            return (
                "" if _SMALL_LETTER_AHEAD.match(text, position + 1) or _BEFORE_A_NOUN.search(before) else "."
            )
        return "" if last_word in self.shortened else "."

    def _is_wrapped(self, text: str, position: int, width: int) -> bool:
        """Tells a line that was only full from the end of an item in a list."""
        line = text[max(0, position - _REACH) : position].rpartition("\n")[2].rstrip()
        following = _NEXT_LINE.match(text, position + 1)
        last = _LAST_WORD.search(line[-20:])
        if last is None or following is None or following["bullet"]:
            return line.endswith(":")
        word = following["word"] or ""
        if fold(last[1]) in self.linking or last[1] in ",-:/":
            return True
        is_full = width >= NARROWEST_WRAP and len(line) + len(word) + 1 >= 0.9 * width
        ahead = text[position : position + _REACH]
        if word.islower():
            # A list in small letters has short lines, or no full stops.
            return fold(word) in self.linking or ("." in ahead and (is_full or not line.islower()))
        return is_full and _FULL_STOP_AHEAD.match(ahead) is not None
