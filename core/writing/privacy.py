"""The words that a generator may know. One that is not among them cannot come out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from core.reports.cues import Role
from core.reports.lexicon import default_lexicon, listed_phrases
from core.writing.tokens import GRADE, sentences, tokens
from core.writing.wording import PLAIN

MIN_PATIENTS = 3
_WIDE_ROLES = (Role.DESCRIPTOR, Role.FINDING, Role.NORMAL)
USES_A_NAME = 10  # an ordinary word has more ordinary uses than this for each that looks like a name
_TIME_OR_NUMBER = re.compile(
    r"""jan(uar[yi])?|feb(ruar[yi])?|mar(ch)?|maart|mrt|apr(il)?|may|mei|ju[nl][eiy]?|aug(ust(us)?)?|sep(t(ember)?)?
    |o[ck]t(ober)?|nov(ember)?|dec(ember)?|(mon|tues|wednes|thurs|fri|satur|sun)day
    |(maan|dins|woens|donder|vrij|zater|zon)dag|i{2,3}|i?v|half|halve|anderhalve
    |one|first|two|second|three|third|twelve|twelfth|twenty|hundred|(thir|for|fif|eigh|nin)(teen|ty|th)(th)?
    |(four|five|six|seven|eight|nine|ten|eleven)(teen|ty)?(th)?
    |eerste|derde|(\w+[e\u00eb]n)?(twee|drie|vier|vijf|zes|zeven|acht|negen|tien|elf|twaalf|honderd|twintig|tachtig
    |(der|veer)(tien|tig))(tien|tig)?(de|ste)?""",
    re.VERBOSE,
)
# What follows may be a name, however it is written.
_BEFORE_A_NAME = re.compile(
    r"""\b(?:drs?|doctor|dokter|prof|mrs?|ms|miss|dhr|mw|mevr|mevrouw|meneer|heer|collega|colleague|nurse|sister
    |(?:discussed|besproken|overlegd|overleg|doorgebeld|doorgegeven|gebeld|phoned|called|communicated|reported
    |signed|dictated|d/w|iom|i\.o\.m|akkoord|supervis\w+)(?:\ (?:with|to|by|met|aan|naar|door))?
    |(?:seen|shown|reviewed|read|gezien|beoordeeld)\ (?:with|to|by|met|door))
    \b[.:\s]+(?=(\w[\w'-]*(?:\.?\ \w[\w'-]*){0,2}))""",
    re.IGNORECASE | re.VERBOSE,
)


def shareable_words(reports: Iterable[tuple[str, str]]) -> set[str]:
    """From each report's patient and text; in small letters."""
    patients: dict[str, set[str]] = defaultdict(set)
    uses, as_a_word, capitalised, after_a_title = (Counter[str]() for _ in range(4))
    for patient, text in reports:
        after_a_title.update(word.lower() for found in _BEFORE_A_NAME.findall(text) for word in tokens(found))
        for sentence in sentences(text):
            for previous, word in pairwise([":", *tokens(sentence)]):
                patients[word.lower()].add(patient)
                uses[word.lower()] += 1
                if word.islower() or not word[0].isalpha():
                    as_a_word[word] += 1
                elif previous != ":" and word.istitle():
                    capitalised[word.lower()] += 1
    ordinary = (
        word
        for word, users in patients.items()
        if len(users) >= MIN_PATIENTS
        and not re.search(r"\d", word)
        and not any(map(_TIME_OR_NUMBER.fullmatch, re.split(r"\W", word)))
        and (
            as_a_word[word] > USES_A_NAME * (capitalised[word] + after_a_title[word])
            or (_is_known(word) and uses[word] > 2 * after_a_title[word])
        )
    )
    return {GRADE, *PLAIN, *".,:()", *ordinary}


def _is_known(word: str) -> bool:
    """As one of the reader's concepts, or part of one. Its other words, such as "long", are surnames too."""
    return _concept_words().issuperset(default_lexicon().splitter.keys(word))


@cache
def _concept_words() -> set[str]:
    phrases = (
        phrase
        for cue, _, phrase in listed_phrases()
        if cue.concept and cue.role not in _WIDE_ROLES and cue.value != "soft"
    )
    return {key for phrase in phrases for key in default_lexicon().splitter.keys(phrase)}
