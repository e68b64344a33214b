"""How far a trigger reaches back, as in "Een fractuur wordt niet gezien" and "the fracture has healed"."""

from core.reports.cues import TARGETS, TRIGGERS, Hit, Role

_ASSERTING = frozenset({Role.SIDE, Role.GRADE, Role.DESCRIPTOR, Role.DISPLACED})


def scope_start(trigger: Hit, behind: list[Hit], start: int) -> int:
    """The first word governed. `behind` holds the hits before the trigger, the nearest first."""
    target, in_list, following = None, False, trigger
    is_bare = True  # so far the trigger's clause has no subject of its own
    for hit in behind:
        role = hit.role
        is_bare = is_bare and following.start == hit.end
        if role is Role.TURN or hit.end <= start:
            return max(hit.end, start)
        if role is Role.ACUTE and trigger.role is Role.HISTORICAL and target is None:
            return hit.end  # "new since the film from 2019"
        if role in (Role.COMMA, Role.WITH) and not in_list:
            # "fracture, probably old"
            is_afterthought = is_bare and (trigger.role is not Role.NEGATED or trigger.value == "backward")
            if not is_afterthought or role is Role.WITH:
                return hit.end
        elif role is Role.OR:
            in_list = True
        elif role is Role.AND:
            is_coordinated = target and following.role not in _ASSERTING and trigger.role is Role.NEGATED
            if not (is_coordinated or (target is None and is_bare) or _joins_sites(hit, following, behind)):
                return hit.end
        elif role in TARGETS:
            if target and target.role is Role.FEATURE and not in_list:
                return target.start
            target = hit
        if hit.opens_statement and target and not in_list and role is not Role.AND:
            return hit.start
        is_bare = is_bare and (role in TRIGGERS or role is Role.VERB or hit.value in ("bone", "bracket"))
        following = hit
    return start


def _joins_sites(joint: Hit, following: Hit, behind: list[Hit]) -> bool:
    """As in "fractures of the neck and the trochanter are not seen"."""
    preceding = behind[behind.index(joint) + 1 :][:1]
    is_sided = any(each.role is Role.SIDE for each in behind)
    return following.role is Role.SITE and any(each.role is Role.SITE for each in preceding) and not is_sided
