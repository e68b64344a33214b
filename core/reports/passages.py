"""A report taken apart: sections, sentences and statements, with ConText's mark on every word."""

from dataclasses import dataclass

from core.reports.context import Marks, mark_scopes
from core.reports.cues import TRIGGERS, Hit, ReportLanguage, Role
from core.reports.lexicon import Lexicon
from core.reports.sections import NARRATIVE, Section
from core.reports.statements import Sentence, Statement, sentences, statements
from core.reports.words import Words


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
    passages: list[Passage]
    narrative: list[Passage]  # the findings and the conclusion

    def statements(self) -> list[Statement]:
        """Of the narrative."""
        sentences = (sentence for passage in self.narrative for sentence in passage.sentences)
        return [each for sentence in sentences for each in sentence.statements]


def parse(text: str, sections: list[Section], lexicon: Lexicon) -> Parse:
    words, bounds = Words(), [0]
    width = max(map(len, text.split("\n")))
    for section in sections:
        lexicon.splitter.add(words, text, section.start, section.end, width)
        bounds.append(len(words.keys))
    language, plain = words.language, Role.PLAIN
    marks: Marks = [None] * len(words.keys)
    passages = []
    for section, start, end in zip(sections, bounds, bounds[1:], strict=False):
        hits = [
            Hit(cue.role, cue.value, cue.concept, first, last)
            for meanings, first, last in lexicon.cues.find(words.keys, start, end)
            if (cue := meanings.get(language) or meanings[None]).role is not plain
        ]
        passage = Passage(section, start, end, hits, {hit.role for hit in hits}, [])
        has_triggers = not TRIGGERS.isdisjoint(passage.roles)
        is_read = has_triggers or section.kind in NARRATIVE
        for sentence, first, last in sentences(hits, start, end) if is_read else ():
            passage.sentences.append(Sentence(statements(sentence), first, last))
            if has_triggers:
                mark_scopes(sentence, first, last, marks)
        passages.append(passage)
    return Parse(
        words, language, marks, passages, [each for each in passages if each.section.kind in NARRATIVE]
    )
