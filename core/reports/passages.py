"""A report taken apart: sections, sentences and statements, with ConText's mark on every word."""

from dataclasses import dataclass

from core.reports.context import Marks, mark_scopes
from core.reports.cues import Hit, ReportLanguage, Role
from core.reports.lexicon import Lexicon
from core.reports.sections import Section
from core.reports.statements import Statement, sentences, statements
from core.reports.words import Words


@dataclass(slots=True)
class Passage:
    """One section, from word `start` up to word `end`."""

    section: Section
    start: int
    end: int
    hits: list[Hit]
    sentences: list[list[Statement]]


@dataclass(slots=True)
class Parse:
    words: Words
    language: ReportLanguage | None
    marks: Marks
    passages: list[Passage]


def parse(text: str, sections: list[Section], lexicon: Lexicon) -> Parse:
    words, passages = Words(), []
    for section in sections:
        start = len(words.keys)
        lexicon.splitter.add(words, text, section.start, section.end)
        passages.append(Passage(section, start, len(words.keys), [], []))
    language = words.language
    marks: Marks = [None] * len(words.keys)
    for passage in passages:
        for meanings, start, end in lexicon.cues.find(words.keys, passage.start, passage.end):
            cue = meanings.get(language) or meanings[None]
            if cue.role is not Role.PLAIN:
                passage.hits.append(Hit(cue.role, cue.value, cue.concept, start, end))
        for hits, start, end in sentences(passage.hits, passage.start, passage.end):
            passage.sentences.append(statements(hits))
            mark_scopes(hits, start, end, marks)
    return Parse(words, language, marks, passages)
