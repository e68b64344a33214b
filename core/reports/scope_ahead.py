"""How far a trigger reaches forward. Unlike ConText's, a scope also ends where a new finding is asserted."""

from itertools import takewhile

from core.reports.cues import ANCHORS, TARGETS, TRIGGERS, Hit, Role

_NEAR = 4  # words between "previous" or "not" and what it describes
_JOINTS = frozenset({Role.COMMA, Role.AND, Role.WITH})
_LINKS = frozenset({Role.AND, Role.OR, Role.COMMA, Role.BECAUSE, Role.INDICATES})
_BRIDGES = frozenset({Role.OR, Role.PREPOSITION, Role.EXTENDING, Role.SITE, Role.SIDE, Role.ACUTE})
_HIP_FINDINGS = frozenset({Role.FRACTURE, Role.ARTHROSIS, Role.IMPLANT, Role.NORMAL})
_SENTENCE_LIKE = frozenset({Role.SIDE, Role.VERB, Role.NORMAL})
_ASSERTING = _SENTENCE_LIKE | {Role.GRADE, Role.DESCRIPTOR, Role.DISPLACED}


def scope_end(trigger: Hit, ahead: list[Hit], end: int) -> int:
    """The word after the last one governed. `ahead` holds the hits that follow the trigger."""
    is_historical, is_doubt = trigger.role is Role.HISTORICAL, trigger.role is Role.SPECULATED
    if ahead and ahead[0].value == "opening" and not is_historical:
        trigger, ahead = Hit(trigger.role, trigger.value, None, trigger.start, ahead[0].end), ahead[1:]
    if is_doubt and trigger.value in ("linking", "forward unexcluded"):
        ahead = _after_aside(trigger, ahead)
    if trigger.value == "next":
        return min(end, _next_word_end(trigger, ahead))
    if trigger.role is Role.HYPOTHETICAL:
        return min(end, _condition_end(ahead, end))
    target, is_linked, previous_end, turn = None, False, trigger.end, Role.TURN
    follows_implant = False
    for position, hit in enumerate(ahead):
        role = hit.role
        is_cause = hit.value == "cause" and not follows_implant and not is_doubt
        if role is turn or hit.start >= end or is_cause:
            return min(hit.start, end)
        if is_historical and (role is Role.ACUTE or hit.start - previous_end > _NEAR):
            return previous_end
        if target and not is_linked and _starts_anew(target, hit, ahead[position:]):
            return hit.start
        # The comma divides in "links keine, rechts eine", but not in "no acute, displaced fracture".
        divides = role in _JOINTS and (target or hit.start > previous_end or not (position or hit.value))
        if divides and not _list_goes_on(trigger, hit, ahead[position + 1 :]):
            return hit.start
        if role in TARGETS:
            target, is_linked, follows_implant = hit, False, hit.value in ("fixation", "prosthesis")
        elif role in _LINKS or hit.value == "linking":
            is_linked = role is not Role.BECAUSE or follows_implant or is_doubt
        previous_end = hit.end
    return end


def _after_aside(trigger: Hit, ahead: list[Hit]) -> list[Hit]:
    """A doubt that still lacks its object waits through "suggests, though does not prove, a fracture"."""
    if not ahead or ahead[0].role is not Role.COMMA or ahead[0].start != trigger.end:
        return ahead
    before_target = takewhile(lambda hit: hit.role not in TARGETS, ahead)
    return ahead[max(index for index, hit in enumerate(before_target) if hit.role is Role.COMMA) + 1 :]


def _next_word_end(trigger: Hit, ahead: list[Hit]) -> int:
    """A bare "not" denies what it stands beside: in "not united fracture" there is a fracture."""
    previous_end = trigger.end
    for hit in ahead:
        if hit.start == trigger.end and hit.role not in (Role.PREPOSITION, Role.EXTENDING, Role.VERB):
            return hit.end
        if hit.role not in _BRIDGES or hit.start - previous_end > _NEAR:
            return min(hit.start, previous_end + _NEAR)
        previous_end = hit.end
    return previous_end + _NEAR


def _condition_end(ahead: list[Hit], end: int) -> int:
    """A condition runs on through "if pain persists, MRI may show a fracture"."""
    has_fracture = is_linked = False
    for hit in ahead:
        is_linked = is_linked or hit.role in _LINKS or hit.role is Role.VERB
        if hit.role is Role.TURN or (has_fracture and hit.opens_statement and not is_linked):
            return hit.start
        has_fracture = has_fracture or hit.role is Role.FRACTURE
    return end


def _starts_anew(target: Hit, hit: Hit, rest: list[Hit]) -> bool:
    """Whether a new finding begins here though no punctuation says so."""
    if hit.role in _LINKS or hit.value == "linking":
        return False
    if target.role is Role.FEATURE:
        # "No change in the fracture" ends here, and "no change in vision, diplopia or ..." is a list.
        is_listed = hit.role is Role.PREPOSITION and any(each.role in _LINKS for each in rest[1:2])
        return hit.role is not Role.FEATURE and not is_listed
    if not hit.opens_statement or (target.role is Role.SIGN and hit.role is Role.PREPOSITION):
        return False
    anchor = next((index for index, each in enumerate(rest) if each.role in ANCHORS), None)
    if anchor is None or rest[anchor].role not in _HIP_FINDINGS:
        return hit.role in TRIGGERS or hit.role is Role.DESCRIPTOR
    return not (anchor == 0 and len(rest) > 1 and rest[1].role is Role.OR)


def _list_goes_on(trigger: Hit, joint: Hit, rest: list[Hit]) -> bool:
    """Tells "no luxation, fracture or lesion" from "no luxation, left neck fracture"."""
    is_comma = joint.role is Role.COMMA
    if joint.role is Role.WITH or (is_comma and trigger.role is not Role.NEGATED):
        return False
    item: set[Role] = set()
    in_item = True
    for hit in rest:
        if hit.role is Role.OR and is_comma and item.isdisjoint(_SENTENCE_LIKE):
            return True
        if in_item and hit.role in TRIGGERS:
            return False
        if hit.role in (Role.TURN, Role.WITH) or hit.role in TRIGGERS:
            break
        in_item = in_item and hit.role is not Role.COMMA
        if in_item:
            item.add(hit.role)
    is_hip_finding = item & _HIP_FINDINGS and (is_comma or item & {Role.SITE, Role.ARTHROSIS})
    return not (item & _ASSERTING or is_hip_finding)
