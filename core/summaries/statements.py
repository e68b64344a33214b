"""From one of the reader's statements to facts: its finding, and each feature of that finding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from core.reports.cues import ANCHORS, Hit, Role
from core.reports.passages import Parse
from core.reports.statements import Statement
from core.summaries.facts import OPPOSITE, Certainty, Fact, Link, Place
from core.summaries.glossary import Kind, Term, term_of, terms
from core.summaries.places import has_rival_sides, is_plural, joint_side, places_in, sides_in

_JOINTS = (Role.AND, Role.COMMA, Role.WITH)
_HEADING_ENDS = (Role.COLON, Role.VERB)
_OWN_FACTS = (Kind.FEATURE, Kind.GRADE)
_THAN = frozenset({"than", "dan"})
_LINKS = {Role.OR: Link.OR, Role.AND: Link.AND, Role.COMMA: Link.AND}


@dataclass
class Stated:
    facts: dict[Hit, Fact] = field(default_factory=dict)  # the finding first
    is_sure: bool = True


def is_a(hit: Hit, *ids: str) -> bool:
    return hit.concept is not None and hit.concept.id in ids


def kind_of(hit: Hit) -> Kind | None:
    return term.kind if (term := term_of(hit)) else None


def read_statement(statement: Statement, parsed: Parse) -> Stated:
    hits, anchor = statement.hits, statement.anchor
    stated, main = Stated(is_sure=not (has_rival_sides(hits) or _tells_sides_apart(hits, parsed))), None
    if anchor and (term := term_of(anchor)):
        main = stated.facts[anchor] = _finding(term, anchor, hits, parsed)
        # The reader takes "avulsion fracture" for one thing, but "tortuous calcified aorta" is two.
        for hit in hits:
            if hit.role in ANCHORS and (other := term_of(hit)) and not other.is_akin(term):
                stated.facts[hit] = _finding(other, hit, hits, parsed)
                stated.is_sure &= all(
                    each.kind is Kind.STATE or each.is_a("calcification") for each in (term, other)
                )
        stated.is_sure &= not _has_two_subjects(hits, anchor)
    for hit in hits:
        if (term := term_of(hit)) and term.kind in _OWN_FACTS:
            feature = _fact(term, hit, parsed)
            if main and anchor and main.certainty.is_denial and not _is_listed(hit, anchor, hits):
                stated.is_sure &= not term.denies and term.subject != "this"
                main.qualifiers.append(feature.term)
                continue
            if anchor and feature.certainty.is_doubt and _trigger(hit, parsed) is _trigger(anchor, parsed):
                feature.certainty = Certainty.ABSENT if term.denies else Certainty.PRESENT
            feature.owner = main
            if not main:
                feature.places, feature.side = places_in(hits, parsed.words.keys), joint_side(sides_in(hits))
            stated.facts[hit] = feature
    for index, hit in enumerate(hits):
        if kind_of(hit) is Kind.ADJECTIVE or hit.role is Role.FURTHER:
            _describe(stated, main, hit, hits[index + 1 :])
    if main and anchor and parsed.marks[anchor.start] is Role.HISTORICAL:
        _date(main, parsed.marked_by[anchor.start])
    return stated


def _tells_sides_apart(hits: Sequence[Hit], parsed: Parse) -> bool:
    """A fact has no room for "both hips, displaced on the left", or for "right worse than left"."""
    sides = set(sides_in(hits)) - {OPPOSITE}
    is_described = any(
        kind_of(hit) in (Kind.ADJECTIVE, *_OWN_FACTS) and parsed.marks[hit.start] is not Role.NEGATED
        for hit in hits
    )
    is_compared = any(
        is_a(hit, "comparing")
        or (sides_in([hit]) and _THAN.intersection(parsed.words.keys[hit.start : hit.end]))
        for hit in hits
    )
    return is_compared or (len(sides) > 1 and is_described)


def _is_listed(feature: Hit, anchor: Hit, hits: Sequence[Hit]) -> bool:
    """ "No fracture or displacement" denies two things, and "no displaced fracture" one."""
    return any(hit.role in _LINKS and anchor.start < hit.start < feature.start for hit in hits)


def _fact(term: Term, hit: Hit, parsed: Parse) -> Fact:
    fact = Fact(terms()[term.means or term.denies or term.id], _certainty(hit, parsed))
    if term.denies:
        opposites = {Certainty.PRESENT: Certainty.ABSENT, Certainty.ABSENT: Certainty.PRESENT}
        fact.certainty = opposites.get(fact.certainty, Certainty.UNLIKELY)
    return fact


def _finding(term: Term, anchor: Hit, hits: Sequence[Hit], parsed: Parse) -> Fact:
    fact, keys = _fact(term, anchor, parsed), parsed.words.keys
    fact.side, fact.plural = joint_side(sides_in(hits)), is_plural(anchor, keys)
    fact.places = _places(term, anchor, hits, keys, fact.side)
    if term.means and term.home and not any(place.term.is_a(term.home) for place in fact.places):
        fact.places.append(Place(terms()[term.home], fact.side))
    for place in fact.places:
        meant = next((term.at[each] for each in term.at if place.term.is_a(each)), None)
        fact.term = terms()[meant] if meant and len(fact.places) == 1 else fact.term
    before = list(takewhile(lambda hit: hit is not anchor, hits))
    if any(is_a(hit, "cause") for hit in before):
        fact.link = Link.CAUSE
    elif any(is_a(hit, "fits") or hit.value == "linking" or _indicates(hit, parsed) for hit in before):
        fact.link = Link.FITS
    elif before:
        fact.link = _LINKS.get(before[len(before) > 1 and before[1].role is Role.OR].role, Link.NONE)
    return fact


def _places(
    term: Term, anchor: Hit, hits: Sequence[Hit], keys: Sequence[str], side: str | None
) -> list[Place]:
    """In "pelvis and left hip: neck fracture", the pelvis is only what was looked at."""
    if term.kind is not Kind.FINDING:
        return places_in(hits, keys)
    cut = max(
        (i for i, hit in enumerate(hits) if hit.role in _HEADING_ENDS and hit.start < anchor.start), default=0
    )
    heading, own = hits[: cut + 1], _without_features(hits[cut:], anchor)
    places = places_in(own, keys)
    if cut and places and not sides_in(own):
        places = [place._replace(side=side) for place in places]
    is_a_title = any(is_a(hit, "view") for hit in heading)
    if not any(not place.term.vague for place in places):
        places = places_in(_without_features(hits, anchor), keys) or places_in(hits, keys)
        places = [place for place in places if not is_a_title or place.term.is_a("hip")]
    if all(place.relation == "reaching" for place in places):  # "extending from here to there"
        places = [place._replace(relation="in") for place in places]
    wider = {each for place in places for each in place.term.lineage - {place.term.id}}
    is_a_list = any(hit.role is Role.OR for hit in hits)
    kept = [place for place in places if is_a_list or place.term.id not in wider]
    return kept if any(place.side for place in kept) else [place._replace(side=side) for place in kept]


def _has_two_subjects(hits: Sequence[Hit], anchor: Hit) -> bool:
    """In "stable heart with a tortuous aorta", the heart is not tortuous."""
    joint = next((hit for hit in hits if hit.role is Role.WITH and hit.start < anchor.start), None)
    placed = {hit.start < joint.start for hit in hits if kind_of(hit) is Kind.PLACE} if joint else set()
    return len(placed) > 1


def _indicates(hit: Hit, parsed: Parse) -> bool:
    """ "Representing" interprets what came before; "signs of" and "including" do not."""
    return hit.role is Role.INDICATES and parsed.words.keys[hit.start].startswith(("represent", "indicat"))


def _without_features(hits: Sequence[Hit], anchor: Hit) -> list[Hit]:
    """In "a neck fracture with displacement of the shaft", the shaft is not broken."""
    parts: list[list[Hit]] = [[]]
    for hit in hits:
        if hit.role in _JOINTS and hit.start > anchor.start:
            parts.append([])
        parts[-1].append(hit)
    own = [part for part in parts[1:] if Kind.FEATURE not in map(kind_of, part)]
    return [hit for part in (parts[0], *own) for hit in part]


def _trigger(hit: Hit, parsed: Parse) -> Hit | None:
    return parsed.marked_by.get(hit.start)


def _certainty(hit: Hit, parsed: Parse) -> Certainty:
    trigger = _trigger(hit, parsed)
    match parsed.marks[hit.start]:
        case Role.NEGATED if trigger and is_a(trigger, "unlikely", "unlikely_that"):
            return Certainty.UNLIKELY
        case Role.NEGATED:
            return Certainty.ABSENT
        case Role.SPECULATED if trigger and is_a(trigger, "probable"):
            return Certainty.PROBABLE
        case Role.SPECULATED if trigger and trigger.value.endswith("unexcluded"):
            return Certainty.NOT_EXCLUDED
        case Role.SPECULATED | Role.QUESTIONED:
            return Certainty.POSSIBLE
        case Role.HYPOTHETICAL:
            return Certainty.SUPPOSED
    return Certainty.PRESENT


def _describe(stated: Stated, main: Fact | None, hit: Hit, ahead: Sequence[Hit]) -> None:
    """ "Slightly" is said of the next feature, if no finding comes first; all else of the finding."""
    term = term_of(hit) or terms()["other"]
    following = next((stated.facts[each] for each in ahead if each in stated.facts), None)
    described = (following if term.adverb else None) or main
    if described:
        described.asides += [term] * (term.kind is Kind.ASIDE)
        described.adjectives += [term] * (term.kind is Kind.ADJECTIVE and term not in described.adjectives)
    else:
        stated.is_sure = False


def _date(fact: Fact, trigger: Hit) -> None:
    """An implant or a scar of surgery is there now, whenever it was put in."""
    if not fact.is_old and not fact.term.is_a("implant", "surgery", "sternotomy", "bypass", "normal"):
        fact.adjectives.insert(0, term_of(trigger) or terms()["earlier"])
