"""Dates, numbers and addresses in English, Dutch and German reports, by their shape."""

import re

from core.patients import OLDEST_AGE

REMOVED = "[removed]"

_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:19|20)\d\d"
_MONTH_NAME = r"""(?:jan(?:uar[yi]?)?|j[aä]nner|feb(?:ruar[yi]?)?|mar(?:ch)?|maart|mrt|m(?:ä|ae)rz?|mrz
    |apr(?:il)?|(?-i:May|MAY)(?!\ (?:be|have|not|also|need|represent|reflect)\b)|may(?=[\ ,-]+\d{4})|m[ae]i
    |ju[nl][eiy]?|aug(?:ust(?:us)?)?|sep(?:t(?:ember)?)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)
    (?![^\W\d])"""
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th|ste|de|e|\.)?"
_START, _END = r"(?<!\w)(?<!\d[.,/])", r"(?!\w|[.,/]\d)"
_NO_UNIT = r"""(?!\ ?(?:[°%]|(?:[mc]m|m[gl]|mas|kvp?|[mcuµd]?gy\w*|degrees?|gra(?:d|den)|ribs?|ribben|rippen?
    |days?|weeks?|months?|years?|dagen|weken|maanden|jaar|tagen?|wochen|monaten?|jahren?|x\ ?\d+)\b))"""
_NO_LEVELS = r"(?<!ribs\ )(?<!rib\ )(?<!costae\ )(?<!costa\ )(?<!ribben\ )(?<!rippen\ )(?<!rippe\ )"
_CLOCK = r"(?:T\d\d:?\d\d(?::?\d\d(?:\.\d+)?)?Z?)?"

_NO_GRADE = r"(?<!garden\ )(?<!pauwels\ )(?<!type\ )(?<!grade\ )(?<!typ\ )"

# No measurement looks like these, whatever follows them.
_WHOLE_DATES = rf"""
      {_YEAR}(?P<a>[-/.\u2013]){_MONTH}(?P=a){_DAY}{_CLOCK}
    | (?:{_DAY}(?P<b>[-/.\u2013]){_MONTH}(?P=b)|{_MONTH}(?P<c>[-/.\u2013]){_DAY}(?P=c)){_YEAR}
    | {_YEAR}[-/]{_MONTH_NAME}[-/]{_DAY} | {_MONTH_NAME}[-/]{_DAY}[-/]{_YEAR}
"""
_DATES = rf"""
      {_NO_LEVELS}(?:{_DAY}(?P<b>[-/.]){_MONTH}(?P=b)|{_MONTH}(?P<c>[-/.]){_DAY}(?P=c))'?(?:{_YEAR}|\d\d)
    | {_DAY}\ ?[-/.]?\ {_MONTH}\ ?[-/.]?\ {_YEAR}
    | {_DAY}[-/]?{_MONTH_NAME}[-/]?(?:{_YEAR}|\d\d)
    | (?:{_NO_GRADE}|(?![1-4]\ )){_ORDINAL}(?:\ of\ |[\ -])?{_MONTH_NAME}(?:\.?,?\ (?:{_YEAR}|'\d\d))?
    | {_MONTH_NAME}\.?\ (?:the\ )?{_ORDINAL}(?:,?\ {_YEAR})?
    | 0[1-9][-/]{_DAY} | {_DAY}[-/]0[1-9]
    | (?:(?<=vom\ )|(?<=\bam\ )|(?<=seit\ )){_DAY}\.{_MONTH}(?=\.)
    | (?:(?<=d\.d\.\ )|(?<=\bdd\ )|(?<=dated\ )|(?<=sinds\ )|(?<=since\ )){_DAY}[-/]{_DAY}
"""
_PHONES = r"""
      (?:\+|\(?0)\d(?:[\ ()/-]{0,3}\d){7,13}
    | (?:1-)?\(?\d{3}\)?[\ .-]\d{3}[\ .-]\d{4} | \d{3}-\d\d-\d{4} | \d{4}\.\d\d\.\d{3}
"""
_LABEL = r"""(?:mrn|bsn|ssn|pid|nhs|id|acc|accession|tel|telephone|phone|telefoon|telefon|fax
    |ext(?:ension)?(?![\ .:]+\d{1,3}[-/.]\d)  # not the hip's, as in 10-0-120
    |bleep|pager|sein|toestel|tst|durchwahl|dect
    |(?:pati[eë]nt(?:en)?|hospital|record|unit|case|order|fall|auftrags|dossier|ziekenhuis|onderzoeks?|zis)
     [\ -]?(?:id|no|nr|number|nummer))
    (?:\ ?(?:no|nr|number|nummer))?"""
_LABELLED = r"(?=[a-z-]{0,4}\d[\w./-]{3})\w++(?:[./-]\w++)*+"
_FLAGS = re.IGNORECASE | re.VERBOSE

_LINKS = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]++(?:\.[\w-]++)+|\b(?:https?://|www\.)[^\s<>]*[\w/]"
_ADDRESS = r"(?P<kept>\b(?:address|adres|adresse|anschrift):[\ \t]*+)[^\n;:]{1,80}(?=[\n;]|\Z)"

# In order, each after a clue that is quick to look for and that every match holds.
# What a group named "kept" matches stays.
_SHAPES = [
    (re.compile(clue), re.compile(shape, _FLAGS))
    for clue, shape in (
        (r"@|://|[wW]{3}", _LINKS),
        (r"\.\d+\.", r"(?<![\w.])\d++(?:\.\d++){4,}"),  # a UID
        (_YEAR, rf"(?<!\w)(?<!\d\.)(?:{_WHOLE_DATES})(?!\w|\.\d)"),
        (r"\d", rf"\b(?=\d|{_MONTH_NAME}){_START}(?:{_DATES}){_END}{_NO_UNIT}"),
        (_YEAR, rf"{_START}(?:{_MONTH_NAME}\.?(?=,?\ {_YEAR}\b)|{_MONTH}(?=/{_YEAR}\b))"),
        (r"\d(?:\D{0,3}\d){7}", rf"{_START}(?:{_PHONES}){_END}{_NO_UNIT}"),
        (r"\d[\w./-]{3}", rf"\b(?=\w)(?:(?P<kept>{_LABEL}[\ .:\#]{{1,4}})|{_LABEL}-){_LABELLED}{_NO_UNIT}"),
        (r"\d\d{5}", rf"(?<![\w/-])(?<!\d[.,])(?=[\w/-]{{0,40}}\d{{6}})\w++(?:[/-]\w++)*+{_NO_UNIT}"),
        (":", _ADDRESS),
    )
]
_HIGH_NUMBER = re.compile(r"9\d|1[01]\d")
_AGE = re.compile(
    r"""(?<![\w.,])(?:9\d|1[01]\d)(?=[\ -]?(?:y(?:ea)?rs?\b|y[./]?o\b|[yj]\b|jarig|jaar\b
        |j(?:ä|ae)hrig|jahren?\b)|(?-i:[FM])\b)
    | (?P<kept>\b(?:aged?|leeftijd|alter|(?:wo)?man|(?:fe)?male|vrouw|frau|mann)(?:\ of|\ van)?[\ :,=]{1,3})
      (?:9\d|1[01]\d)(?![\d+]|[.,]\d|\ ?(?:kg|[mc]m\b|[°%]|degrees))""",
    _FLAGS,
)


def without_numbers(report: str) -> str:
    """A year on its own stays, as it tells an old injury from a new one."""
    for clue, shape in _SHAPES:
        if clue.search(report):
            report = shape.sub(lambda found: (found.groupdict().get("kept") or "") + REMOVED, report)
    if _HIGH_NUMBER.search(report):
        report = _AGE.sub(lambda found: f"{found['kept'] or ''}{OLDEST_AGE}+", report)
    return report
