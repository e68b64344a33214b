"""Telling a break once, where the findings and the conclusion both state it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, takewhile

from core.reports.reading import Span
from core.summaries.facts import Fact, Link, Sentence
from core.summaries.glossary import Kind

_SETTING_APART = ("old", "unhealed", "healing", "treated", "other")  # one break from another at its site
_OF_THEIR_OWN = (Kind.FINDING, Kind.STEP, Kind.CLAIM, Kind.REMARK)


@dataclass(eq=False)
class Point:
    """One fact that is to be told, or else a sentence that is to be quoted."""

    sentence: Sentence
    fact: Fact | None
    also_in: list[Span] = field(default_factory=list)


@dataclass(eq=False)
class _Break:
    """With what is said of it right after."""

    head: Point
    fact: Fact
    details: dict[Point, Fact]
    stands_alone: bool  # no later words depend on its place in the text


def with_each_break_once(points: Sequence[Point]) -> list[Point]:
    """What the later mention adds moves up to the first. Where either could mean two, both stay."""
    breaks = [_break(points[at:], fact) for at, point in enumerate(points) if (fact := _broken(point))]
    pairs = [pair for pair in combinations(breaks, 2) if _may_be_one(*pair)]
    partners = Counter(each for pair in pairs for each in pair)
    kept = list(points)
    for first, later in pairs:
        if partners[first] == partners[later] == 1 and _can_be_joined(first, later):
            kept = [point for point in kept if point is not later.head and point not in later.details]
            after = kept.index([first.head, *first.details][-1]) + 1
            kept[after:after] = _join(first, later)
    return kept


def _broken(point: Point) -> Fact | None:
    fact = point.fact
    return fact if fact and fact.term.is_a("fracture") and fact.certainty.asserts else None


def _break(points: Sequence[Point], fact: Fact) -> _Break:
    head = points[0]
    rest = list(takewhile(lambda point: point.sentence.section is head.sentence.section, points[1:]))
    details = {point: point.fact for point in takewhile(_describes, rest) if point.fact}
    is_leant_on = any(_leans_on(fact, point) for point in rest[len(details) :][:1])
    return _Break(head, fact, details, fact.link is Link.NONE and not is_leant_on)


def _describes(point: Point) -> bool:
    if (fact := point.fact) is None or fact.term.kind not in (Kind.FEATURE, Kind.GRADE):
        return False
    if fact.owner:
        return fact.owner.term.is_a("fracture")
    return fact.term.subject in ("pieces", "broken_bone") and not fact.side


def _leans_on(broken: Fact, point: Point) -> bool:
    """As "or a lesion" does, and as a quoted "It is spiral" may."""
    if point.fact is None:
        return all(fact.term.kind not in _OF_THEIR_OWN for fact in point.sentence.facts)
    is_listed = point.fact.link is Link.AND and bool(broken.sites)
    return point.fact.term.kind is Kind.FEATURE or not (point.fact.link is Link.NONE or is_listed)


def _may_be_one(first: _Break, later: _Break) -> bool:
    one, other = first.fact, later.fact
    return (
        first.head.sentence.section is not later.head.sentence.section
        and all(one.has(each) == other.has(each) for each in _SETTING_APART)
        and (_is_as_exact(one, other) or _is_as_exact(other, one))
    )


def _is_as_exact(one: Fact, other: Fact) -> bool:
    """In its kind, side and places."""
    places = (place for place in other.places if not place.term.vague)
    return (
        one.term.is_a(other.term.id)
        and other.side in (None, one.side)
        and all(
            any(own.term.is_a(place.term.id) and own.relation == place.relation for own in one.places)
            for place in places
        )
    )


def _can_be_joined(first: _Break, later: _Break) -> bool:
    """A difference in certainty, number, size or degree is the report's own, and must show."""
    one, other = first.fact, later.fact
    is_contradicted = any(
        own.term is its.term and own.certainty is not its.certainty
        for own in first.details.values()
        for its in later.details.values()
    )
    return (
        later.stands_alone
        and one.link is Link.NONE
        and (one.certainty, one.plural) == (other.certainty, other.plural)
        and (one.side == other.side or len(one.sides | other.sides) < 2)
        and _joined(one, other) is not None
        and not is_contradicted
    )


def _joined(one: Fact, other: Fact) -> Fact | None:
    """The first, with what the other adds to it."""
    adjectives = list(dict.fromkeys([*one.adjectives, *other.adjectives]))
    sizes = list(dict.fromkeys([*one.sizes, *other.sizes]))
    if len(sizes) > 1 or len({each.scale for each in adjectives if each.scale}) > 1:
        return None
    asides = list(dict.fromkeys([*one.asides, *other.asides]))
    return replace(one, adjectives=adjectives, sizes=sizes, asides=asides)


def _join(first: _Break, later: _Break) -> list[Point]:
    """Completes the first mention's points, and gives those of the later one that are new."""
    exact, vaguer = (first, later) if _is_as_exact(first.fact, later.fact) else (later, first)
    first.head.fact = _joined(exact.fact, vaguer.fact)
    first.head.also_in.append(later.head.sentence.span)
    new = []
    for point, fact in later.details.items():
        twins = ((own, _joined(told, fact)) for own, told in first.details.items() if told.term is fact.term)
        twin, joined = next(twins, (None, None))
        if twin and joined:
            twin.fact = joined
            twin.also_in.append(point.sentence.span)
        else:
            new.append(point)
    return new
