"""A text as a row of folded words and marks, each with its place."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from core.reports.cues import ReportLanguage
from core.reports.line_breaks import ends_sentence
from core.reports.spelling import fold
from core.reports.vocabulary import Vocabulary

_SHORTENED = "st|stat|evt|evtl|ca|vs|dd|dr|bzw|ggf|mgl|susp|fract|frakt|fx|prox|dist|lat|med|sup|inf|incl|approx|troch|pertroch|disl|gedisl|verd|zust|obl"
_TOKEN = re.compile(
    r"(?=\S|\n)(?:"
    r"(?:[vz]\. ?[an]|(?:[a-z]\.){1,3}[a-z]|st\.p)\b\.?"  # V. a., t.h.v.
    rf"|(?:{_SHORTENED})\.(?= ?(?-i:[a-z\d#])| (?:[lr][ie]\b))|(?:st|stat|dr|ca|vs|bzw|ggf|evtl?|zust|verd|mgl|pertroch|disl|med|lat|prox)\."
    r"|(?:li|re|lt|rt|bds)\.(?= ?(?-i:[a-z,#(]))|(?<=\bde[rsm] )(?:li|re)\.|(?<=\bim )(?:li|re)\."
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b"
    r"|[^\W_][\w\u0300-\u036f\u00ad]*+(?:(?:(?<=\d)[.,]\d++)++|['\u2019]t\b)?"
    r"|(?<![\w?)])\?(?=[\w#])|(?<=[.,:] )\? (?=[\w#])|^\? "
    r"|#\d++|(?<=\s)[-\u2013\u2014]++(?=\s)|\n|[.,;:?!/#&+(\u2022])",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def tokens(phrase: str) -> list[str]:
    """The folded words of a phrase in the lexicon."""
    return [fold(phrase)] if phrase.isalpha() else [_key(token) for token in _TOKEN.findall(phrase)]


def _key(token: str) -> str:
    if len(token) == 1 and not token.isalnum():
        return token
    if _YEAR.fullmatch(token):
        return "yyyy"
    return fold(token.replace(" ", "").replace("\u2019", "'").rstrip("."))


@dataclass(slots=True)
class Words:
    keys: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)  # the parts of a compound share its span
    votes: list[ReportLanguage] = field(default_factory=list)

    @property
    def language(self) -> ReportLanguage | None:
        ranked = Counter(self.votes).most_common(2)
        is_tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
        return ranked[0][0] if ranked and not is_tied else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.spans[start][0], self.spans[end - 1][1]


class Splitter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        skipped: frozenset[str],
        linking: frozenset[str],
        languages: Mapping[str, ReportLanguage],
    ) -> None:
        self._vocabulary, self._skipped, self._linking, self._languages = (
            vocabulary,
            skipped,
            linking,
            languages,
        )
        self._analyse: Callable[[str], tuple[tuple[str, ...], ReportLanguage | None]]
        self._analyse = lru_cache(maxsize=100_000)(self._analyse_anew)

    def add(self, words: Words, text: str, start: int, end: int) -> None:
        """Append the words of text[start:end]."""
        body = text[start:end]
        width = max(map(len, body.splitlines()), default=0) if "\n" in body else 0
        keys, spans, analyse = words.keys, words.spans, self._analyse
        for match in _TOKEN.finditer(body):
            token = match[0]
            left, right = match.span()
            if token == "\n":
                if not ends_sentence(body, left, width, self._linking):
                    continue
                token = "."
            elif token[0] == "?" and _asks_ahead(body, left, right):
                token = "query"
            pieces, language = analyse(token)
            if language:
                words.votes.append(language)
            for piece in pieces:
                keys.append(piece)
                spans.append((start + left, start + right))

    def keys(self, phrase: str) -> list[str]:
        return [piece for token in _TOKEN.findall(phrase) for piece in self._analyse(token)[0]]

    def _analyse_anew(self, token: str) -> tuple[tuple[str, ...], ReportLanguage | None]:
        key = "," if token[0] in "-\u2013\u2014" else _key(token)
        pieces = self._vocabulary.pieces(key)
        language = next(filter(None, map(self._languages.get, (key, *pieces))), None)
        return tuple(piece for piece in pieces if piece not in self._skipped), language


def _asks_ahead(text: str, start: int, end: int) -> bool:
    """British shorthand puts the question mark first: "?fracture"."""
    following = text[end : end + 1]
    return (following.isalnum() or following == "#") and not text[start - 1 : start].isalnum()
