"""ConText (Harkema et al. 2009): each trigger marks the words in its scope."""

from collections.abc import Set

from core.reports.cues import CLAUSE_ENDS, TARGETS, TRIGGERS, Hit, Role
from core.reports.scope_ahead import scope_end
from core.reports.scope_behind import scope_start
from core.reports.statements import Sentence

type Marks = list[Role | None]  # for each word, the kind of trigger that governs it

# No real scope is longer, and the limits keep the work linear.
_MOST_HITS = 40
_MOST_WORDS = 80
PRECEDENCE = (Role.NEGATED, Role.HYPOTHETICAL, Role.HISTORICAL, Role.QUESTIONED, Role.SPECULATED)
_DENIABLE = frozenset({Role.HISTORICAL, Role.SPECULATED})
_GOVERNED = TARGETS | {Role.GRADE, Role.DISPLACED}
_PHRASE_ENDS = CLAUSE_ENDS | {Role.NEGATED, Role.ACUTE}


def mark_scopes(sentence: Sentence, marks: Marks, marked_by: dict[int, Hit]) -> None:
    hits, start, end = sentence.hits, sentence.start, sentence.end
    triggers = [index for index, hit in enumerate(hits) if hit.role in TRIGGERS]
    sentence.statements()  # a scope may end where a statement opens
    if len(triggers) > 1:
        triggers.sort(key=lambda index: PRECEDENCE.index(hits[index].role))
    for index in triggers:
        trigger = hits[index]
        if trigger.role in _DENIABLE and marks[trigger.start] is Role.NEGATED:
            continue  # "not yet healed", "no view could be had"
        ahead, behind = hits[index + 1 : index + _MOST_HITS], hits[max(0, index - _MOST_HITS) : index][::-1]
        looks_back = _looks_back(trigger, ahead, behind, end)
        scope: list[int] = []
        if looks_back or trigger.value == "around":
            scope += range(
                scope_start(trigger, behind, max(start, trigger.start - _MOST_WORDS)), trigger.start
            )
        if not looks_back:
            scope += range(trigger.end, scope_end(trigger, ahead, min(end, trigger.end + _MOST_WORDS)))
        # "Sicher" is skipped, so "ist nicht" at the end of a clause was "ist nicht sicher".
        is_unsure = looks_back and trigger.value == "next" and _follows_copula(trigger, behind[0])
        role = Role.SPECULATED if is_unsure else trigger.role
        for word in scope:
            if marks[word] is None:
                marks[word], marked_by[word] = role, trigger


def _follows_copula(trigger: Hit, previous: Hit) -> bool:
    return previous.value == "copula" and previous.end == trigger.start


def _looks_back(trigger: Hit, ahead: list[Hit], behind: list[Hit], end: int) -> bool:
    direction = trigger.value.partition(" ")[0]
    if direction == "backward":  # but "Nicht nachweisbar ist eine Fraktur"
        is_inverted = not _governs(behind, {Role.TURN}) and _governs(ahead, CLAUSE_ENDS)
        return not is_inverted or trigger.role is Role.HISTORICAL
    if not behind or (direction in ("forward", "linking") and behind[0].role is not Role.COLON):
        return False
    if direction != "either" or trigger.role is Role.NEGATED:
        return _ends_clause(trigger, ahead, end)  # "Fracture: no", "Eine Fraktur zeigt sich nicht"
    is_joined = bool(ahead) and ahead[0].start == trigger.end and ahead[0].role is Role.AND
    follows_verb = behind[0].role is Role.VERB
    if not _governs(behind, set()) or (_governs(ahead, _PHRASE_ENDS) and not (is_joined and follows_verb)):
        return False
    if (
        behind[0].role is Role.COMMA
        and ahead
        and ahead[0].role is Role.WITH
        and trigger.role is Role.SPECULATED
    ):
        return False  # "fracture, possibly with a lesion"
    if follows_verb or _ends_clause(trigger, ahead, end):
        return behind[0].role not in (Role.WITH, Role.AND)
    # "fracture, possibly pathological" doubts only the cause, and "fracture, chronic bursitis" is not old.
    is_predicate = (
        bool(ahead) and ahead[0].start == trigger.end and ahead[0].role not in (Role.SITE, Role.SIDE)
    )
    return trigger.role is Role.HISTORICAL and is_predicate


def _ends_clause(trigger: Hit, ahead: list[Hit], end: int) -> bool:
    """Whether nothing follows the trigger in its clause but, at most, a verb."""
    position = trigger.end
    for hit in ahead[:2]:
        if hit.start > position or hit.role is not Role.VERB:
            return hit.start == position and hit.role in CLAUSE_ENDS and hit.value != "bracket"
        position = hit.end
    return position >= end


def _governs(hits: list[Hit], ends: Set[Role]) -> bool:
    """Whether a finding comes before any of these ends."""
    return next((hit.role not in ends for hit in hits if hit.role in ends or hit.role in _GOVERNED), False)
