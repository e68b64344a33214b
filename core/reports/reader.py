"""The report reader, for English, Dutch and German."""

from itertools import chain

from core.reports import details
from core.reports.cues import Concept, Hit, Role
from core.reports.diagnosis import diagnose
from core.reports.lexicon import Lexicon, default_lexicon
from core.reports.passages import Parse, Passage, parse
from core.reports.places import side_of
from core.reports.reading import FINDING_NAMES, Mention, Reading, Span, Status
from core.reports.sections import Headers, default_headers, plain_text, split_sections
from domain.errors import CoxaError
from domain.findings import Findings

__all__ = ["MAX_CHARACTERS", "VERSION", "Mention", "Reader", "Reading", "Span", "Status", "read_report"]

VERSION = "1"  # raise it when a report may be read differently, so that stored labels are read again
MAX_CHARACTERS = 1_000_000
_STATUSES = {
    None: Status.AFFIRMED,
    Role.NEGATED: Status.NEGATED,
    Role.HISTORICAL: Status.HISTORICAL,
    Role.SPECULATED: Status.SPECULATED,
    Role.QUESTIONED: Status.SPECULATED,
    Role.HYPOTHETICAL: Status.SPECULATED,
}


class Reader:
    def __init__(self, *, headers: Headers | None = None, lexicon: Lexicon | None = None) -> None:
        self.headers = headers or default_headers()
        self.lexicon = lexicon or default_lexicon()

    def read(self, report: str) -> Reading:
        if len(report) > MAX_CHARACTERS:
            raise CoxaError(f"The report has {len(report):,} characters; the limit is {MAX_CHARACTERS:,}.")
        text = plain_text(report)
        sections = split_sections(text, self.headers)
        parsed = parse(text, sections, self.lexicon)
        diagnosis = diagnose(parsed)
        side_words = details.side(diagnosis.claims, parsed)
        grade = details.grade(diagnosis.claims, parsed)
        displaced, displaced_words = details.displaced(diagnosis.claims, grade, parsed)
        arthrosis, arthrosis_words = details.arthrosis(parsed)
        evidence = (
            diagnosis.evidence,
            side_words,
            displaced_words,
            [grade] if grade else [],
            arthrosis_words,
        )
        return Reading(
            text=text,
            language=parsed.language,
            sections=tuple(sections),
            mentions=tuple(chain.from_iterable(self._mentions(each, parsed) for each in parsed.passages)),
            findings=Findings(diagnosis.fracture, side_of(side_words), displaced, arthrosis),
            uncertain=diagnosis.uncertain,
            grade=grade.concept.name if grade and grade.concept else None,
            evidence={name: _spans(hits, parsed) for name, hits in zip(FINDING_NAMES, evidence, strict=True)},
        )

    def _mentions(self, passage: Passage, parsed: Parse) -> list[Mention]:
        found: list[tuple[Concept, int, int]] = [
            (hit.concept, hit.start, hit.end) for hit in passage.hits if hit.concept
        ]
        if self.lexicon.added.following:
            # RadLex also has "no" and "fracture", which need no second mention.
            taken = {(hit.start, hit.end) for hit in passage.hits if not hit.concept or hit.concept.radlex_id}
            added = self.lexicon.added.find(parsed.words.keys, passage.start, passage.end)
            found += [match for match in added if match[1:] not in taken]
            found.sort(key=lambda match: match[1])
        span, marks, kind = parsed.words.span, parsed.marks, passage.section.kind
        return [
            Mention(
                concept.id, concept.name, concept.radlex_id, *span(start, end), kind, _STATUSES[marks[start]]
            )
            for concept, start, end in found
        ]


def read_report(report: str) -> Reading:
    return Reader().read(report)


def _spans(hits: list[Hit], parsed: Parse) -> tuple[Span, ...]:
    """In order, with those that touch or overlap joined."""
    if not hits:
        return ()
    spans: list[Span] = []
    for start, end in sorted(parsed.words.span(hit.start, hit.end) for hit in hits):
        if spans and start <= spans[-1].end + 1:
            spans[-1] = Span(spans[-1].start, max(end, spans[-1].end))
        else:
            spans.append(Span(start, end))
    return tuple(spans)
