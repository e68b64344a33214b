"""The words that a generator may know. One that is not among them cannot come out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from core.reports.lexicon import default_lexicon, listed_phrases
from core.reports.words import Splitter
from core.writing.tokens import GRADE, sentences, tokens

MIN_PATIENTS = 3
USES_A_NAME = 10  # an ordinary word has more ordinary uses than this for each that looks like a name
_TIMES_AND_NUMBERS = frozenset(
    """january february march april may june july august september october november december januari februari
    maart mei juni juli augustus oktober jan feb mar mrt apr jun jul aug sep sept oct okt nov dec monday
    tuesday wednesday thursday friday saturday sunday maandag dinsdag woensdag donderdag vrijdag zaterdag
    zondag one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    sixty seventy eighty ninety hundred half twee drie vier vijf zes zeven acht negen tien elf twaalf
    vijftien twintig dertig veertig vijftig zestig zeventig tachtig negentig honderd halve anderhalve ii iii
    iv""".split()  # noqa: SIM905
)
# What follows may be a name, however it is written.
_BEFORE_A_NAME = re.compile(
    r"\b(?:drs?|doctor|dokter|prof|mrs?|ms|miss|dhr|mw|mevr|mevrouw|meneer|heer|collega|colleague|nurse|sister"
    r"|(?:discussed|besproken|overlegd|overleg|doorgebeld|doorgegeven|gebeld|phoned|called|communicated"
    r"|reported|signed|dictated|seen|d/w)(?: (?:with|to|by|met|aan|naar|door))?)"
    r"\b\.?\s+(?=(\w[\w'-]*(?: \w[\w'-]*){0,2}))",
    re.IGNORECASE,
)
_OPENERS = frozenset("a an the there it this these i er de het een dit deze geen no".split())  # noqa: SIM905


def shareable_words(reports: Iterable[tuple[str, str]]) -> set[str]:
    """From each report's patient and text; in small letters."""
    patients: dict[str, set[str]] = defaultdict(set)
    as_a_word, as_a_name = Counter[str](), Counter[str]()
    for patient, text in reports:
        as_a_name.update(word.lower() for found in _BEFORE_A_NAME.findall(text) for word in tokens(found))
        for sentence in sentences(text):
            for previous, word in pairwise([":", *tokens(sentence)]):
                patients[word.lower()].add(patient)
                if word.islower() or not word[0].isalpha():
                    as_a_word[word] += 1
                elif previous != ":" and word.istitle():
                    as_a_name[word.lower()] += 1
    return {GRADE, *_OPENERS} | {
        word
        for word, users in patients.items()
        if len(users) >= MIN_PATIENTS
        and not re.search(r"\d", word)
        and _TIMES_AND_NUMBERS.isdisjoint(re.split(r"\W", word))
        and (_is_known(word) or as_a_word[word] > USES_A_NAME * as_a_name[word])
    }


def _is_known(word: str) -> bool:
    return all(part in _reader_words() for part in _splitter().keys(word))


@cache
def _reader_words() -> set[str]:
    return {key for _, _, phrase in listed_phrases() for key in _splitter().keys(phrase)}


def _splitter() -> Splitter:
    return default_lexicon().splitter
