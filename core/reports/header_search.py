"""Where a known header stands as a header, and not as a word in a sentence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.reports.headers import HEADER_WORD, MAX_HEADER_WORDS, Headers, SectionKind, header_hints
from core.reports.spelling import fold

_folded = lru_cache(maxsize=50_000)(fold)
_BETWEEN_WORDS = re.compile(r"[ \t\xa0./&()'-]{1,4}")
_DECORATION = " \t\xa0*_#=[-•>"
_CLOSING = re.compile(
    r"[ \t\xa0*_=\])]{0,40}(?:(?P<colon>:[*_-]{0,2}|[-\u2013;](?=\s))|(?P<alone>\.?[\r\n]|\Z))?"
)
_LOOK_BACK = 40


class FoundHeader(NamedTuple):
    kind: SectionKind
    header: str
    start: int  # with its decoration
    end: int  # after its colon


def find_headers(text: str, headers: Headers) -> Iterator[FoundHeader]:
    keys = list(map(_folded, HEADER_WORD.findall(text)))
    if headers.first_words.isdisjoint(keys):
        return
    words = list(HEADER_WORD.finditer(text))
    one_case = text.isupper() or text.islower()
    position = 0
    for first, key in enumerate(keys):
        if key not in headers.first_words or words[first].start() < position:
            continue
        for last in reversed(range(first, min(first + MAX_HEADER_WORDS, len(keys)))):
            kind = headers.kinds.get(tuple(keys[first : last + 1]))
            if kind and (found := _as_header(words, first, last, kind, one_case, position)):
                position = found.end
                yield found
                break


def _as_header(
    words: list[re.Match[str]], first: int, last: int, kind: SectionKind, one_case: bool, position: int
) -> FoundHeader | None:
    text, start, end = words[first].string, words[first].start(), words[last].end()
    if not all(
        _BETWEEN_WORDS.fullmatch(text, words[i].end(), words[i + 1].start()) for i in range(first, last)
    ):
        return None
    header, closing = text[start:end], _CLOSING.match(text, end)
    assert closing is not None  # every part of the pattern is optional
    lead = text[max(position, start - _LOOK_BACK) : start]
    before = lead.rstrip(_DECORATION)
    numbered = re.search(r"(?:^|\n)\d[.)]$", before)
    opens_line = not before or before[-1] in "\r\n" or numbered is not None
    opens_sentence = opens_line or before[-1] in ".?!;|"
    previous = _folded(words[first - 1][0]) if first and not opens_sentence else ""
    following = words[last + 1][0] if last + 1 < len(words) else ""
    is_plain = _folded(words[last][0]) in header_hints("plain")
    in_sentence = previous in header_hints("not_after") or _folded(following) in header_hints("not_before")

    if closing["colon"] and opens_sentence:
        is_header = True
    elif closing["colon"]:
        stands_out = header[0].isupper() and not one_case
        is_header = (
            ":" in closing[0] and previous not in header_hints("not_after") and (is_plain or stands_out)
        )
    elif closing["alone"] is not None and opens_line:
        is_header = header[0].isupper() or (one_case and "." not in closing[0])
    elif one_case:
        is_header = is_plain and not in_sentence and bool(following) and closing["alone"] is None
    elif header.isupper() and len(header) > 3:
        is_header = is_plain or (opens_sentence and following.istitle())
    else:
        is_header = is_plain and opens_sentence and header[0].isupper() and following[:1].isupper()
    if not is_header:
        return None
    kept = numbered.start() if numbered else len(before)
    return FoundHeader(kind, header, start - len(lead) + kept, closing.end())
