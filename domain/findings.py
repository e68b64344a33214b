"""What an examination shows, whoever says so: a model, a report or a clinician."""

from dataclasses import dataclass
from enum import StrEnum


class FractureType(StrEnum):
    NONE = "none"
    NECK = "neck"
    TROCHANTERIC = "trochanteric"
    OTHER = "other"  # a fracture that is neither of the two
    UNSPECIFIED = "fracture"  # a fracture whose type nobody stated
    UNKNOWN = "unknown"  # not known whether there is a fracture at all

    @property
    def is_fracture(self) -> bool:
        return self not in (FractureType.NONE, FractureType.UNKNOWN)


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    BOTH = "both"
    UNKNOWN = "unknown"


class Detail(StrEnum):
    """What a model may state beside the type of fracture."""

    SIDE = "side"
    DISPLACED = "displaced"
    GRADE = "grade"
    ARTHROSIS = "arthrosis"

    @property
    def is_of_the_fracture(self) -> bool:
        return self is not Detail.ARTHROSIS

    @property
    def in_words(self) -> str:
        return {Detail.DISPLACED: "displacement", Detail.GRADE: "Garden or AO class"}.get(self, self.value)


class Language(StrEnum):
    ENGLISH = "en"
    DUTCH = "nl"


@dataclass(frozen=True)
class Findings:
    """None stands for "not stated", which is never the same as False."""

    fracture: FractureType
    side: Side = Side.UNKNOWN
    displaced: bool | None = None
    arthrosis: bool | None = None


@dataclass(frozen=True)
class Statement:
    """What a report says."""

    findings: Findings
    grade: str | None = None  # a Garden or AO class
    uncertain: bool = False

    @property
    def is_a_label(self) -> bool:
        return not self.uncertain and self.findings.fracture is not FractureType.UNKNOWN


@dataclass(frozen=True)
class Box:
    """A region of a film, in fractions of its width and height from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float
