"""Whether the report bears out one fact of a summary. Each function gives what is wrong, if anything."""

from collections.abc import Sequence

from core.summaries.facts import Certainty, Fact, Link
from core.summaries.faults import Change
from core.summaries.glossary import Kind
from core.summaries.matching import Account, could_be_at, may_stand_for, on_the_same_side, sizes_of

_ROUTINE = ("fracture", "injury", "abnormality", "dislocation")  # what any normal film denies
_HARM = ("fracture", "dislocation", "cortical_break", "hematoma", "osteonecrosis", "lesion", "copd", "scar")
_COURSES = ("unchanged", "improved", "worse")
_COMPLAINTS = ("fall", "pain", "surgery")


def judge(fact: Fact, report: Account) -> Change | None:
    match fact.term.kind:
        case Kind.CUE | Kind.REMARK:
            return None
        case Kind.STEP | Kind.CLAIM:
            return _advice(fact, report)
        case Kind.GRADE:
            return None if report.like(fact) else Change.DETAIL
        case Kind.FEATURE:
            return _feature(fact, report)
    if fact.term.is_a("normal"):
        return _normal(fact, report)
    if fact.certainty is Certainty.SUPPOSED:
        is_named = any(other.term.is_akin(fact.term) for other in (*report.facts, *report.background))
        return None if is_named or fact.term.is_a("pain") else Change.ADDED
    return _denial(fact, report) if fact.certainty.is_denial else _assertion(fact, report)


def _advice(fact: Fact, report: Account) -> Change | None:
    """That a scan was made is in the report's technique; that one is needed must be in its advice."""
    if fact.term.is_a("urging"):
        return (
            None if any(each.term.kind in (Kind.STEP, Kind.CLAIM) for each in report.facts) else Change.CAUSE
        )
    is_advice = fact.term.kind is Kind.CLAIM or fact.certainty in (Certainty.ADVISED, Certainty.OPTIONAL)
    sources = report.facts if is_advice else [*report.facts, *report.background]
    if not (known := [each for each in sources if each.term.is_akin(fact.term)]):
        return Change.CAUSE
    return None if _alike_in_denial(fact, known) else Change.NEGATION


def _feature(fact: Fact, report: Account) -> Change | None:
    like = [
        other
        for other in report.like(fact)
        if not (fact.owner and other.owner) or on_the_same_side(fact.owner, other.owner)
    ]
    if same := _alike_in_denial(fact, like):
        return Change.DETAIL if _differs_in_degree(fact, same) else None
    if like or (fact.term.is_a(*_COURSES) and fact.certainty.asserts and report.asserts(*_COURSES)):
        return Change.NEGATION
    meant, opposite = (
        ("undisplaced", "displaced") if fact.certainty.is_denial else ("displaced", "undisplaced")
    )
    if fact.term.is_a("displaced") and (report.implies(meant) or report.implies(opposite)):
        return None if report.implies(meant) else Change.NEGATION
    if fact.term.is_a("well_aligned") or (fact.term.is_a("displaced") and fact.certainty.is_denial):
        is_in_place = any(
            each.term.is_a("normal")
            or (each.certainty.is_denial and each.term.is_a("displaced", "dislocation"))
            for each in report.facts
        )
        return None if is_in_place and not report.asserts("displaced", "dislocation") else Change.ADDED
    return Change.ADDED


def _normal(fact: Fact, report: Account) -> Change | None:
    like = [other for other in report.facts if other.term.is_a("normal") and _is_there(fact, other)]
    if fact.certainty.is_denial:
        return Change.NEGATION if like and not _alike_in_denial(fact, like) else None
    if any(other.certainty.asserts and bool(other.sites) == bool(fact.sites) for other in like):
        return None
    is_whole = fact.term.is_a("normal_examination")
    if fact.has("other") or not (fact.sites or is_whole):
        return None
    abnormal = (
        other
        for other in report.facts
        if other.is_abnormal and not other.term.is_a("implant")
        if is_whole or (other.sites and _is_there(other, fact))
    )
    is_belied = any(not fact.term.is_a("intact") or other.term.is_a("fracture") for other in abnormal)
    return Change.NEGATION if is_belied else None


def _denial(fact: Fact, report: Account) -> Change | None:
    like = [other for other in report.like(fact) if on_the_same_side(fact, other)]
    denied = _alike_in_denial(fact, like)
    is_asserted = any(
        other.certainty.asserts and other.term.is_a(fact.term.id) and not (fact.has("acute") and other.is_old)
        for other in like
    )
    is_narrow = fact.qualifiers or fact.has("other")
    if is_asserted and not is_narrow and not any(_is_as_wide(other, fact) for other in denied):
        return Change.NEGATION
    if denied:
        is_only_unlikely = all(other.certainty is Certainty.UNLIKELY for other in denied)
        return Change.CERTAINTY if is_only_unlikely and fact.certainty is Certainty.ABSENT else None
    if _alike_in_denial(fact, report.like(fact)):
        return Change.SIDE
    dismissed = (other for other in (*report.facts, *report.background) if not other.certainty.asserts)
    if any(may_stand_for(fact.term, other.term) for other in dismissed):
        return None
    is_cleared = report.asserts("normal") or any(
        other.certainty.is_denial and other.term.is_a(*_ROUTINE) for other in report.facts
    )
    if fact.term.is_a("infection"):  # what a patch on the lung is looked for
        is_cleared = report.asserts("clear") or any(
            o.certainty.is_denial and o.term.is_a("opacity") for o in report.facts
        )
        return None if is_cleared else Change.ADDED
    return None if is_cleared and fact.term.is_a(*_ROUTINE, "enlarged") else Change.ADDED


def _is_as_wide(denied: Fact, said: Fact) -> bool:
    """Beside a broken pubic bone, "no break in the neck" bears out itself, but not "no break"."""
    is_placed = bool(said.sites or not denied.sites) and bool(said.sides or not denied.sides)
    return is_placed and set(denied.adjectives) <= set(said.adjectives) and not denied.qualifiers


def _assertion(fact: Fact, report: Account) -> Change | None:
    akin = [other for other in report.facts if may_stand_for(fact.term, other.term)]
    direct = [other for other in akin if other.term.is_akin(fact.term)]
    if not (asserted := [other for other in direct or akin if other.certainty.asserts]):
        return _unasserted(fact, akin, report)
    is_new_denied = any(other.certainty.is_denial and other.has("acute") for other in direct)
    if fact.has("acute") and is_new_denied and all(other.is_old for other in asserted):
        return Change.NEGATION
    if not (placed := [other for other in asserted if could_be_at(fact, other)]):
        return Change.DETAIL
    if not fact.sides <= ({side for other in placed for side in other.sides} or report.sides_beside(placed)):
        return Change.SIDE
    like = [other for other in placed if on_the_same_side(fact, other)] or placed
    if all(_differs_in_healing(fact, other) for other in like):
        return Change.NEGATION
    if not any(_is_as_certain(fact, other) for other in like):
        return Change.CERTAINTY
    if sizes_of(like) and not sizes_of([fact]) <= sizes_of(like):
        return Change.NUMBER
    return Change.DETAIL if _differs_in_degree(fact, like) or _is_another_break(fact, like) else None


def _unasserted(fact: Fact, akin: Sequence[Fact], report: Account) -> Change | None:
    """The findings do not state it; the history, or a wider reading of them, still may."""
    is_history = any(
        other.term.is_akin(fact.term) and other.certainty is Certainty.PRESENT
        for other in report.background
        if other.term.is_a(*_COMPLAINTS) or (other.is_old and (fact.is_old or not fact.term.is_a("fracture")))
    )
    is_vague = any(
        other.is_abnormal
        and (not fact.has("acute") or not akin or other.term.is_a("fracture", "dislocation"))
        for other in report.facts
        if fact.term.is_a("abnormality") or (fact.term.is_a("injury") and other.term.is_a(*_HARM))
    )
    is_left_open = any(other.certainty in (Certainty.SUPPOSED, Certainty.UNLIKELY) for other in akin)
    if is_history or is_vague or (is_left_open and fact.certainty.is_doubt):
        return None
    return Change.NEGATION if any(other.certainty.is_denial for other in akin) else Change.ADDED


def _is_there(fact: Fact, other: Fact) -> bool:
    return could_be_at(fact, other) and on_the_same_side(fact, other)


def _alike_in_denial(fact: Fact, others: Sequence[Fact]) -> list[Fact]:
    return [other for other in others if other.certainty.is_denial == fact.certainty.is_denial]


def _is_as_certain(fact: Fact, other: Fact) -> bool:
    """ "In keeping with" lies between doubt and certainty, and may be told as either."""
    is_between = other.link is Link.FITS and not other.certainty.is_doubt
    is_a_sign = "fracture" in fact.term.sign_of  # a line is there, though it may be no break
    return is_between or is_a_sign or fact.certainty.is_doubt == other.certainty.is_doubt


def _differs_in_healing(fact: Fact, other: Fact) -> bool:
    return any(one.has("healed") and rival.has("unhealed") for one, rival in ((fact, other), (other, fact)))


def _differs_in_degree(fact: Fact, like: Sequence[Fact]) -> bool:
    own, theirs = ({a.scale for each in some for a in each.adjectives if a.scale} for some in ([fact], like))
    return bool(own and theirs and own.isdisjoint(theirs))


def _is_another_break(fact: Fact, like: Sequence[Fact]) -> bool:
    """At a further site, or old where the report's is not, or the reverse."""
    if not fact.term.is_a("fracture"):
        return False
    sites = [site for other in like for site in other.sites]
    own = (site for site in fact.sites if site.id not in ("hip", "pelvis"))
    is_elsewhere = bool(sites) and any(not any(site.is_akin(each) for each in sites) for site in own)
    ages = (other.is_old != fact.is_old and not other.has("healing", "treated") for other in like)
    return is_elsewhere or all(ages)
