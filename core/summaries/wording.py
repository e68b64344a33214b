"""Facts in lay words: one short sentence for each finding, or for a few that share their verb."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.summaries.facts import Certainty, Fact, Link, Place
from core.summaries.glossary import Kind, Term, data, terms
from domain.findings import Language, Side

MOST_IN_A_LIST = 3
_ARTICLES = ("a", "an", "een")
_SAID_OF_A_SUBJECT = (Kind.STATE, Kind.FEATURE)


@dataclass(frozen=True)
class Wording:
    language: Language

    def frame(self, name: str, **parts: str) -> str:
        filled = str(data("wording")["frames"][self.language][name]).format_map(parts)
        return " ".join(filled.split())

    def sentences(self, facts: Sequence[Fact]) -> Iterator[str]:
        for group in _groups(sorted(facts, key=lambda fact: fact.certainty is Certainty.SUPPOSED)):
            text = self._sentence(group)
            yield text[0].upper() + text[1:]

    def _sentence(self, group: Sequence[Fact]) -> str:
        first = group[0]
        if first.term.kind is Kind.REMARK:
            return first.term.words(self.language)
        if first.term.kind is Kind.GRADE:
            return self.frame("grade", what=first.term.words(self.language))
        if first.term.kind is Kind.CUE:
            return self.frame("view", what=self._places(first.places, "and"))
        if first.term.kind in _SAID_OF_A_SUBJECT:
            return self._states(group)
        is_either = first.certainty.is_denial or any(fact.link is Link.OR for fact in group[1:])
        what = self._listed([self._noun_phrase(fact) for fact in group], "or" if is_either else "and")
        name = f"{first.certainty}{'_hedged' * first.hedged}"
        if (linked := f"{first.link}_{name}") in data("wording")["frames"][self.language]:
            name = linked
        return self.frame(name, what=what, **self._verb(first.term.many or self._is_plural(first)))

    def _states(self, group: Sequence[Fact]) -> str:
        first = group[0]
        subject, many = self._subject(first)
        certainty = Certainty.POSSIBLE if first.certainty is Certainty.NOT_EXCLUDED else first.certainty
        how = ""
        if certainty is not Certainty.PRESENT:
            name = f"how_{Certainty.ABSENT if certainty.is_denial else certainty}{'_hedged' * first.hedged}"
            how = self.frame(name)
        is_conditional = first.owner is not None and first.owner.certainty.is_doubt
        what = self._listed([self._state(fact) for fact in group], "and")
        return self.frame(
            "state_if" if is_conditional else "state", subject=subject, how=how, what=what, **self._verb(many)
        )

    def _subject(self, fact: Fact) -> tuple[str, bool]:
        """And whether it is plural."""
        if fact.places and (fact.term.kind is Kind.STATE or fact.term.subject == "this"):
            first = fact.places[0]
            many = len(fact.places) > 1 or first.term.many or self._is_plural_place(first)
            return f"{self._places(fact.places, 'and')} {self._loose_side(fact, fact.places)}", many
        subject = terms()["this" if fact.owner and fact.term.kind is Kind.STATE else fact.term.subject]
        if fact.owner and fact.owner.certainty.is_denial and subject.id == "pieces":
            subject = terms()["bones"]
        return f"{subject.words(self.language)} {self._loose_side(fact, [])}", subject.many

    def _state(self, fact: Fact) -> str:
        index = list(Language).index(self.language)
        adverbs = [
            self.frame("otherwise") if each.id == "other" else each.adverb[index]
            for each in fact.adjectives
            if each.adverb or each.id == "other"
        ]
        notes = [
            each.words(self.language)
            for each in (*fact.adjectives, *fact.asides)
            if not each.adverb and each.id != "other"
        ]
        return " ".join([*adverbs, fact.term.words(self.language), *_bracketed([*notes, *fact.sizes])])

    def _noun_phrase(self, fact: Fact) -> str:
        term, plural = fact.term, self._is_plural(fact)
        words = term.words(self.language, second_form=plural).split()
        article = words.pop(0) if words[0] in _ARTICLES else ""
        inflected = plural or term.many or not term.neuter
        adjectives = [each for each in fact.adjectives if each.id != "other" or fact.certainty.is_denial]
        words = [*(each.words(self.language, second_form=inflected) for each in adjectives), *words]
        if article and self.language is Language.ENGLISH and adjectives:
            article = "any" if words[0] == "other" else "an" if words[0][0] in "aeiou" else "a"
        places = [place for place in fact.places if not _is_implied(place, fact)]
        parts = [article, *words, *_bracketed(fact.sizes), *self._whereabouts(fact, places)]
        parts += [each.words(self.language) for each in fact.asides]
        parts += [self._qualifier(each) for each in fact.qualifiers]
        return " ".join(filter(None, parts))

    def _whereabouts(self, fact: Fact, places: Sequence[Place]) -> Iterator[str]:
        for relation, some in groupby(places, lambda place: place.relation):
            yield self.frame("of" if fact.term.kind is Kind.STEP else relation)
            yield self._places(list(some), "or" if fact.certainty.is_denial else "and")
        yield self._loose_side(fact, places)

    def _qualifier(self, term: Term) -> str:
        if term.kind is Kind.GRADE:
            return f"({term.words(self.language)})"
        subject = terms()[term.subject]
        return self.frame(
            "where",
            subject=subject.words(self.language),
            state=term.words(self.language),
            **self._verb(subject.many),
        )

    def _places(self, places: Sequence[Place], conjunction: str) -> str:
        return self._listed([self._place(place) for place in places], conjunction)

    def _place(self, place: Place) -> str:
        within, after = self.frame(place.side).split("|") if place.side else ("", "")
        words = place.term.words(self.language, second_form=self._is_plural_place(place))
        if place.side == Side.BOTH and place.term.is_paired and self._is_plural_place(place):
            return f"{within} {words.partition(' ')[2]}"
        if within and place.side != Side.BOTH and "{}" in words:
            return words.format(within)
        return f"{words.format('')} {after}".strip()

    def _loose_side(self, fact: Fact, places: Sequence[Place]) -> str:
        is_told = not fact.side or any(place.side for place in places)
        return "" if is_told else self.frame(fact.side or "").split("|")[1]

    def _is_plural(self, fact: Fact) -> bool:
        return fact.term.has_plural(self.language) and (fact.plural or fact.side == Side.BOTH)

    def _is_plural_place(self, place: Place) -> bool:
        is_several = place.plural or place.side == Side.BOTH or place.term.vague
        keeps_side = place.side in (Side.LEFT, Side.RIGHT) and place.term.is_paired
        return place.term.has_plural(self.language) and is_several and not keeps_side

    def _verb(self, many: bool) -> dict[str, str]:
        return {"is": self.frame("is").split("|")[many]}

    def _listed(self, items: Sequence[str], conjunction: str) -> str:
        return f" {self.frame(conjunction)} ".join(dict.fromkeys(items))


def _bracketed(notes: Sequence[str]) -> list[str]:
    return [f"({', '.join(notes)})"] if notes else []


def _is_implied(place: Place, fact: Fact) -> bool:
    """ "Thinning of the bones" needs no "in the bones"."""
    if fact.term.is_a("abnormality", "injury") or place.relation != "in":
        return False
    is_home = fact.term.home is not None and terms()[fact.term.home].is_a(place.term.id)
    return is_home or (place.term.vague and bool(fact.term.home or not place.term.is_a("chest")))


def _groups(facts: Sequence[Fact]) -> list[list[Fact]]:
    groups: list[list[Fact]] = []
    for fact in facts:
        if groups and len(groups[-1]) < MOST_IN_A_LIST and _shares_a_verb(groups[-1][-1], fact):
            groups[-1].append(fact)
        else:
            groups.append([fact])
    return groups


def _shares_a_verb(earlier: Fact, later: Fact) -> bool:
    """A list keeps a place that its items share: "no break or dislocation in the left hip"."""
    if (earlier.certainty, earlier.term.kind) != (later.certainty, later.term.kind):
        return False
    if later.term.kind in _SAID_OF_A_SUBJECT:
        subjects = [(fact.places, fact.owner, fact.term.subject) for fact in (earlier, later)]
        return subjects[0] == subjects[1] and later.certainty is Certainty.PRESENT
    if later.term.kind not in (Kind.FINDING, Kind.STEP):
        return False
    if later.certainty.is_denial:
        return later.link in (Link.AND, Link.OR) and not (earlier.side or earlier.qualifiers)
    return later.link is Link.OR or (
        later.link is Link.AND and not (earlier.side or earlier.sites) and bool(later.side or later.sites)
    )
