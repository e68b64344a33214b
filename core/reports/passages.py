"""A report taken apart: sections, sentences and statements, with ConText's mark on every word."""

from bisect import insort
from collections import deque
from collections.abc import Set
from dataclasses import dataclass
from operator import attrgetter

from core.reports.bare_classes import bare_classes
from core.reports.context import Marks, mark_scopes
from core.reports.cues import TRIGGERS, Hit, ReportLanguage, Role
from core.reports.lexicon import Lexicon
from core.reports.sections import NARRATIVE, Section
from core.reports.statements import Sentence, Statement, sentences
from core.reports.words import Words

_role = attrgetter("role")


@dataclass(slots=True)
class Passage:
    """One section, from word `start` up to word `end`."""

    section: Section
    start: int
    end: int
    hits: list[Hit]
    roles: set[Role]
    sentences: list[Sentence]  # of the narrative, and of any other section with a trigger


@dataclass(slots=True)
class Parse:
    words: Words
    language: ReportLanguage | None
    marks: Marks
    marked_by: dict[int, Hit]  # for each marked word, its trigger
    passages: list[Passage]
    narrative: list[Passage]  # the findings and the conclusion

    def statements(self) -> list[Statement]:
        """Of the narrative."""
        sentences = (sentence for passage in self.narrative for sentence in passage.sentences)
        return [each for sentence in sentences for each in sentence.statements()]

    def statements_about(self, roles: Set[Role]) -> list[tuple[Hit, Statement]]:
        """Those of the narrative whose anchor has one of these roles, each after its anchor."""
        return [
            (each.anchor, each)
            for passage in self.narrative
            if not roles.isdisjoint(passage.roles)
            for sentence in passage.sentences
            if not roles.isdisjoint(map(_role, sentence.hits))
            for each in sentence.statements()
            if each.anchor and each.anchor.role in roles
        ]


def parse(text: str, sections: list[Section], lexicon: Lexicon) -> Parse:
    words, bounds = Words(), [0]
    width = max(map(len, text.split("\n")))
    for section in sections:
        lexicon.splitter.add(words, text, section.start, section.end, width)
        bounds.append(len(words.keys))
    language, classes = words.language, deque(bare_classes(words, lexicon))
    parsed = Parse(words, language, [None] * len(words.keys), {}, [], [])
    for section, start, end in zip(sections, bounds, bounds[1:], strict=False):
        hits = lexicon.hits(words.keys, start, end, language)
        while classes and classes[0].start < end:
            insort(hits, classes.popleft(), key=attrgetter("start"))
        roles = set(map(_role, hits))
        has_triggers, is_narrative = not TRIGGERS.isdisjoint(roles), section.kind in NARRATIVE
        divided = sentences(hits, start, end) if has_triggers or is_narrative else []
        for sentence in divided if has_triggers else ():
            if not TRIGGERS.isdisjoint(map(_role, sentence.hits)):
                mark_scopes(sentence, parsed.marks, parsed.marked_by)
        passage = Passage(section, start, end, hits, roles, divided)
        parsed.passages.append(passage)
        if is_narrative:
            parsed.narrative.append(passage)
    return parsed
