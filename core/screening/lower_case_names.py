"""Names with words in small letters. Only their place tells them apart, so it must leave little doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from core.screening.name_patterns import BEFORE_A_DEGREE, GREETING, PARTICLES, ROLE, SIGN_OFF, WORD
from core.screening.report_words import is_report_word

# "Verified by fluoroscopy" and "a fall, as reported by neighbours" sign nothing.
_SIGNING = r"""(?i:(?:(?:report|electronically|digitally|digitaal|elektronisch)\ ){0,2}(?:
      (?:signed|reported|dictated|authori[sz]ed|transcribed|finali[sz]ed)(?:\ off)?\ by | signed(?=\ ?:)
    | (?:geautoriseerd|verslagen|gedicteerd|ondertekend|gesuperviseerd)\ door
    | (?:befundet|freigegeben|diktiert|validiert|signiert)\ (?:von|durch) | gez\.
    | (?:radiologist|radioloog|radiolog(?:e|in)|befunder|signature|unterschrift)(?=\ ?:)))"""
_BEFORE_A_CAPITAL = rf"""(?:{_SIGNING}|(?i:(?:verified|approved|reviewed|read|interpreted|checked)\ by))
    (?=\ ?:?\ [A-Z][a-z.\ ])"""
_TITLES = r"(?i:(?:drs?|prof|med)(?:\.\ ?|\ )){1,3}"
# These vouch for nothing: "verified by MR arthrography", "besproken met collega chirurg".
_OTHER_TITLE = r"""(?i:(?:mrs?|ms|miss|doctor|dokter|professor|dhr|mevr|mw|mevrouw|meneer|de\ heer|collega
    |kolleg(?:e|in)|frau|herrn?|hrn?|pd)(?:\.\ ?|\ ))"""
_OPENING = re.compile(
    rf"""\b(?=[^\W\d_]\S)
    (?: (?P<signature>(?:(?:(?<![^\n])|(?<=[.;\n\ ]\ )){_SIGNING}|{_BEFORE_A_CAPITAL})\ ?:?[\ \t]*+
          | {GREETING},?\ ?\r?\n\s{{0,16}}+)
      | (?:{SIGN_OFF}(?:\b|(?<=\.))\ ?:?|{GREETING},)[\ \t]*+
    )(?P<below>\r?\n[\ \t]*+)?{_OTHER_TITLE}?+(?P<title>{_TITLES})?""",
    re.VERBOSE,
)
_PART = re.compile(
    rf"(?P<comma>,)? {{0,2}}(?P<initials>(?:[^\W\d_]\. ?|[A-Z] ){{0,3}})"
    rf"(?P<particles>{PARTICLES})(?P<word>{WORD})"
)
_NO_NAME = re.compile(rf"{ROLE}s?|md|frcr|mbbs|phd|me|who|this|that", re.VERBOSE | re.IGNORECASE)
# Some are names too, so they are spared only where a capital is all that speaks for one.
_SELDOM_A_NAME = re.compile(
    r"""do|mbchb|his|her|their|our|team|staff|\w
    |about|via|using|under|during|om|namens|today|tonight|tomorrow|yesterday|overnight|later|vandaag|gisteren
    |heute|gestern|personally|verbally|directly|immediately|urgently|telefonisch|persoonlijk|persönlich
    |agree[ds]|aware|informed|notified|akkoord
    |known|bekende?|bekannte[rs]?|elderly|(?:wo)?man|(?:fe)?male|vrouw|suboptimal|nursing|emergency
    |surgeons?|paramedics?|department|board|behandelnde?[mnr]?|kolleg\w+|ultrasound|dement\w*
    |\w{3,}(?:osis|itis|oid|[ceo]tomy|plasty|pathy|penia|emia|algia|plegia|oma|graphy|ician|ologist)""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER_A_NAME = re.compile(r"[ \t]*(?:[,.;(\[\r\nA-Z\d]|\Z)| (?:m\.?d|frcr|on|op|am|at|om|um)\b")
_LINE_END = re.compile(r"[ \t]*(?:[,(\r\n]|\Z)")
_TWO_BEFORE_A_DEGREE = re.compile(rf"(?<![\w'.-])(?:[^\W\d_]\.|{WORD}) {PARTICLES}{WORD}{BEFORE_A_DEGREE}")
MAX_WORDS = 3

type _Parts = Sequence[re.Match[str]]


def lower_case_names(report: str) -> Iterator[tuple[int, int]]:
    for opening in _OPENING.finditer(report):
        parts = list(islice(_parts(report, opening.end()), MAX_WORDS))
        names = _in_small_letters(parts, opening), _name_among(_likely(parts), opening)
        if name := max(names, key=len):
            yield opening.end(), name[-1].end()


def half_capitalised_before_degree(report: str) -> Iterator[tuple[int, int]]:
    for found in _TWO_BEFORE_A_DEGREE.finditer(report):
        parts = _likely(_parts(found[0], 0))
        if parts and parts[-1].end() == len(found[0]) and _has_capital(parts):
            yield found.span()


def _in_small_letters(parts: _Parts, opening: re.Match[str]) -> _Parts:
    """Whatever its words, where a signature holds nothing else. A title vouches for one."""
    small = list(takewhile(lambda part: part["word"].islower() and not part["comma"], parts))
    if opening["below"] or not small:
        return []
    if opening["signature"] and _is_followed_by(_AFTER_A_NAME, small):
        return small
    return small[:1] if opening["title"] else []


def _likely(parts: Iterable[re.Match[str]]) -> _Parts:
    return list(takewhile(lambda part: not _SELDOM_A_NAME.fullmatch(part["word"]), parts))


def _name_among(parts: _Parts, opening: re.Match[str]) -> _Parts:
    """A signature with nothing else in it goes whole. A capital vouches for two words, a title for one."""
    if not parts:
        return []
    if opening["below"]:  # where the next sentence may stand just as well
        return parts if _is_followed_by(_LINE_END, parts) and _has_capital(parts) else []
    if opening["signature"] and _is_followed_by(_AFTER_A_NAME, parts):
        return parts
    if opening[0].casefold().startswith("pati") and not (opening["title"] or _has_capital(parts[:1])):
        return []  # "Patientin: fortgeschrittene Demenz"
    pair = [part for part in parts[:2] if not part["comma"]]
    is_whole = opening["signature"] or _has_capital(pair[1:]) or _is_followed_by(_AFTER_A_NAME, pair)
    if is_whole and _has_capital(pair):
        return pair
    return parts[:1] if opening["title"] else []


def _has_capital(parts: _Parts) -> bool:
    """As a name has, and "CT" has not."""
    return any(part["initials"].isupper() or _is_capitalised(part["word"]) for part in parts)


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and not word.isupper()


def _is_followed_by(ending: re.Pattern[str], parts: _Parts) -> bool:
    return bool(ending.match(parts[-1].string, parts[-1].end()))


def _parts(report: str, end: int) -> Iterator[re.Match[str]]:
    """For as long as they may be a name's. In "j. van der meer", even a report's word is."""
    number = 0
    while part := _PART.match(report, end):
        is_needed = is_report_word(part["word"]) and not (part["initials"] and part["particles"])
        # Only "Jansen, Anna" has a comma inside.
        if is_needed or _NO_NAME.fullmatch(part["word"]) or (part["comma"] and number != 1):
            return
        yield part
        end, number = part.end(), number + 1
