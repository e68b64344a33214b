"""Which facts of two texts are about the same thing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.summaries.facts import Fact, Sentence
from core.summaries.glossary import Kind, Term
from core.summaries.numbers import numbers_in
from core.summaries.paraphrases import may_be_told_as
from domain.findings import Side

# Their kinds are told apart too loosely, by reports and lay writers alike, to count one for another as added.
_INTERCHANGEABLE = (
    "fracture",
    "effusion",
    "edema",
    "implant",
    "calcification",
    "thickening",
    "granuloma",
    "narrowing",
)


@dataclass(frozen=True)
class Account:
    """A report or a summary. `whole` adds a report's history and technique, which a summary may draw on."""

    told: Sequence[Sentence]
    whole: Sequence[Sentence]

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for sentence in self.told for fact in sentence.facts]

    @cached_property
    def background(self) -> list[Fact]:
        told = set(self.facts)
        return [fact for sentence in self.whole for fact in sentence.facts if fact not in told]

    @cached_property
    def sides(self) -> set[Side]:
        return {side for sentence in self.whole for side in sentence.sides}

    @cached_property
    def numbers(self) -> set[float]:
        return {number for sentence in self.whole for number in sentence.numbers | sentence.counts}

    @cached_property
    def unknown(self) -> set[str]:
        return {word for sentence in self.whole for word in sentence.unknown}

    def sides_beside(self, facts: Sequence[Fact]) -> set[Side]:
        """Those of their sentences, or else of the whole."""
        wanted = set(facts)
        own = (sentence for sentence in self.told if not wanted.isdisjoint(sentence.facts))
        return {side for sentence in own for side in sentence.sides} or self.sides

    def like(self, fact: Fact) -> list[Fact]:
        return [other for other in self.facts if is_about_the_same(fact, other)]

    def implies(self, name: str) -> bool:
        return any(fact.term.implies == name and fact.certainty.asserts for fact in self.facts)

    def asserts(self, *names: str) -> bool:
        return any(fact.term.is_a(*names) and fact.certainty.asserts for fact in self.facts)


def is_about_the_same(one: Fact, other: Fact) -> bool:
    return one.term.is_akin(other.term) and could_be_at(one, other)


def may_stand_for(said: Term, reported: Term) -> bool:
    """A summary may widen "pneumonia" to "infection", but not narrow "opacity" to "consolidation"."""
    is_loose = said.is_a(*_INTERCHANGEABLE) and said.is_akin(reported)
    return is_loose or reported.is_a(said.id) or may_be_told_as(reported, said)


def could_be_at(one: Fact, other: Fact) -> bool:
    if one.term.kind in (Kind.FEATURE, Kind.STEP) or not (one.sites and other.sites):
        return True
    return any(_are_close(site, rival, one.term) for site in one.sites for rival in other.sites)


def on_the_same_side(one: Fact, other: Fact) -> bool:
    return not (one.sides and other.sides) or not one.sides.isdisjoint(other.sides)


def sizes_of(facts: Iterable[Fact]) -> set[float]:
    return {number for fact in facts for size in fact.sizes for number in numbers_in(size)}


def _are_close(site: Term, other: Term, finding: Term) -> bool:
    """A patient's "hip" takes in its socket. Which part of the hip it is matters only for a break."""
    pair = (site, other)
    if site.is_akin(other) or {site.id, other.id} == {"hip", "acetabulum"}:
        return True
    return not finding.is_a("fracture") and all(each.is_a("hip", "pelvis", "joint_space") for each in pair)
