"""A text as a generator's words, and back."""

import re
from collections.abc import Iterable
from itertools import pairwise

CONCLUSION, GRADE = "<conclusion>", "<grade>"
WORD = re.compile(r"\w+(?:['\u2019/-]\w+)*")
_TOKEN = re.compile(rf"{GRADE}|{WORD.pattern}|[^\w\s]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|(?<=\w{5}\.)\s+|\n\s*(?=[^\sa-z])")


def sentences(text: str) -> list[str]:
    return [" ".join(each.split()) for each in _SENTENCE_END.split(text) if each.strip()]


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentence_tokens(sentence: str) -> list[str]:
    """Without the capital that opens it, and with a full stop. An abbreviation keeps its own."""
    words: list[str] = []
    for token in tokens(sentence.rstrip(".")):
        if token == "." and words:
            words[-1] += token
        else:
            is_opening_capital = (
                not words and token == token.capitalize() and (len(token) > 1 or token == "A")
            )
            words.append(token.lower() if is_opening_capital else token)
    return [*words, "."]


def joined(words: Iterable[str]) -> str:
    capitalised = (
        word[:1].upper() + word[1:] if previous == "." else word for previous, word in pairwise([".", *words])
    )
    return re.sub(r"(?<=\() | (?=[.,;:)?!])", "", " ".join(capitalised))
