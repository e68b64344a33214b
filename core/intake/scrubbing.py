"""Taking identities out of reports: by pattern, and by the keyed hashes of what a case is known by."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, pairwise

from core.patients import PATIENT
from core.pseudonyms import Pseudonyms
from core.screening.numbers import REMOVED, without_numbers
from core.screening.people import without_people
from core.screening.report_words import is_report_word
from db import Case
from domain.records import IdentifierKind, TextKind

NAME_WORD = re.compile(r"[^\W\d_]{2,}")
TOKEN = re.compile(r"\w+(?:[-./]\w+)*")
DIGIT = re.compile(r"\d")
MIN_ID, MAX_ID = 5, 80  # a shorter id could just as well be a measurement
MAX_PASSES = 3
ID_KINDS = (
    IdentifierKind.ACCESSION.name,
    IdentifierKind.CASE_ID.name,
    IdentifierKind.STUDY_UID.name,
    IdentifierKind.NAME_WORD.name,  # which the patient's other ids are kept as, since they join nothing
    PATIENT,
)
# Surname prefixes, titles, and names that are also the words of a hip report.
COMMON_WORD = re.compile(
    "de[nr]?|te[nr]?|v[ao]n|het|the|in|op|no|li|re|links|rechts|left|right|garden|pauwels|fall|hip"
    "|drs?|mrs?|ms|md|prof|med|removed"
    # A teaching file's patient may be called Femoral^Neck^Fracture.
    r"|fra[ck]tu\w+|norma+l|intact|not|non|geen|keine?|ohne|neck|femur|femoral|collum|\w*trochant\w+"
)
WITHIN_A_NAME = re.compile(r", ?|[ _^-]")
GRADE = re.compile(r"[ -]?(?:type|grade|stage|[IV]+|[1-4])\b")
SPELT_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ł": "l", "æ": "ae", "\u0131": "i", "đ": "d"}
)
# What word processors put into names, dates and numbers.
TYPESET = (
    (re.compile("[\u00a0\u2007\u2009\u202f]"), " "),
    (re.compile("[\u2010\u2011]"), "-"),
    (re.compile("[\u00ad\u200b]"), ""),
)
# A name that a header may hold as one word: OBRIEN, DEVRIES, ANNEMARIE.
IN_PARTS = re.compile(r"\b(?:[OD]['\u2019]|Ma?c |[A-Z][a-z]+-|(?:(?:[Vv][ao]n|[DdTt]e[nr]?) ){1,2})[A-Z]\w+")


def name_words(name: str) -> list[str]:
    """Without accents, which headers tend to leave out."""
    letters = unicodedata.normalize("NFKD", name)
    return NAME_WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def words_to_conceal(mentions: Iterable[str]) -> Iterator[str]:
    """Of other names and ids. A referrer may be called "Fracture Clinic", which must not cost a label."""
    for mention in mentions:
        if TOKEN.fullmatch(mention) and DIGIT.search(mention):
            yield mention
        else:
            yield from (word for word in name_words(mention) if len(word) > 2 and not is_report_word(word))


def scrub_stored_reports(case: Case, pseudonyms: Pseudonyms) -> None:
    """For a name or number that becomes known after its report came in."""
    for text in case.texts:
        if text.kind is not TextKind.GENERATED:
            text.body = scrub(text.body, case, pseudonyms)


def scrub(report: str, case: Case, pseudonyms: Pseudonyms) -> str:
    """Taking one thing out may lay another bare, so a report that has changed is gone over again."""
    report, known = _plain(report), _Known(case, pseudonyms)
    for _ in range(MAX_PASSES):
        before, report = report, _scrub_once(report, known)
        if report == before:
            break
    return report


def _scrub_once(report: str, known: _Known) -> str:
    """Patterns go first, so that the outcome is the same whether film or report came in first."""
    report, found = without_people(without_numbers(report))
    # Most reports hold neither, so each distinct word is tried before any is looked for.
    if ids := set(filter(known.has_id, set(filterfalse(str.isalpha, TOKEN.findall(report))))):
        report = TOKEN.sub(lambda token: REMOVED if token[0] in ids else token[0], report)
    known.learn(words_to_conceal(found))  # first, as one of these may be half of a double name
    known.learn(words_to_conceal([*known.file_names_in(report), *known.split_names_in(report)]))
    if not (names := known.names_among(set(NAME_WORD.findall(report)))):
        return report
    gone = _to_remove([word for word in NAME_WORD.finditer(report) if word[0] in names])
    return NAME_WORD.sub(lambda word: REMOVED if word.start() in gone else word[0], report)


def _plain(report: str) -> str:
    for typeset, plain in () if report.isascii() else TYPESET:
        report = typeset.sub(plain, report)
    return unicodedata.normalize("NFC", report)


class _Known:
    def __init__(self, case: Case, pseudonyms: Pseudonyms) -> None:
        self._digest, self._key = pseudonyms.digest, pseudonyms.key
        self._kinds = {identifier.kind for identifier in case.identifiers}
        self._digests = {each.digest for each in case.identifiers} | {case.patient and case.patient.digest}

    def learn(self, words: Iterable[str]) -> None:
        for word in words:
            self._kinds.add(IdentifierKind.NAME_WORD)
            self._digests.add(self._digest(IdentifierKind.NAME_WORD.name, word))

    def has_id(self, token: str) -> bool:
        if not (MIN_ID <= len(token) <= MAX_ID and DIGIT.search(token)):
            return False
        # Also without a label stuck to its front, as in MRN-1234567.
        readings = {token, re.sub(r"^\D+", "", token), *re.split("[-./]", token)}
        ids = (reading for reading in readings if len(reading) >= MIN_ID and DIGIT.search(reading))
        return any(self._digest(kind, id_) in self._digests for id_ in ids for kind in ID_KINDS)

    def names_among(self, words: set[str]) -> set[str]:
        tried = words if IdentifierKind.NAME_WORD in self._kinds else ()
        return {word for word in tried if not self._digests.isdisjoint(_as_a_name(self._key, word))}

    def split_names_in(self, report: str) -> Iterator[str]:
        for name in IN_PARTS.findall(report):
            if self.names_among({re.sub(r"\W", "", name)}):
                yield name

    def file_names_in(self, report: str) -> Iterator[str]:
        """A film without a header may be named after its patient, as in Jansen_Anna.png."""
        words = NAME_WORD.finditer(report) if IdentifierKind.FILE in self._kinds else ()
        for first, second in pairwise(words):
            if not (first[0].islower() or second[0].islower()) and _are_joined(first, second):
                pair = [first[0], second[0]]
                stems = (gap.join(order) for gap in ("_", " ", "-", ", ") for order in (pair, pair[::-1]))
                if any(self._digest(IdentifierKind.FILE.name, stem) in self._digests for stem in stems):
                    yield " ".join(pair)


@lru_cache(maxsize=20_000)
def _as_a_name(key: bytes, word: str) -> tuple[str, ...]:
    """The digests that it would have. Reports share most of their words."""
    return tuple(Pseudonyms(key).digest(IdentifierKind.NAME_WORD.name, each) for each in _spellings(word))


def _spellings(word: str) -> set[str]:
    """Müller is also Muller and Mueller; Annas and AnnaJansen hold Anna."""
    if word.isascii() and word.islower():
        return {word}
    forms = {word, *re.split("(?<=[a-z]{3})(?=[A-Z][a-z])", word)}
    if len(word) > 4 and word.endswith("s") and not is_report_word(word):
        forms.add(word[:-1])
    forms |= {form.casefold().translate(SPELT_OUT) for form in forms}
    forms |= {re.sub("(?<=[aou])e", "", form) for form in forms if len(form) > 4}
    return {plain for form in forms for plain in name_words(form)}


def _to_remove(named: list[re.Match[str]]) -> set[int]:
    """Where they start. A name that is also a report's word goes only beside another part of the name."""
    gone = {
        word.start()
        for word in named
        if not COMMON_WORD.fullmatch(word[0].casefold())
        and not (word[0].islower() and (len(word[0]) < 3 or is_report_word(word[0])))
    }
    for first, second in pairwise(named):
        for word, other in ((first, second), (second, first)):
            is_graded = GRADE.match(word.string, word.end())
            if (
                other.start() in gone
                and _are_joined(first, second)
                and word[0][0].isupper()
                and not is_graded
            ):
                gone.add(word.start())
    return gone


def _are_joined(first: re.Match[str], second: re.Match[str]) -> bool:
    return bool(WITHIN_A_NAME.fullmatch(first.string, first.end(), second.start()))
