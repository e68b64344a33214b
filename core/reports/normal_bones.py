"""Reports that deny a fracture without the word: "Normal hips", "No bony injury"."""

from core.reports.context import Marks
from core.reports.cues import Hit, Role
from core.reports.passages import Parse
from core.reports.places import side_of
from core.reports.statements import Statement
from domain.findings import Side

_SKELETON = frozenset({"hip", "neck", "nof", "bone"})
_CLEARING_MARKS = {Role.NORMAL: None, Role.ABNORMALITY: Role.NEGATED}
_CLEARING = frozenset(_CLEARING_MARKS)
_WORRYING = frozenset({Role.SIGN, Role.ABNORMALITY, Role.DISPLACED, Role.OPPOSITE})


def normal_bones(parse: Parse) -> list[Hit]:
    """The words that call the bones normal, unless the report may be describing a fracture elsewhere."""
    clearing = [
        (statement, anchor)
        for anchor, statement in parse.statements_about(_CLEARING)
        if _clears(statement, anchor, parse.marks)
    ]
    if not clearing:
        return []
    anchors = [anchor for _, anchor in clearing]
    sides = {side_of(statement.having(Role.SIDE)) for statement, _ in clearing}
    if any(anchor.role is Role.ABNORMALITY for anchor in anchors) and Side.UNKNOWN in sides:
        return anchors
    # "The right hip is normal" says nothing of the left, where the reader may have missed a word.
    unread = {side_of(each.having(Role.SIDE)) for each in parse.statements() if each.anchor is None}
    other_side = sides in ({Side.LEFT}, {Side.RIGHT}) and {Side.LEFT, Side.RIGHT} <= sides | unread
    worries = any(
        hit.role in _WORRYING and parse.marks[hit.start] is None and "undisplaced" not in hit.value
        for passage in parse.narrative
        for hit in passage.hits
    )
    return [] if other_side or worries else anchors


def _clears(statement: Statement, anchor: Hit, marks: Marks) -> bool:
    if marks[anchor.start] is not _CLEARING_MARKS[anchor.role]:
        return False
    sites = {hit.value for hit in statement.having(Role.SITE)}
    if "bone" not in sites and ("soft" in sites or (statement.having(Role.FURTHER) and not sites)):
        return False
    return bool(sites & _SKELETON) or (anchor.value == "whole" and sites <= {"other"})
