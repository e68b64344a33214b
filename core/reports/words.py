"""A text as a row of folded words and marks, each with its place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import multimode

from core.reports.cues import ReportLanguage
from core.reports.sentence_ends import SentenceEnds
from core.reports.spelling import fold
from core.reports.vocabulary import Vocabulary

_TOKEN = re.compile(
    r"""(?!\ )(?:
      [A-Za-z]{3,}+(?=[ ,.:])                              # most words, the quick way
    | (?i:[vz]\.\ ?[an]|(?:[a-z]\.){1,3}[a-z]|st\.p)\b\.?  # V. a., t.h.v.
    | (?i:re-[a-z]{3,}+)                                   # re-fracture, which is not "rechts"
    | \d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b                      # a date, which is no year of injury
    | [^\W_][\w\u0300-\u036f\u00ad]*+(?:(?:(?<=\d)[.,]\d++)++|['\u2019][tT]\b)?
    | \#\d++                                               # a number, where a bare hash is a fracture
    | (?<=\s)[-\u2013\u2014]++(?=\s) | (?<![^\s])-ve\b
    | [\n.,;:?!/\#&+(\u2022]
    )""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_AMBIGUOUS_MARKS = frozenset(".\n?")


def tokens(phrase: str) -> list[str]:
    """The folded words of a phrase in the lexicon."""
    return [_key(token) for token in _TOKEN.findall(phrase)]


@lru_cache(maxsize=10_000)
def _key(token: str) -> str:
    if not token.strip("-\u2013\u2014"):
        return ","
    if _YEAR.fullmatch(token):
        return "yyyy"
    return fold(token.replace(" ", "").replace("\u2019", "'").rstrip(".") or token)


@dataclass(slots=True)
class Words:
    keys: list[str] = field(default_factory=list)
    places: list[re.Match[str]] = field(default_factory=list)  # the parts of a compound share theirs
    votes: list[ReportLanguage] = field(default_factory=list)

    @property
    def language(self) -> ReportLanguage | None:
        leading = multimode(self.votes)
        return leading[0] if len(leading) == 1 else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.places[start].start(), self.places[end - 1].end()


class Splitter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        ends: SentenceEnds,
        skipped: frozenset[str],
        languages: Mapping[str, ReportLanguage],
    ) -> None:
        self._vocabulary, self._ends, self._skipped, self._languages = vocabulary, ends, skipped, languages
        self._analyse = lru_cache(maxsize=100_000)(self._analyse_anew)

    def add(self, words: Words, text: str, start: int, end: int, width: int) -> None:
        """Append the words of text[start:end]. `width` is the length of the text's longest line."""
        keys, places, analyse = words.keys, words.places, self._analyse
        for match in _TOKEN.finditer(text, start, end):
            token = match[0]
            if token in _AMBIGUOUS_MARKS:
                token = self._ends.meaning(token, text, match.start(), keys[-1] if keys else "", width)
            pieces, language = analyse(token)
            if language:
                words.votes.append(language)
            for piece in pieces:
                keys.append(piece)
                places.append(match)

    def keys(self, phrase: str) -> list[str]:
        return [piece for token in _TOKEN.findall(phrase) for piece in self._analyse(token)[0]]

    def _analyse_anew(self, token: str) -> tuple[tuple[str, ...], ReportLanguage | None]:
        if not token:
            return (), None
        key = _key(token)
        pieces = self._vocabulary.pieces(key)
        language = next(filter(None, map(self._languages.get, (key, *pieces))), None)
        return tuple(piece for piece in pieces if piece not in self._skipped), language
