"""What a sentence states, in the glossary's terms."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from core.reports.reading import Span
from core.reports.sections import Section
from core.stats.similarity import plain_words
from core.summaries.glossary import Kind, Term
from domain.findings import Side

OPPOSITE = "opposite"  # beside the values of Side
SIDES: dict[str | None, set[Side]] = {
    Side.LEFT: {Side.LEFT},
    Side.RIGHT: {Side.RIGHT},
    Side.BOTH: {Side.LEFT, Side.RIGHT},
}


class Certainty(StrEnum):
    PRESENT = auto()
    PROBABLE = auto()
    POSSIBLE = auto()
    NOT_EXCLUDED = auto()
    UNLIKELY = auto()
    ABSENT = auto()
    SUPPOSED = auto()  # named in a condition, or as the aim of a test
    ADVISED = auto()
    OPTIONAL = auto()

    @property
    def is_doubt(self) -> bool:
        return self in (Certainty.PROBABLE, Certainty.POSSIBLE, Certainty.NOT_EXCLUDED)

    @property
    def is_denial(self) -> bool:
        return self in (Certainty.ABSENT, Certainty.UNLIKELY)

    @property
    def asserts(self) -> bool:
        return not self.is_denial and self is not Certainty.SUPPOSED


class Link(StrEnum):
    """To the fact before it."""

    NONE = auto()
    AND = auto()
    OR = auto()
    FITS = auto()
    CAUSE = auto()


class Place(NamedTuple):
    term: Term
    side: str | None = None
    plural: bool = False
    relation: str = "in"  # or "near", or "reaching"


@dataclass(eq=False)
class Fact:
    term: Term
    certainty: Certainty
    side: str | None = None
    places: list[Place] = field(default_factory=list)
    adjectives: list[Term] = field(default_factory=list)
    asides: list[Term] = field(default_factory=list)
    qualifiers: list[Term] = field(default_factory=list)  # of a denial: "no displaced fracture"
    sizes: list[str] = field(default_factory=list)
    link: Link = Link.NONE
    plural: bool = False
    hedged: bool = False  # "no definite fracture"
    owner: Fact | None = None  # of a feature

    @property
    def sides(self) -> set[Side]:
        return SIDES.get(self.side, set())

    @property
    def sites(self) -> list[Term]:
        """The places that it is at, where they say more than "bone"."""
        return [place.term for place in self.places if place.relation != "near" and not place.term.vague]

    def has(self, *adjectives: str) -> bool:
        return any(each.is_a(*adjectives) for each in self.adjectives)

    @property
    def is_old(self) -> bool:
        return self.has("old", "unhealed")

    @property
    def is_new_hip_break(self) -> bool:
        """As the report reader counts them."""
        is_near = not self.sites or any(site.is_a("hip", "pelvis") for site in self.sites)
        return (
            self.term.is_a("fracture", "cortical_break")
            and self.certainty.asserts
            and is_near
            and not self.is_old
        )

    @property
    def is_abnormal(self) -> bool:
        is_observed = self.term.kind in (Kind.FINDING, Kind.STATE)
        return is_observed and self.certainty.asserts and not self.term.is_a("normal")


@dataclass(eq=False)
class Sentence:
    text: str
    span: Span
    section: Section
    facts: list[Fact]
    unknown: list[str]  # the words that the glossary lacks, folded
    is_understood: bool  # whether the facts hold all that it says
    sides: set[Side]
    numbers: set[float]  # lengths in millimetres
    counts: set[float]  # the numbers that are written out
    gives_a_cause: bool

    def is_quoted_in(self, text: str) -> bool:
        return _spaced(self.text) in _spaced(text)


@lru_cache(maxsize=1024)
def _spaced(text: str) -> str:
    return f" {' '.join(plain_words(text))} "
