"""ConText (Harkema et al. 2009): each trigger marks the words in its scope."""

from collections.abc import Set

from core.reports.cues import ANCHORS, CLAUSE_ENDS, TRIGGERS, Hit, Role

Marks = list[Role | None]  # for each word, the kind of trigger that governs it

REACH = 40  # hits; no real list is longer, and it keeps the work linear
_PRECEDENCE = (Role.NEGATED, Role.HYPOTHETICAL, Role.HISTORICAL, Role.QUESTIONED, Role.SPECULATED)
_LONGEST_SCOPE = 80  # words
_NEAR = 4  # words between "previous" or "not" and what it describes
_TARGETS = ANCHORS | {Role.FEATURE}
_LINKS = frozenset({Role.AND, Role.OR, Role.COMMA, Role.BECAUSE, Role.INDICATES})
_HIP_FINDINGS = frozenset({Role.FRACTURE, Role.ARTHROSIS, Role.IMPLANT, Role.NORMAL})
_ASSERTING = frozenset({Role.SIDE, Role.GRADE, Role.DESCRIPTOR, Role.VERB, Role.NORMAL, Role.DISPLACED})


def mark_scopes(hits: list[Hit], start: int, end: int, marks: Marks) -> None:
    """Mark the sentence from word `start` up to word `end`, in which `hits` lie."""
    triggers = [index for index, hit in enumerate(hits) if hit.role in TRIGGERS]
    if len(triggers) > 1:
        triggers.sort(key=lambda index: _PRECEDENCE.index(hits[index].role))
    for index in triggers:
        trigger = hits[index]
        if trigger.role is Role.HISTORICAL and marks[trigger.start] is Role.NEGATED:
            continue  # "not yet healed"
        ahead, behind = hits[index + 1 : index + REACH], hits[max(0, index - REACH) : index][::-1]
        looks_back = _looks_back(trigger, ahead, behind, end)
        scope: list[int] = []
        if looks_back or trigger.value == "around":
            first = _scope_start(trigger, behind, max(start, trigger.start - _LONGEST_SCOPE))
            scope += range(first, trigger.start)
        if not looks_back:
            scope += range(trigger.end, _scope_end(trigger, ahead, min(end, trigger.end + _LONGEST_SCOPE)))
        for word in scope:
            marks[word] = marks[word] or trigger.role


def _looks_back(trigger: Hit, ahead: list[Hit], behind: list[Hit], end: int) -> bool:
    direction = trigger.value.partition(" ")[0]
    if direction in ("forward", "linking") and not (behind and behind[0].role is Role.COLON):
        return False
    if direction == "backward":  # but "Nicht nachweisbar ist eine Fraktur"
        return (
            _has_target(behind, {Role.TURN})
            or not _has_target(ahead, CLAUSE_ENDS)
            or trigger.role is Role.HISTORICAL
        )
    rest = ahead[1:] if ahead and ahead[0].role is Role.VERB and ahead[0].start == trigger.end else ahead
    last = trigger.end if rest is ahead else ahead[0].end
    ends_clause = last >= end or bool(
        rest and rest[0].start == last and rest[0].role in CLAUSE_ENDS and not rest[0].value
    )
    if direction != "either" or trigger.role is Role.NEGATED:
        return ends_clause and bool(behind)  # "Fracture: no", "Eine Fraktur zeigt sich nicht"
    if not _has_target(behind, set()) or _has_target(ahead, CLAUSE_ENDS | {Role.NEGATED, Role.ACUTE}):
        return False
    if trigger.role is Role.SPECULATED:  # "fracture, possibly pathological" doubts only the cause
        return ends_clause or behind[0].role is Role.VERB
    return behind[0].role not in (Role.WITH, Role.AND)


def _has_target(hits: list[Hit], ends: Set[Role]) -> bool:
    for hit in hits:
        if hit.role in ends:
            return False
        if hit.role in _TARGETS or hit.role in (Role.GRADE, Role.DISPLACED):
            return True
    return False


def _scope_end(trigger: Hit, ahead: list[Hit], end: int) -> int:
    if trigger.value == "next":
        return _next_word_end(trigger, ahead, end)
    target, is_linked, previous_end = None, False, trigger.end
    for position, hit in enumerate(ahead):
        role = hit.role
        is_introduced = position == 0 and hit.value == "opening" and trigger.role is not Role.HISTORICAL
        if (role is Role.TURN and not is_introduced) or hit.start >= end:
            return min(hit.start, end)
        if trigger.role is Role.HYPOTHETICAL:
            continue
        # A comma in "no acute, displaced fracture" divides nothing, but one in "links keine, rechts eine" does.
        has_content = target is not None or hit.start > previous_end or (position == 0 and not hit.value)
        if trigger.role is Role.HISTORICAL and (role is Role.ACUTE or hit.start - previous_end > _NEAR):
            return previous_end
        if target and not is_linked and _starts_anew(target, hit, ahead[position:]):
            return hit.start
        if has_content and role in (Role.COMMA, Role.AND, Role.WITH):
            if not _list_goes_on(trigger, hit, ahead[position + 1 :]):
                return hit.start
        if role in _TARGETS:
            target, is_linked = hit, False
        elif role in _LINKS or hit.value == "linking":
            is_linked = role is not Role.BECAUSE or (target is not None and target.role is Role.IMPLANT)
        previous_end = hit.end
    return end


def _next_word_end(trigger: Hit, ahead: list[Hit], end: int) -> int:
    """A bare "not" denies what it stands beside: in "not united fracture" there is a fracture."""
    previous_end = trigger.end
    for hit in ahead:
        if hit.start == trigger.end and hit.role not in (Role.PREPOSITION, Role.EXTENDING, Role.VERB):
            return hit.end
        is_bridged = hit.role in (Role.OR, Role.PREPOSITION, Role.EXTENDING, Role.SITE, Role.SIDE, Role.ACUTE)
        if not is_bridged or hit.start - previous_end > _NEAR:
            return min(hit.start, previous_end + _NEAR)
        previous_end = hit.end
    return min(end, previous_end + _NEAR)


def _starts_anew(target: Hit, hit: Hit, rest: list[Hit]) -> bool:
    """Whether a new finding begins here though no punctuation says so."""
    if hit.role in _LINKS or hit.value == "linking":
        return False
    if target.role is Role.FEATURE:
        return hit.role is not Role.FEATURE and not (
            hit.role is Role.PREPOSITION and rest[1:2] and rest[1].start > hit.end and rest[1].role in _LINKS
        )
    if target.role is Role.SIGN and hit.role is Role.PREPOSITION:
        return False
    if not hit.opens_statement:
        return False
    anchor = next((index for index, each in enumerate(rest) if each.role in ANCHORS), None)
    if anchor is None or rest[anchor].role not in _HIP_FINDINGS:
        return hit.role in TRIGGERS or hit.role is Role.DESCRIPTOR
    is_listed = anchor == 0 and len(rest) > 1 and rest[1].role is Role.OR
    return not is_listed


def _list_goes_on(trigger: Hit, joint: Hit, rest: list[Hit]) -> bool:
    if joint.role is Role.WITH or (trigger.role is not Role.NEGATED and joint.role is Role.COMMA):
        return False
    item: set[Role] = set()
    in_item = True
    for hit in rest:
        if (
            hit.role is Role.OR
            and joint.role is Role.COMMA
            and not item & {Role.SIDE, Role.VERB, Role.NORMAL}
        ):
            return True
        if hit.role in (Role.TURN, Role.WITH) or hit.role in TRIGGERS:
            if in_item and hit.role in TRIGGERS:
                return False
            break
        in_item = in_item and hit.role is not Role.COMMA
        if in_item:
            item.add(hit.role)
    if item & _ASSERTING:
        return False
    return not (item & _HIP_FINDINGS and (joint.role is Role.COMMA or item & {Role.SITE, Role.ARTHROSIS}))


def _scope_start(trigger: Hit, behind: list[Hit], start: int) -> int:
    target, in_list, following = None, False, trigger
    for hit in behind:
        role = hit.role
        if role is Role.TURN or hit.end <= start:
            return max(hit.end, start)
        if role in (Role.COMMA, Role.WITH) and not in_list:
            # "fracture, probably old": the clause holds nothing but the trigger.
            is_afterthought = target is None and following.role in TRIGGERS and following.start == hit.end
            is_afterthought = is_afterthought and (
                trigger.role is not Role.NEGATED or trigger.value == "backward"
            )
            if not is_afterthought or role is Role.WITH:
                return hit.end
        if role is Role.OR:
            in_list = True
        elif (
            role is Role.AND and target and (following.role in _ASSERTING or trigger.role is not Role.NEGATED)
        ):
            return hit.end
        elif role in _TARGETS or (role is Role.SITE and target is None and following.role is Role.AND):
            if target and target.role is Role.FEATURE and not in_list:
                return target.start
            if role is Role.SITE:
                return following.end
            target = hit
        if hit.opens_statement and target and not in_list and role is not Role.AND:
            return hit.start
        following = hit
    return start
