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
_GENERIC = (
    "score|scale|class|classification|classificatie|klassifikation|klasse|grade|graad|grad|stage|stadium"
    "|category|categorie|kategorie|type|typ"
)
_WORD = re.compile(r"[^\W\d_]+|\d+")
_GAP = r"[^\w.]{0,4}"
_STAGE = "iv|i{1,3}|one|two|three|four"
_AO_CLASS = r"\d\d\W?[abc](?:\W?\d)?|[abc] ?[1-3]"
_VALUES = {
    "garden_": rf"[1-4]|{_STAGE}",
    "ao_": _AO_CLASS,
    "aspects": r"(?:[^\W\d]+[^\w.]{1,3})?\d\d?",  # after at most one word
}
_ANY_VALUE = rf"(?:{_AO_CLASS}|\d+[abc]?|{_STAGE}|vi?|[abc])(?:[.,/-](?:\d+|{_STAGE}))?"
MAX_NAME = 100


def _words(name: str) -> list[str]:
    words = _WORD.findall(name.casefold())
    return [word for word in words if not re.fullmatch(_GENERIC, word)] or words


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
        name = _spelt("AO", "OTA") if self.key == "ao_" else _spelt(self.name)
        patterns = [_with_value(name, _VALUES[self.key]) if self.key in _VALUES else name]
        patterns += map(_spelt, self.terms)
        return bool(re.search("|".join(patterns), reading.narrative, re.IGNORECASE) or self._read(reading))

    def places(self, reading: Reading) -> set[int]:
        """The characters of every mention. Its value and a word like "score" would give it away too."""
        pattern = rf"{_with_value(self._any, _ANY_VALUE)}|{self._any}(?:{_GAP}(?:{_GENERIC})\b)*"
        written = (Span(*each.span()) for each in re.finditer(pattern, reading.text, re.IGNORECASE))
        return covered([*self._read(reading), *written])

    def is_named_in(self, column: str) -> bool:
        return re.search(self._any, column, re.IGNORECASE) is not None

    @cached_property
    def _any(self) -> str:
        return _spelt(self.name, *self.terms)

    def _read(self, reading: Reading) -> list[Span]:
        return [
            Span(each.start, each.end)
            for each in reading.mentions
            if self.key in _VALUES and each.concept_id.startswith(self.key) and each.section in NARRATIVE
        ]


def _spelt(*names: str) -> str:
    """As whole words, joined in any way, and with or without a final s."""
    spelt = (r"[\W_]{0,3}".join(_words(name)) for name in names)
    endings = (f"{each.removesuffix('s')}s?" if len(each) > 4 else each for each in spelt)
    return rf"(?<![^\W\d_])(?:{'|'.join(endings)})(?![^\W\d_])"


def _with_value(name: str, value: str) -> str:
    """As in "Garden's type III", "type IV Garden" and "A2 nach AO"."""
    between, after = rf"(?:{_GAP}(?:{_GENERIC}|s|of|is|was|van|von)\b){{0,3}}", "nach|volgens|according to"
    return (
        rf"{name}{between}{_GAP}(?:{value})\b"
        rf"|\b(?:{_GENERIC}) (?:{value})[ °(]{{1,2}}(?:(?:{after}) )?{name}"
        rf"|\b(?:{value})[ °(]{{1,2}}(?:{after}) {name}"
    )
