"""Sizes and other numbers, in digits or in words."""

import re
from collections.abc import Iterable
from functools import cache

from core.reports.spelling import fold
from core.summaries.glossary import data

_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_UNIT = r"(?:[mc]m|(?:milli|centi)met(?:er|re)s?|degrees?|graden)\b"
SIZE = re.compile(
    rf"(?<![\w.]){_NUMBER}(?:\s?(?:{_UNIT})?\s?(?:[x\u00d7-]|by|to|tot|bij)\s?{_NUMBER}){{0,2}}[\s-]?{_UNIT}",
    re.IGNORECASE,
)
LIST_NUMBER = re.compile(r"\s*\(?\d\d?[.)](?!\d)\s*")
_MILLIMETRES_A_CENTIMETRE = 10


def numbers_in(text: str) -> set[float]:
    """Lengths are in millimetres, so that 1.5 cm is 15 mm."""
    sizes = {value for size in SIZE.findall(text) for value in _lengths(size)}
    return sizes | {_value(number) for number in re.findall(_NUMBER, SIZE.sub(" ", text))}


def counts_in(words: Iterable[str]) -> set[float]:
    return {_number_words()[word] for word in words if word in _number_words()}


def _lengths(size: str) -> list[float]:
    """A number takes the next unit after it."""
    found = re.findall(rf"({_NUMBER})(?=.*?({_UNIT}))", size.casefold())
    return [round(_value(n) * (_MILLIMETRES_A_CENTIMETRE if unit[0] == "c" else 1), 3) for n, unit in found]


def _value(number: str) -> float:
    return float(number.replace(",", "."))


@cache
def _number_words() -> dict[str, float]:
    return {
        fold(word): value
        for listed in data("wording")["numbers"].values()
        for value, forms in enumerate(listed.split(","), start=2)
        for word in forms.split()
    }
