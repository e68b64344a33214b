"""What a report of a fracture should state, by fixed rules that need no training."""

from collections.abc import Iterator
from typing import NamedTuple

from core.checking.clues import concepts_with, covered, quoted
from core.reports import details
from core.reports.cues import ANCHORS, Role
from core.reports.diagnosis import diagnose
from core.reports.lexicon import Lexicon
from core.reports.passages import parse
from core.reports.places import side_of
from core.reports.reader import Reading, Span, Status
from core.reports.sections import NARRATIVE, SectionKind
from domain.checking import Suggestion
from domain.findings import FractureType, Side

# The class to ask for, what it is of, and how the ids of the classes that will do start.
CLASSES = {
    FractureType.NECK: ("Garden", "femoral neck", ("garden_", "ao_31_b")),
    FractureType.TROCHANTERIC: ("AO", "trochanteric", ("ao_31_a",)),
}
MIDLINE = frozenset({"spine", "sacrum"})


class _Sided(NamedTuple):
    """What one section says has a side."""

    fracture: FractureType
    side: Side
    spans: list[Span]


def by_rules(reading: Reading, lexicon: Lexicon) -> Iterator[Suggestion]:
    if conflict := _fracture_conflict(reading, lexicon) or _plain_conflict(reading):
        first, last = conflict
        message = f"The findings say {first.side}, but the conclusion says {last.side}."
        yield Suggestion("side conflict", message, quoted(reading, first.spans + last.spans))
    findings, evidence = reading.findings, reading.evidence["fracture"]
    if not findings.fracture.is_fracture:
        return
    words = quoted(reading, evidence)
    mentions = [each for each in reading.mentions if each.section in NARRATIVE]
    if findings.fracture in CLASSES:
        name, site, accepted = CLASSES[findings.fracture]
        if not any(each.concept_id.startswith(accepted) for each in mentions):
            yield Suggestion(name, f"Give the {name} class of the {site} fracture.", words)
    if covered(evidence) & {each.start for each in mentions if each.concept_id in MIDLINE}:
        return
    if findings.side is Side.UNKNOWN:
        yield Suggestion("side", "State the side of the fracture.", words)
    # A Garden stage says how far it is displaced, also in a sentence of its own.
    is_staged = findings.fracture is FractureType.NECK and any(
        each.concept_id.startswith("garden_") for each in mentions
    )
    if findings.displaced is None and not is_staged:
        yield Suggestion("displacement", "State whether the fracture is displaced.", words)


def _fracture_conflict(reading: Reading, lexicon: Lexicon) -> tuple[_Sided, _Sided] | None:
    """Each section is read on its own. A hip and a pubic ramus may well be broken on different sides."""

    def read(kind: SectionKind) -> _Sided:
        parsed = parse(reading.text, [each for each in reading.sections if each.kind is kind], lexicon)
        diagnosis = diagnose(parsed)
        sides = details.side(diagnosis.claims, parsed) if diagnosis.claims else []
        spans = [Span(*parsed.words.span(each.start, each.end)) for each in sides]
        return _Sided(diagnosis.fracture, side_of(sides), spans)

    first, last = map(read, NARRATIVE)
    types = {first.fracture, last.fracture} - {FractureType.UNSPECIFIED}
    is_one = len(types) < 2 or FractureType.OTHER not in types
    return (first, last) if is_one and len({first.side, last.side} - {Side.UNKNOWN}) == 2 else None


def _plain_conflict(reading: Reading) -> tuple[_Sided, _Sided] | None:
    """Without a fracture: each section names one side only, and they affirm the same thing."""
    if reading.findings.fracture.is_fracture:
        return None
    sections, affirmed = [], []
    for kind in NARRATIVE:
        mentions = [each for each in reading.mentions if each.section is kind]
        sides = [each for each in mentions if each.concept_id in ("left", "right", "bilateral")]
        is_one_sided = {each.concept_id for each in sides} in ({"left"}, {"right"})
        if not is_one_sided or sides[0].status is Status.NEGATED:
            return None
        sections.append(
            _Sided(FractureType.NONE, Side(sides[0].concept_id), [Span(sides[0].start, sides[0].end)])
        )
        affirmed.append({each.concept_id for each in mentions if each.status is Status.AFFIRMED})
    first, last = sections
    is_shared = affirmed[0] & affirmed[1] & concepts_with(*ANCHORS - {Role.NORMAL})
    return (first, last) if first.side is not last.side and is_shared else None
