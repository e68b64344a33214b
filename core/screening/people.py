"""Names in a report that nobody has made known: after a title, a label or a sign-off, or before a degree."""

import re
from collections.abc import Iterator

from core.screening.lower_case_names import half_capitalised_before_degree, lower_case_names
from core.screening.name_patterns import BEFORE_A_DEGREE, GREETING, PARTICLES, SIGN_OFF, WORD
from core.screening.numbers import REMOVED
from core.screening.report_words import is_report_word

# A report word that follows one of these is a name all the same, as in "Mrs Garden".
_SURE_TITLE = r"(?<!the\ )(?:Mrs?|Ms|Miss|MRS|[Dd]rs?|[Pp]rof)(?:\.?\ ?med)?\.?"
_TITLE = r"""(?:
      (?i:drs?\.|drs?(?=\ (?-i:[A-Z][a-z.]|\[))|(?:prof|dhr|mevr|mw)\b\.?|doctor|dokter|professor|pd(?=\ dr)
        |mevrouw|meneer|de\ heer|collega|kolleg(?:e|in)|frau|herrn?)
    | (?:Mrs?|Ms|MRS)\b\.? | Miss | MR\. | DR\b | Hrn?\.
    )(?:\ ?med\.)?(?:(?<=\.)|\b)"""
_OPENING = re.compile(
    rf"\b(?=[^\W\d_]\S)"  # only to turn most places down quickly
    rf"(?:(?P<sure>{_SURE_TITLE})\ +|{_TITLE}\ *|(?P<sign_off>{SIGN_OFF})(?:\b\.?|(?<=\.))\ ?:?[\ \t]*"
    rf"|{GREETING}\b[,.]?\s{{1,16}})",
    re.VERBOSE,
)
_TITLES = re.compile(rf"(?:{_TITLE}\ *){{1,3}}", re.VERBOSE)
_PART = re.compile(
    rf"(?P<gap>, ?| {{1,2}}|\^|(?<=\.))?(?P<particles>{PARTICLES})"
    rf"(?:(?P<initial>[^\W\d_])\.|(?P<word>{WORD}))"
)
_CAPITALISED = rf"(?![a-z]){WORD}\.?"
_BEFORE_DEGREE = re.compile(
    rf"(?<![\w'.-]){_CAPITALISED}(?:\ ?{PARTICLES.replace(' ', '[ ]')}(?<=[ .]){_CAPITALISED}){{1,3}}"
    rf"{BEFORE_A_DEGREE}"
)
_DEGREE = re.compile(rf"(?=[, ]){BEFORE_A_DEGREE}")  # quick to look for
# A name may stand under its label. So may the next sentence, but that does not end its line so soon.
_NEXT_LINE = re.compile(r"\r?\n[ \t]*")
_LINE_END = re.compile(r"[ \t]*(?:[,(\r\n]|\Z)|\.\s*\Z| M\.?D\b")
_DEGREES = {"MD", "DO", "FRCR", "MBBS", "MBChB", "PhD"}
# Never a name, even after "Dr K.": without it the report would say something else.
_DECISIVE = re.compile(
    r"(?i:no[nt]?|geen|kein\w*|left|right|link\w+|recht\w+|fra[ck]tu\w+|normal)\b|[LR] (?!v[ao]n |de )[a-z]"
)
MAX_PARTS = 5


def without_people(report: str) -> tuple[str, list[str]]:
    """With the names that were taken out."""
    kept, names, position = [], [], 0
    for start, end in sorted([*_names(report), *_before_degrees(report)]):
        if start >= position:
            kept += [report[position:start], REMOVED]
        names.append(report[start:end])
        position = max(position, end)
    return "".join([*kept, report[position:]]), names


def _names(report: str) -> Iterator[tuple[int, int]]:
    if openings := list(_OPENING.finditer(report)):  # most reports have none, and are then searched only once
        yield from lower_case_names(report)
    for opening in openings:
        below = _NEXT_LINE.match(report, opening.end()) if opening["sign_off"] else None
        start = (below or opening).end()
        start = titles.end() if (titles := _TITLES.match(report, start)) else start
        end = _end_of_name(report, start, is_sure=bool(opening["sure"]))
        if end > start and (not below or _LINE_END.match(report, end)):
            yield start, end


def _before_degrees(report: str) -> Iterator[tuple[int, int]]:
    if not _DEGREE.search(report):
        return
    yield from half_capitalised_before_degree(report)
    for found in _BEFORE_DEGREE.finditer(report):
        # The last words of the sentence before it may be capitalised too.
        starts = (found.start() + word.start() for word in re.finditer(r"\S+", found[0]))
        whole = (
            at for at in starts if _end_of_name(report, at) >= found.end() and not _TITLES.match(report, at)
        )
        if (first := next(whole, None)) is not None:
            yield first, found.end()


def _end_of_name(report: str, start: int, *, is_sure: bool = False) -> int:
    """Initials and capitalised words, up to one that the report itself needs."""
    end, has_surname = start, False
    for number in range(MAX_PARTS):
        part = _PART.match(report, end)
        if not part or (number == 0 and part["gap"]) or not (part["initial"] or part["word"])[0].isupper():
            break
        word = part["word"] or ""
        is_needed = len(word) > 1 and is_report_word(word) and not (is_sure or part["particles"])
        is_after_name = number > 1 and "," in (part["gap"] or "")  # only "Jansen, Anna" has a comma inside
        is_degree = word in _DEGREES or report.startswith("M.D", part.end() - 2)
        if is_needed or is_after_name or is_degree or _DECISIVE.match(report, part.end("particles")):
            break
        has_surname |= "," in (part["gap"] or "")
        # A surname follows its initial, unless it came first, as in "Smith, John A."
        end, is_sure = part.end(), bool(part["initial"]) and not has_surname
    return end
