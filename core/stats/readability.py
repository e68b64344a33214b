"""How hard a text is to read, from the lengths of its sentences and words."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+(?:['\u2019.,][^\W_]+)*")
_SENTENCE_END = re.compile(r"[.!?]+[\u201d\")]*(?:\s+|$)|\n")
_SILENT_ENDING = re.compile(r"(?:(?<![^aeiouyl]l)es?|(?<![td])(?<![^aeiouyl]l)ed)$")
_SOUNDED_ENDING = re.compile(r"(?:[cgsxz]|[cs]h)es$")
_TWO_VOWELS = re.compile(r"(?<![clst])i[ao]|(?<![qg])ua|eo(?!n|p)|[aeiouy]ing|(?<=r)ea$")


def flesch_kincaid_grade(text: str) -> float | None:
    """The US school grade, for English (Kincaid et al. 1975). Syllables are estimated from the spelling."""
    if not (words := _WORD.findall(text.casefold())):
        return None
    syllables = sum(map(english_syllables, words))
    return 0.39 * len(words) / _sentences(text) + 11.8 * syllables / len(words) - 15.59


def flesch_douma_ease(text: str) -> float | None:
    """For Dutch (Douma 1960): from about 0, academic, to 100, the end of primary school and below."""
    if not (words := _WORD.findall(unicodedata.normalize("NFC", text).casefold())):
        return None
    syllables = sum(
        max(1, len(re.findall("[aeiouy\u00e9\u00e8]+|[\u00eb\u00ef\u00f6\u00fc][aeiou]*", word)))
        for word in words
    )
    return 206.835 - 0.93 * len(words) / _sentences(text) - 77 * syllables / len(words)


def english_syllables(word: str) -> int:
    spoken = (
        word
        if _SOUNDED_ENDING.search(word) or word.endswith(("ee", "ea", "ies"))
        else _SILENT_ENDING.sub("", word)
    )
    return max(1, len(re.findall("[aeiouy]+", spoken)) + len(_TWO_VOWELS.findall(word)))


def _sentences(text: str) -> int:
    return sum(bool(_WORD.search(part)) for part in _SENTENCE_END.split(text))
