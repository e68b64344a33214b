"""One spelling for the many ways to type a word, and the notation of the data files."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
_TYPED_UMLAUT = re.compile("(?<=[aou])e")
_PIECE = re.compile(r"\)\??|[(|]|[^(|)]+")
_ENDINGS = {"~": "(|e|en|er|es|em)", "+": "(|s|es|e|en|n)"}


def fold(word: str) -> str:
    """ "Hüfte", "HUEFTE" and "Hufte" are one word, as are "fraktuur" and "fractuur"."""
    folded = word.casefold()
    if not folded.isascii():
        folded = _ACCENT.sub("", unicodedata.normalize("NFKD", folded))
    # Short words are left alone, or "toe" would be "to".
    return (_TYPED_UMLAUT.sub("", folded) if len(folded) > 3 else folded).replace("k", "c")


@cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def expand(patterns: str) -> Iterator[str]:
    """The phrases in a comma-separated list: (a|b) is a choice, (a)? optional, ~ and + are word endings."""
    for sign, endings in _ENDINGS.items():
        patterns = patterns.replace(sign, endings)
    for pattern in patterns.split(","):
        yield from filter(None, dict.fromkeys(_choices(pattern)))


def _choices(pattern: str) -> list[str]:
    # For each bracket that is open: what came before it, and its options so far.
    brackets: list[tuple[list[str], list[str]]] = []
    phrases = [""]
    for piece in _PIECE.findall(pattern):
        if piece == "(":
            brackets.append((phrases, []))
            phrases = [""]
        elif piece == "|":
            brackets[-1][1].extend(phrases)
            phrases = [""]
        elif piece in (")", ")?"):
            starts, options = brackets.pop()
            options += [*phrases, ""] if piece == ")?" else phrases
            phrases = [start + option for start in starts for option in options]
        else:
            phrases = [phrase + piece for phrase in phrases]
    return [" ".join(phrase.split()) for phrase in phrases]
