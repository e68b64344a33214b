"""Telling anything but a break once, where a report states it twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, takewhile

from core.summaries.facts import Certainty, Fact, Link
from core.summaries.glossary import Kind
from core.summaries.repeats import SETTING_APART, Point, is_as_placed, joined, refers_back

_TOLD_ONCE = (Kind.FINDING, Kind.STATE, Kind.STEP, Kind.REMARK)
_ABOUT_THE_WHOLE_FILM = ("fracture", "osteopenia", "osteoporosis", "well_aligned")


def with_each_finding_once(points: Sequence[Point]) -> list[Point]:
    """The first mention stays, unless only it can go. Where either could mean two, both stay."""
    kept = _without_echoes(points)
    facts = {point: point.fact for point in kept if point.fact and _is_told_once(point.fact)}
    pairs = [
        (first, later)
        for first, later in combinations(facts, 2)
        if (first.sentence.section is not later.sentence.section or facts[first].certainty.is_denial)
        and _may_be_one(facts[first], facts[later])
        and _agree(_setting(first, kept), _setting(later, kept))
    ]
    partners = Counter(each for pair in pairs for each in pair)
    sure = [(first, later) for first, later in pairs if partners[first] == partners[later] == 1]
    # From the end, as what leans on a mention may be a repeat too.
    for first, later in sorted(sure, key=lambda pair: -kept.index(pair[1])):
        for staying, going in ((first, later), (later, first)):
            both, mention = _as_one(facts[staying], facts[going]), _mention(going, kept)
            is_covered = _features(mention) <= _features(_mention(staying, kept))
            if both and is_covered and not _is_needed(facts[going], mention, kept):
                staying.fact = both
                staying.also_in += [span for each in mention for span in (each.sentence.span, *each.also_in)]
                kept = [point for point in kept if point not in mention]
                break
    return kept


def _without_echoes(points: Sequence[Point]) -> list[Point]:
    """After "a left prosthesis", "the prosthesis is loose" tells of no second one."""
    kept: list[Point] = []
    for point in points:
        if kept and kept[-1].fact and point.fact and _echoes(point.fact, kept[-1].fact):
            kept[-1].also_in.append(point.sentence.span)
        else:
            kept.append(point)
    return kept


def _echoes(fact: Fact, told: Fact) -> bool:
    is_bare = fact.link is Link.NONE and not (fact.side or fact.places or _details(fact))
    is_same = fact.is_abnormal and _may_be_one(told, fact) and _as_one(told, fact) is not None
    return is_bare and is_same and _is_told_once(fact)


def _is_told_once(fact: Fact) -> bool:
    """Not "this fits with arthritis", which says less than "there is arthritis"."""
    is_a_break = fact.term.is_a("fracture") and fact.certainty.asserts
    is_listed = fact.link is Link.AND or (fact.link is Link.OR and fact.certainty.is_denial)
    return (
        (fact.term.kind in _TOLD_ONCE or fact.term.is_a("well_aligned"))
        and (fact.link is Link.NONE or is_listed)
        and not (is_a_break or fact.owner or fact.certainty is Certainty.SUPPOSED)
    )


def _may_be_one(one: Fact, other: Fact) -> bool:
    if one.term is not other.term or any(one.has(each) != other.has(each) for each in SETTING_APART):
        return False
    is_where = _clears if _is_reassuring(one) else _lies_within
    return is_where(one, other) or is_where(other, one)


def _is_reassuring(fact: Fact) -> bool:
    return fact.certainty.is_denial or fact.term.is_a("normal", "well_aligned")


def _lies_within(one: Fact, other: Fact) -> bool:
    """Even a vague place counts: the bones are not the soft tissues."""
    return is_as_placed(one, other) and all(
        any(own.term.is_a(place.term.id) for own in one.places) for place in other.places
    )


def _clears(one: Fact, other: Fact) -> bool:
    """ "No break" does for "no break in the left hip", but "no break in the pubis" is worth its own words."""
    own, its = ({(place.term.id, place.relation) for place in fact.places} for fact in (one, other))
    return one.side in (None, other.side) and (own == its or (not own and its == {("hip", "in")}))


def _as_one(one: Fact, other: Fact) -> Fact | None:
    """Both, in the place of `one`. A difference in certainty, number, size or degree must show."""
    if (one.certainty, one.hedged, one.plural) != (other.certainty, other.hedged, other.plural):
        return None
    if _is_reassuring(one):
        return one if _details(one) <= _details(other) and _clears(one, other) else None
    if one.side != other.side and len(one.sides | other.sides) > 1:
        return None
    if not (_details(one) <= _details(other) or _details(other) <= _details(one)):
        return None
    both = joined(one, other) if _lies_within(one, other) else joined(other, one)
    return both and replace(both, link=one.link)


def _details(fact: Fact) -> frozenset[object]:
    return frozenset([*fact.adjectives, *fact.asides, *fact.qualifiers, *fact.sizes])


def _is_placed(fact: Fact) -> bool:
    return bool(fact.side) or any(site.id != fact.term.home for site in fact.sites)


def _needs_a_setting(fact: Fact) -> bool:
    is_general = fact.term.home or fact.term.is_a(*_ABOUT_THE_WHOLE_FILM)
    return fact.term.kind in (Kind.FINDING, Kind.STATE) and not (is_general or _is_placed(fact))


def _setting(point: Point, points: Sequence[Point]) -> Fact | None:
    """What says where it is. In "a left prosthesis without loosening", the prosthesis does."""
    if not (point.fact and _needs_a_setting(point.fact)):
        return point.fact
    before = reversed(points[: points.index(point)])
    nearby = takewhile(lambda each: each.sentence.section is point.sentence.section, before)
    return next((each.fact for each in nearby if each.fact and _is_placed(each.fact)), None)


def _agree(one: Fact | None, other: Fact | None) -> bool:
    return not (one and other) or is_as_placed(one, other) or is_as_placed(other, one)


def _mention(head: Point, points: Sequence[Point]) -> list[Point]:
    """With the features that its own sentence gives it."""

    def is_its_feature(point: Point) -> bool:
        owner = point.fact.owner if point.fact and point.sentence is head.sentence else None
        return bool(owner and head.fact and owner.term is head.fact.term)

    return [head, *takewhile(is_its_feature, points[points.index(head) + 1 :])]


def _features(mention: Sequence[Point]) -> set[object]:
    return {(fact.term, fact.certainty, _details(fact)) for point in mention[1:] if (fact := point.fact)}


def _is_needed(fact: Fact, mention: Sequence[Point], points: Sequence[Point]) -> bool:
    """By a condition, or by a neighbour that would lose what it is about."""
    sentence, start = mention[0].sentence, points.index(mention[0])
    if any(each.certainty is Certainty.SUPPOSED for each in sentence.facts):
        return True
    before = points[start - 1].fact if start and points[start - 1].sentence is sentence else None
    if before and fact.link is not Link.NONE and _is_placed(fact) and not _is_placed(before):
        return True  # "no break or dislocation in the left hip"
    following = points[start + len(mention) :][:1]
    return any(each.sentence.section is sentence.section and _leans_on(fact, each) for each in following)


def _leans_on(fact: Fact, point: Point) -> bool:
    if (following := point.fact) is None:
        return refers_back(point.sentence)
    if following.term.kind in (Kind.FEATURE, Kind.GRADE) or following.owner:
        return True
    if following.link not in (Link.NONE, Link.AND) and not following.certainty.is_denial:
        return True
    shares_its_place = following.link is not Link.NONE and not _is_placed(following)
    return _is_placed(fact) and (shares_its_place or _needs_a_setting(following))
