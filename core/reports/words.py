"""A text as a row of folded words and marks, each with its place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from core.reports.cues import ReportLanguage
from core.reports.sentence_ends import SentenceEnds
from core.reports.spelling import fold
from core.reports.vocabulary import Vocabulary

_TOKEN = re.compile(
    r"""\ ?+(                                              # quicker than failing at each space
      [A-Za-z]{2,}+(?:(?=[ ,:])|(?<=\w{3})(?=\.))          # most words, the quick way
    | [\n.,;:?!/&+(\u2022]
    | (?i:[vz]\.\ ?[an]|(?:[a-z]\.){1,3}[a-z]|st\.p)\b\.?  # V. a., t.h.v.
    | (?i:re-[a-z]{3,}+)                                   # re-fracture, which is not "rechts"
    | \d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b                      # a date, which is no year of injury
    | [^\W_][\w\u0300-\u036f\u00ad]*+(?:(?:(?<=\d)[.,]\d++)++|['\u2019][tT]\b)?
    | \#\d*+                                               # a fracture, or with digits a number
    | (?<=\s)[-\u2013\u2014]++(?=\s) | (?<![^\s])-ve\b
    )""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_AMBIGUOUS_MARKS = frozenset(".\n?")
_LANGUAGES = tuple(ReportLanguage)
_MOST_REMEMBERED = 100_000
_Analysis = tuple[tuple[str, ...], ReportLanguage | None]  # a token's words, and the language that it tells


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
    places: list[re.Match[str]] = field(default_factory=list)  # in group 1; the parts of a compound share one
    votes: list[ReportLanguage] = field(default_factory=list)

    @property
    def language(self) -> ReportLanguage | None:
        counts = [self.votes.count(language) for language in _LANGUAGES]
        most = max(counts)
        return _LANGUAGES[counts.index(most)] if counts.count(most) == 1 else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.places[start].start(1), self.places[end - 1].end()


class Splitter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        ends: SentenceEnds,
        skipped: frozenset[str],
        languages: Mapping[str, ReportLanguage],
    ) -> None:
        self._vocabulary, self._ends, self._skipped, self._languages = vocabulary, ends, skipped, languages
        self._remembered: dict[str, _Analysis] = {}  # quicker than lru_cache

    def add(self, words: Words, text: str, start: int, end: int, width: int) -> None:
        """Append the words of text[start:end]. `width` is the length of the text's longest line."""
        keys, places, votes, remembered = words.keys, words.places, words.votes, self._remembered
        for match in _TOKEN.finditer(text, start, end):
            token = match[1]
            if token in _AMBIGUOUS_MARKS and (token != "." or (keys and keys[-1] in self._ends.doubtful)):
                token = self._ends.meaning(token, text, match.start(1), keys[-1] if keys else "", width)
            pieces, language = remembered.get(token) or self._analyse(token)
            if language:
                votes.append(language)
            for piece in pieces:
                keys.append(piece)
                places.append(match)

    def keys(self, phrase: str) -> list[str]:
        analyses = (self._remembered.get(token) or self._analyse(token) for token in _TOKEN.findall(phrase))
        return [piece for pieces, _ in analyses for piece in pieces]

    def _analyse(self, token: str) -> _Analysis:
        if not token:
            return (), None
        key = _key(token)
        pieces = self._vocabulary.pieces(key)
        language = next(filter(None, map(self._languages.get, (key, *pieces))), None)
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.clear()
        analysis = tuple(piece for piece in pieces if piece not in self._skipped), language
        self._remembered[token] = analysis
        return analysis
