"""What a word or phrase does in a report."""

from dataclasses import dataclass
from enum import StrEnum, auto


class ReportLanguage(StrEnum):
    """The languages that Coxa reads, which are more than it writes."""

    ENGLISH = "en"
    DUTCH = "nl"
    GERMAN = "de"


class Role(StrEnum):
    # What a statement is about.
    FRACTURE = auto()
    SIGN = auto()  # of a fracture
    ARTHROSIS = auto()
    IMPLANT = auto()
    ABNORMALITY = auto()  # a word so wide that denying it denies a fracture
    NORMAL = auto()
    FINDING = auto()
    # What describes it.
    SITE = auto()
    SIDE = auto()
    OPPOSITE = auto()
    DISPLACED = auto()
    FEATURE = auto()  # of a fracture, as a noun: "no displacement of the fracture" leaves the fracture
    GRADE = auto()
    DESCRIPTOR = auto()
    ACUTE = auto()
    FURTHER = auto()
    OCCULT = auto()
    LIMITED = auto()
    # ConText's triggers.
    NEGATED = auto()
    HYPOTHETICAL = auto()
    HISTORICAL = auto()
    SPECULATED = auto()
    QUESTIONED = auto()
    # What joins and divides.
    STOP = auto()
    TURN = auto()
    COMMA = auto()
    COLON = auto()
    AND = auto()
    OR = auto()
    WITH = auto()
    BECAUSE = auto()
    INDICATES = auto()
    EXTENDING = auto()
    NEAR = auto()
    PREPOSITION = auto()
    VERB = auto()
    PLAIN = auto()  # hides a shorter phrase, or another language's meaning


ANCHORS = frozenset(
    {Role.FRACTURE, Role.SIGN, Role.ARTHROSIS, Role.IMPLANT, Role.ABNORMALITY, Role.NORMAL, Role.FINDING}
)
TARGETS = ANCHORS | {Role.FEATURE}  # what a trigger is about
TRIGGERS = frozenset({Role.NEGATED, Role.HYPOTHETICAL, Role.HISTORICAL, Role.SPECULATED, Role.QUESTIONED})
CLAUSE_ENDS = frozenset({Role.TURN, Role.COMMA, Role.WITH})


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    name: str
    radlex_id: str | None = None
    parents: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cue:
    role: Role
    value: str = ""  # a trigger's direction, a site's fracture type, and so on
    concept: Concept | None = None


@dataclass(slots=True, eq=False)
class Hit:
    """A cue in a text, from word `start` up to word `end`."""

    role: Role
    value: str
    concept: Concept | None
    start: int
    end: int
    opens_statement: bool = False
