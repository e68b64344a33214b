"""Telling a word that reports use from one that may be a name."""

from functools import cache

from core.reports.headers import default_headers
from core.reports.lexicon import default_lexicon, listed_phrases
from core.reports.words import tokens

# The reader knows these as eponyms, but after "Dr" they are people.
SURNAMES = frozenset({"austin", "moore", "thompson", "evans", "jensen", "smith", "jones", "paget", "ward"})


def is_report_word(word: str) -> bool:
    """One that a label or a section may depend on, so that taking it out could change either."""
    return _known().issuperset(default_lexicon().splitter.keys(word))


@cache
def _known() -> set[str]:
    listed = {key for _, _, phrase in listed_phrases() for key in tokens(phrase)}
    return listed.union(*default_headers().kinds) - SURNAMES
