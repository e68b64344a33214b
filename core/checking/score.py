"""A score, and where a report gives it."""

import re
from dataclasses import dataclass
from functools import cached_property

from core.checking.clues import covered
from core.reports.reader import Reading, Span
from core.reports.sections import NARRATIVE
from domain.errors import CoxaError

# The reader knows these by their value, so that "medial aspects" is no ASPECTS. By how their ids start.
_KNOWN = {"garden": "garden_", "ao": "ao_", "aoota": "ao_", "aspects": "aspects", "aspect": "aspects"}
_GENERIC = frozenset({"score", "scale", "class", "classification", "grade", "stage", "category"})
_WORD = re.compile(r"[^\W\d_]+|\d+")
_NUMBER = r"[^\w.]{0,4}(?:[^\W\d]+[^\w.]{1,3})?\d\d?\b"  # after at most one word
MAX_NAME = 100


def _words(name: str) -> list[str]:
    words = _WORD.findall(name.casefold())
    return [word for word in words if word not in _GENERIC] or words


@dataclass(frozen=True)
class Score:
    name: str
    terms: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(_words(each) and len(each) <= MAX_NAME for each in (self.name, *self.terms)):
            raise CoxaError(f"Name the score, such as ASPECTS or Garden, in at most {MAX_NAME} characters.")

    @property
    def key(self) -> str:
        """What "BI-RADS" and "Birads category" have in common."""
        joined = "".join(_words(self.name))
        return _KNOWN.get(joined, joined)

    def is_given(self, reading: Reading) -> bool:
        """In the findings or the conclusion: an earlier score in the history does not count."""
        patterns = [_pattern(self.terms)] if self.terms else []
        patterns.append(_pattern((self.name,), _NUMBER if self.key in _KNOWN.values() else ""))
        return any(each.search(reading.narrative) for each in patterns) or bool(self._read(reading))

    def places(self, reading: Reading) -> set[int]:
        """The characters of every mention, with or without its value."""
        written = (Span(*each.span()) for each in self._any.finditer(reading.text))
        return covered([*self._read(reading), *written])

    def is_named_in(self, column: str) -> bool:
        return self._any.search(column) is not None

    @cached_property
    def _any(self) -> re.Pattern[str]:
        return _pattern((self.name, *self.terms))

    def _read(self, reading: Reading) -> list[Span]:
        return [
            Span(each.start, each.end)
            for each in reading.mentions
            if self.key in _KNOWN.values()
            and each.concept_id.startswith(self.key)
            and each.section in NARRATIVE
        ]


def _pattern(names: tuple[str, ...], then: str = "") -> re.Pattern[str]:
    """As whole words, joined in any way, and with or without a final s."""
    spelt = (r"[\W_]{0,3}".join(_words(name)) for name in names)
    endings = (f"{each.removesuffix('s')}s?" if len(each) > 4 else each for each in spelt)
    return re.compile(rf"(?<![^\W\d_])(?:{'|'.join(endings)})(?![^\W\d_]){then}", re.IGNORECASE)
