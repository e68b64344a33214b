"""What a report of a fracture should state, by fixed rules that need no training."""

from collections.abc import Iterator
from typing import NamedTuple

from core.checking.clues import concepts_with, covered, quoted
from core.checking.score import Score
from core.reports import details
from core.reports.claims import fracture_claims
from core.reports.cues import ANCHORS, Role
from core.reports.diagnosis import diagnose
from core.reports.lexicon import Lexicon
from core.reports.passages import Parse, parse
from core.reports.places import side_of
from core.reports.reader import Reading, Span, Status
from core.reports.sections import NARRATIVE, SectionKind
from core.reports.stated import is_unexcluded
from domain.checking import Suggestion
from domain.findings import FractureType, Side

GARDEN, AO = Score("Garden"), Score("AO")
# The class to ask for, and what it is of.
CLASSES = {FractureType.NECK: (GARDEN, "femoral neck"), FractureType.TROCHANTERIC: (AO, "trochanteric")}
AO_OF_THE_NECK = "ao_31_b"  # how their ids start; one will do in the place of a Garden stage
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
    if not findings.fracture.is_fracture or _is_only_not_excluded(reading, lexicon):
        return
    words = quoted(reading, evidence)
    mentions = [each for each in reading.mentions if each.section in NARRATIVE]
    if findings.fracture in CLASSES:
        score, site = CLASSES[findings.fracture]
        if not score.is_given(reading) and not any(
            each.concept_id.startswith(AO_OF_THE_NECK) for each in mentions
        ):
            yield Suggestion(score.name, f"Give the {score.name} class of the {site} fracture.", words)
    if covered(evidence) & {each.start for each in mentions if each.concept_id in MIDLINE}:
        return
    if findings.side is Side.UNKNOWN:
        yield Suggestion("side", "State the side of the fracture.", words)
    # A Garden stage says how far it is displaced, also in a sentence of its own.
    is_staged = findings.fracture is FractureType.NECK and GARDEN.is_given(reading)
    if findings.displaced is None and not is_staged:
        yield Suggestion("displacement", "State whether the fracture is displaced.", words)


def _is_only_not_excluded(reading: Reading, lexicon: Lexicon) -> bool:
    """Nobody can class a fracture that is not seen."""
    if not reading.uncertain:
        return False
    return all(map(is_unexcluded, diagnose(parse(reading.text, list(reading.sections), lexicon)).claims))


def _fracture_conflict(reading: Reading, lexicon: Lexicon) -> tuple[_Sided, _Sided] | None:
    """Each section is read on its own. A hip and a pubic ramus may well be broken on different sides."""

    def read(kind: SectionKind) -> tuple[_Sided, Parse]:
        parsed = parse(reading.text, [each for each in reading.sections if each.kind is kind], lexicon)
        diagnosis = diagnose(parsed)
        sides = details.side(diagnosis.claims, parsed) if diagnosis.claims else []
        spans = [Span(*parsed.words.span(each.start, each.end)) for each in sides]
        return _Sided(diagnosis.fracture, side_of(sides), spans), parsed

    (first, findings), (last, conclusion) = map(read, NARRATIVE)
    types = {first.fracture, last.fracture} - {FractureType.UNSPECIFIED}
    is_one = len(types) < 2 or FractureType.OTHER not in types
    # Other fractures on both sides may be of two bones, of which a conclusion names the one that matters.
    vague = {Side.UNKNOWN, Side.BOTH} if FractureType.OTHER in types else {Side.UNKNOWN}
    if not is_one or len({first.side, last.side} - vague) < 2:
        return None
    # Of several fractures, the two may just have put different ones first.
    is_explained = (first.side is not Side.BOTH and _has_too(findings, last)) or (
        last.side is not Side.BOTH and _has_too(conclusion, first)
    )
    return None if is_explained else (first, last)


def _has_too(section: Parse, wanted: _Sided) -> bool:
    places = [
        claim.place
        for passage in section.narrative
        for claim in fracture_claims(passage, section)
        if claim.anchor.role is Role.FRACTURE and claim.mark in (None, Role.SPECULATED)
    ]
    fitting = (each for each in places if wanted.fracture in (each.fracture_type, FractureType.UNSPECIFIED))
    return side_of([hit for each in fitting for hit in each.sides]) in (wanted.side, Side.BOTH)


def _plain_conflict(reading: Reading) -> tuple[_Sided, _Sided] | None:
    """Without a fracture: each section names one side only, and affirms or denies the same thing of it."""
    if reading.findings.fracture.is_fracture:
        return None
    sections, said = [], []
    for kind in NARRATIVE:
        mentions = [each for each in reading.mentions if each.section is kind]
        sides = [each for each in mentions if each.concept_id in ("left", "right", "bilateral")]
        is_one_sided = {each.concept_id for each in sides} in ({"left"}, {"right"})
        if not is_one_sided:
            return None
        sections.append(
            _Sided(FractureType.NONE, Side(sides[0].concept_id), [Span(sides[0].start, sides[0].end)])
        )
        status = Status.NEGATED if sides[0].status is Status.NEGATED else Status.AFFIRMED
        said.append({(each.concept_id, status) for each in mentions if each.status is status})
    first, last = sections
    is_shared = {concept for concept, _ in said[0] & said[1]} & concepts_with(*ANCHORS - {Role.NORMAL})
    return (first, last) if first.side is not last.side and is_shared else None
