"""Taking the patient's known name and numbers out of a report, by their keyed hashes alone."""

import re

from core.intake.register import NAME_WORD, Key
from core.patients import PATIENT
from core.pseudonyms import Pseudonyms
from db import Case
from domain.records import IdentifierKind

REMOVED = "[removed]"
# Five characters or more, with a digit: a shorter id could just as well be a measurement.
NUMBER = re.compile(r"(?<![\w-])(?=[\w-]{5})(?=[\w-]{0,64}\d)\w+(?:-\w+)*")
# Surname prefixes, and names that are also the words of a hip report.
COMMON_WORD = re.compile("van|der|den|het|ten|ter|von|the|garden|pauwels|links|rechts|left|right|fall|hip")


def scrub(report: str, case: Case, pseudonyms: Pseudonyms) -> str:
    known = {identifier.digest for identifier in case.identifiers}

    def without_number(match: re.Match[str]) -> str:
        is_patient = case.patient and pseudonyms.digest(PATIENT, match[0]) == case.patient.digest
        kinds = (IdentifierKind.ACCESSION, IdentifierKind.CASE_ID)
        is_case = any(Key.of(pseudonyms, kind, match[0]).digest in known for kind in kinds)
        return REMOVED if is_patient or is_case else match[0]

    def without_name(match: re.Match[str]) -> str:
        word = match[0]
        if word.islower() or COMMON_WORD.fullmatch(word.casefold()):
            return word
        return REMOVED if Key.of(pseudonyms, IdentifierKind.NAME_WORD, word).digest in known else word

    return NAME_WORD.sub(without_name, NUMBER.sub(without_number, report))
