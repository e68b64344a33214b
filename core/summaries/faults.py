"""The ways in which a summary can be wrong."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Change(StrEnum):
    MISSING = auto()
    ADDED = auto()
    CAUSE = auto()  # or an outlook, or advice
    SIDE = auto()
    NUMBER = auto()
    NEGATION = auto()
    CERTAINTY = auto()
    DETAIL = auto()


_SAYINGS = {
    Change.MISSING: "Leaves out",
    Change.ADDED: "Adds",
    Change.CAUSE: "Adds a cause, outlook or advice",
    Change.SIDE: "Changes or drops the side",
    Change.NUMBER: "Changes or drops a number",
    Change.NEGATION: "Says the opposite",
    Change.CERTAINTY: "Changes the certainty",
    Change.DETAIL: "Changes the site, grade, severity or age",
}


@dataclass(frozen=True)
class Fault:
    change: Change
    about: str
    sentence: str  # the summary's, or for what is missing the report's

    def __str__(self) -> str:
        return f"{_SAYINGS[self.change]} ({self.about}): \u201c{self.sentence}\u201d"
