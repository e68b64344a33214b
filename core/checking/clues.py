"""From a report to features, each of which remembers its words."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from core.reports.cues import Role
from core.reports.lexicon import Lexicon, listed_phrases
from core.reports.reader import Mention, Reading, Span
from core.reports.sections import NARRATIVE, SectionKind
from core.reports.spelling import fold
from models.checking.predictors import Matrix

SOURCES = {"findings": SectionKind.FINDINGS, "impression": SectionKind.CONCLUSION}
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Clue:
    span: Span
    features: frozenset[str]
    mention: Mention | None = None


def concept_clues(reading: Reading, source: str, lexicon: Lexicon, hidden: Set[int]) -> list[Clue]:
    """A concept brings its ancestors, in the same status. Features hold ids, so they have no language."""
    kinds, clues = _kinds(reading, source), []
    for mention in reading.mentions:
        if mention.section in kinds and hidden.isdisjoint(range(mention.start, mention.end)):
            ids = [mention.concept_id, *(each.id for each in lexicon.ancestors(mention.concept_id))]
            clues.append(
                Clue(
                    Span(mention.start, mention.end),
                    frozenset(f"{each} {mention.status}" for each in ids),
                    mention,
                )
            )
    return clues


def word_clues(reading: Reading, source: str, hidden: Set[int]) -> list[Clue]:
    """Words and pairs of words. They are hashed, as in fastText, so a saved model spells none out."""
    kinds, spans = _kinds(reading, source), []
    for section in (each for each in reading.sections if each.kind in kinds):
        words = [Span(*each.span()) for each in _WORD.finditer(reading.text, section.start, section.end)]
        spans += [*words, *(Span(first.start, last.end) for first, last in pairwise(words))]
    return [
        Clue(span, frozenset({_hashed(reading.text[span.start : span.end])}))
        for span in spans
        if hidden.isdisjoint(range(*span))
    ]


def features_of(clues: Iterable[Clue]) -> set[str]:
    return {feature for clue in clues for feature in clue.features}


def commonest(reports: Iterable[Collection[str]], fewest: int, most: int) -> list[str]:
    """The features that at least `fewest` reports have."""
    counts = Counter(feature for features in reports for feature in features)
    return sorted(
        (each for each in counts if counts[each] >= fewest), key=lambda each: (-counts[each], each)
    )[:most]


def as_matrix(reports: Sequence[Collection[str]], columns: Sequence[str]) -> Matrix:
    places = {name: place for place, name in enumerate(columns)}
    matrix = np.zeros((len(reports), len(columns)), np.float32)
    for row, features in zip(matrix, reports, strict=True):
        row[[places[each] for each in features if each in places]] = 1
    return matrix


def in_words(feature: str, lexicon: Lexicon) -> str:
    identity, status = feature.split()
    return f"{lexicon.concepts[identity].name}, {status}"


@cache
def concepts_with(*roles: Role) -> frozenset[str]:
    return frozenset(cue.concept.id for cue, _, _ in listed_phrases() if cue.concept and cue.role in roles)


def quoted(reading: Reading, spans: Iterable[Span]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(reading.text[start:end].split()) for start, end in spans))


def covered(spans: Iterable[Span]) -> set[int]:
    return {place for span in spans for place in range(*span)}


def _kinds(reading: Reading, source: str) -> Collection[SectionKind]:
    """Where a section is missing, or not yet written, the other stands in for it."""
    kind = SOURCES[source]
    return (kind,) if any(each.kind is kind for each in reading.sections) else NARRATIVE


def _hashed(words: str) -> str:
    return f"{zlib.crc32(' '.join(map(fold, _WORD.findall(words))).encode()):08x}"
