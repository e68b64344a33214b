"""The report reader, for English, Dutch and German."""

from operator import attrgetter

from core.reports import details
from core.reports.cues import Hit, Role
from core.reports.diagnosis import diagnose
from core.reports.lexicon import Lexicon, default_lexicon
from core.reports.passages import Parse, Passage, parse
from core.reports.places import side_of
from core.reports.reading import FINDING_NAMES, Mention, Reading, Span, Status
from core.reports.sections import Headers, Section, default_headers, plain_text, split_sections
from domain.errors import CoxaError
from domain.findings import Findings, Side, Statement

__all__ = ["MAX_CHARACTERS", "Mention", "Reader", "Reading", "Span", "Status", "read_report"]

MAX_CHARACTERS = 1_000_000
_STATUSES = {
    None: Status.AFFIRMED,
    Role.NEGATED: Status.NEGATED,
    Role.HISTORICAL: Status.HISTORICAL,
    Role.SPECULATED: Status.SPECULATED,
    Role.QUESTIONED: Status.SPECULATED,
    Role.HYPOTHETICAL: Status.SPECULATED,
}
_DISMISSING = (Role.NEGATED, Role.HISTORICAL)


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
        stated, evidence = _stated(parsed)
        return Reading(
            text=text,
            language=parsed.language,
            sections=tuple(sections),
            mentions=self._mentions(parsed),
            findings=stated.findings,
            uncertain=stated.uncertain,
            grade=stated.grade,
            evidence={
                name: _spans(hits, parsed) if (hits := evidence.get(name)) else () for name in FINDING_NAMES
            },
        )

    def statement(self, text: str, sections: list[Section]) -> Statement:
        """Of a plain text, without the work of placing its concepts and evidence."""
        return _stated(parse(text, sections, self.lexicon))[0]

    def _mentions(self, parsed: Parse) -> tuple[Mention, ...]:
        mentions = []
        span, marks, has_added = parsed.words.span, parsed.marks, bool(self.lexicon.added.following)
        for passage in parsed.passages:
            kind = passage.section.kind
            for hit in self._with_added(passage, parsed) if has_added else passage.hits:
                if concept := hit.concept:
                    start, end = span(hit.start, hit.end)
                    status = _STATUSES[marks[hit.start]]
                    mentions.append(
                        Mention(concept.id, concept.name, concept.radlex_id, start, end, kind, status)
                    )
        return tuple(mentions)

    def _with_added(self, passage: Passage, parsed: Parse) -> list[Hit]:
        added = self.lexicon.added.find(parsed.words.keys, passage.start, passage.end)
        if not added:
            return passage.hits
        # RadLex also has "no" and "fracture", which need no second mention.
        taken = {hit.start: hit.end for hit in passage.hits if not hit.concept or hit.concept.radlex_id}
        role = Role.FINDING
        others = [
            Hit(role, "", concept, start, end) for concept, start, end in added if taken.get(start) != end
        ]
        return sorted(passage.hits + others, key=attrgetter("start"))


def read_report(report: str) -> Reading:
    return Reader().read(report)


def _stated(parsed: Parse) -> tuple[Statement, dict[str, list[Hit]]]:
    """With the words behind each finding."""
    diagnosis = diagnose(parsed)
    arthrosis, arthrosis_words = details.arthrosis(parsed)
    evidence = {"fracture": diagnosis.evidence, "arthrosis": arthrosis_words}
    side, displaced, grade = Side.UNKNOWN, None, None
    if diagnosis.claims:
        evidence["side"] = details.side(diagnosis.claims, parsed)
        side, grade = side_of(evidence["side"]), details.grade(diagnosis.claims, parsed)
        displaced, evidence["displaced"] = details.displaced(diagnosis.claims, grade, parsed)
        evidence["grade"] = [grade] if grade else []
    findings = Findings(diagnosis.fracture, side, displaced, arthrosis)
    named = grade.concept.name if grade and grade.concept else None
    return Statement(findings, named, diagnosis.uncertain), evidence


def _spans(hits: list[Hit], parsed: Parse) -> tuple[Span, ...]:
    """With the "no" or "old" that governs them; in order, and those that touch or overlap joined."""
    triggers = [parsed.marked_by[hit.start] for hit in hits if parsed.marks[hit.start] in _DISMISSING]
    spans: list[Span] = []
    for start, end in sorted(parsed.words.span(hit.start, hit.end) for hit in hits + triggers):
        if spans and start <= spans[-1].end + 1:
            spans[-1] = Span(spans[-1].start, max(end, spans[-1].end))
        else:
            spans.append(Span(start, end))
    return tuple(spans)
