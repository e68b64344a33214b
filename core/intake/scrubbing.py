"""Taking the patient's known name and numbers out of reports, by their keyed hashes alone."""

import re
import unicodedata

from core.patients import PATIENT
from core.pseudonyms import Pseudonyms
from db import Case
from domain.records import IdentifierKind, TextKind

REMOVED = "[removed]"
NAME_WORD = re.compile(r"[^\W\d_]{2,}")
TOKEN = re.compile(r"\w+(?:[-./]\w+)*")
MIN_ID, MAX_ID = 5, 80  # a shorter id could just as well be a measurement
ID_KINDS = (
    IdentifierKind.ACCESSION.name,
    IdentifierKind.CASE_ID.name,
    IdentifierKind.STUDY_UID.name,
    PATIENT,
)
# Surname prefixes, and names that are also the words of a hip report.
COMMON_WORD = re.compile(
    "de[nr]?|te[nr]?|v[ao]n|het|the|in|op|no|li|re|links|rechts|left|right|garden|pauwels|fall|hip"
)


def name_words(name: str) -> list[str]:
    """Without accents, which headers tend to leave out."""
    letters = unicodedata.normalize("NFKD", name)
    return NAME_WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def scrub_stored_reports(case: Case, pseudonyms: Pseudonyms) -> None:
    """For a name or number that becomes known after its report came in."""
    for text in case.texts:
        if text.kind is not TextKind.GENERATED:
            text.body = scrub(text.body, case, pseudonyms)


def scrub(report: str, case: Case, pseudonyms: Pseudonyms) -> str:
    known = {identifier.digest for identifier in case.identifiers} | {case.patient and case.patient.digest}

    def without_id(match: re.Match[str]) -> str:
        token = match[0]
        if token.isalpha() or not MIN_ID <= len(token) <= MAX_ID:
            return token
        # Also without a label stuck to its front, as in MRN-1234567.
        readings = {token, re.sub(r"^\D+", "", token), *re.split("[-./]", token)}
        ids = (reading for reading in readings if len(reading) >= MIN_ID and re.search(r"\d", reading))
        return (
            REMOVED
            if any(pseudonyms.digest(kind, id_) in known for id_ in ids for kind in ID_KINDS)
            else token
        )

    def without_name(match: re.Match[str]) -> str:
        word = match[0]
        if word.islower() or COMMON_WORD.fullmatch(word.casefold()):
            return word
        digests = (pseudonyms.digest(IdentifierKind.NAME_WORD.name, plain) for plain in name_words(word))
        return word if known.isdisjoint(digests) else REMOVED

    report = TOKEN.sub(without_id, report)
    has_name = any(identifier.kind is IdentifierKind.NAME_WORD for identifier in case.identifiers)
    return NAME_WORD.sub(without_name, report) if has_name else report
