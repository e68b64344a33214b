"""Where a known header stands as a header, and not as a word in a sentence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, compress, count
from typing import NamedTuple

from core.reports.headers import HEADER_WORD, Headers, SectionKind, header_hints
from core.reports.spelling import fold

_folded = lru_cache(maxsize=50_000)(fold)
_ASCII_WORD = re.compile("([A-Za-z0-9]+)")  # HEADER_WORD for plain ASCII, and quicker
_BETWEEN_WORDS = re.compile(r"[ \t\xa0./&(),'\u2019-]{1,4}")
_DECORATION = " \t\xa0*_#=[-\u2022>"
_CLOSING = re.compile(
    r"[ \t\xa0*_=\])]{0,40}(?:(?P<colon>\.?:[*_-]{0,2})|(?P<dash>[-\u2013;](?=\s))|(?P<alone>\.?[\r\n]|\Z))?"
)
_LIST_NUMBER = re.compile(r"(?:^|\n)\d[.)]$")
_LOOK_BACK = 40
_LOOK_AHEAD = 160


class FoundHeader(NamedTuple):
    kind: SectionKind
    header: str
    start: int  # with its decoration
    end: int  # after its colon


class _Style(NamedTuple):
    one_case: bool  # all capitals or none, so that capitals mark nothing
    has_full_stops: bool


def find_headers(text: str, headers: Headers) -> Iterator[FoundHeader]:
    parts = (_ASCII_WORD if text.isascii() else HEADER_WORD).split(text)  # word n is part 2n + 1
    keys = list(map(_folded, parts[1::2]))
    ends = list(accumulate(map(len, parts)))
    style = _Style(one_case=text.isupper() or text.islower(), has_full_stops="." in text)
    position = 0
    for first in compress(count(), map(headers.phrases.following.__contains__, keys)):
        start = ends[2 * first]
        if start < position:
            continue
        follows_small_letter = start > 1 and text[start - 1] == " " and text[start - 2].islower()
        if (
            follows_small_letter
            and not style.one_case
            and text[start].islower()
            and ":" not in text[start : start + _LOOK_AHEAD]
        ):
            continue  # a word in a sentence
        for last, kind in reversed(_known_from(first, keys, parts, headers)):
            end = ends[2 * last + 1]
            if (not start or text[start - 1] == "\n") and text.startswith(": ", end):  # most headers
                position = end + 1
                yield FoundHeader(kind, text[start:end], start, position)
                break
            previous, following = (
                keys[first - 1] if first else "",
                "".join(parts[2 * last + 3 : 2 * last + 4]),
            )
            words = _Words(previous, text[start:end], keys[last], following)
            if bounds := _bounds(text, position, start, end, words, style):
                position = bounds[1]
                yield FoundHeader(kind, words.header, *bounds)
                break


def _known_from(
    first: int, keys: list[str], parts: list[str], headers: Headers
) -> list[tuple[int, SectionKind]]:
    """The last word and the kind of each header that starts at this word, shortest first."""
    known, node = [], headers.phrases
    for last in range(first, len(keys)):
        following = node.following.get(keys[last])
        if following is None or (last > first and not _BETWEEN_WORDS.fullmatch(parts[2 * last])):
            break
        node = following
        if node.meaning:
            known.append((last, node.meaning))
    return known


class _Words(NamedTuple):
    previous: str  # folded
    header: str
    last: str  # of the header, folded
    following: str


def _bounds(
    text: str, position: int, start: int, end: int, words: _Words, style: _Style
) -> tuple[int, int] | None:
    """Where the header starts and ends with its decoration, if it is one. The last ended at `position`."""
    closing = _CLOSING.match(text, end)
    assert closing is not None  # every part of the pattern is optional
    lead_start = max(position, start - _LOOK_BACK)
    before = text[lead_start:start].rstrip(_DECORATION)
    numbered = _LIST_NUMBER.search(before) if before[-2:-1].isdigit() else None
    opens_line = not before or before[-1] in "\r\n" or numbered is not None
    opens_sentence = opens_line or before[-1] in ".?!;|"
    if opens_sentence and closing.lastgroup in ("colon", "dash"):
        is_header = True
    elif opens_line and closing.lastgroup == "alone":
        is_header = words.header[0].isupper() or (style.one_case and "." not in closing[0])
    else:
        is_header = _is_header_in_a_line(words, closing.lastgroup, opens_sentence, style)
    return (
        (lead_start + (numbered.start() if numbered else len(before)), closing.end()) if is_header else None
    )


def _is_header_in_a_line(words: _Words, closing: str | None, opens_sentence: bool, style: _Style) -> bool:
    is_plain, is_capitalised = words.last in header_hints("plain"), words.header[0].isupper()
    follows_qualifier = not opens_sentence and words.previous in header_hints("not_after")
    if closing == "colon":
        return not follows_qualifier and (is_plain or (is_capitalised and not style.one_case))
    if style.one_case:
        in_sentence = follows_qualifier or _folded(words.following) in header_hints("not_before")
        is_set_apart = opens_sentence or not style.has_full_stops
        return is_plain and is_set_apart and not in_sentence and closing != "alone"
    if words.header.isupper() and len(words.header) > 3:
        return (is_plain and not follows_qualifier) or (opens_sentence and words.following.istitle())
    return is_plain and opens_sentence and is_capitalised and words.following[:1].isupper()
