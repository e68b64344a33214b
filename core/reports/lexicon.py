"""The concepts and triggers that the reader knows, compiled from the files in data/."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from core.reports.cues import Concept, Cue, Hit, ReportLanguage, Role
from core.reports.phrases import Phrases
from core.reports.spelling import expand, read_data
from core.reports.word_lists import Entry, listed_words, make_splitter
from core.reports.words import Splitter, tokens

# By language, with None for an unknown one. A language that lacks the phrase borrows another's meaning.
type Meanings = dict[ReportLanguage | None, Cue]
_PUNCTUATION = {
    **dict.fromkeys(".;!\u2022", Cue(Role.STOP)),
    **dict.fromkeys("&+", Cue(Role.AND)),
    ",": Cue(Role.COMMA),
    "(": Cue(Role.COMMA, "bracket"),
    ":": Cue(Role.COLON),
    "/": Cue(Role.OR),
    "?": Cue(Role.QUESTIONED, "backward"),
}
_LONGEST_NAME = 30  # in words, which bounds the work at each word of a report


@dataclass(frozen=True)
class Lexicon:
    concepts: Mapping[str, Concept]
    splitter: Splitter
    cues: Phrases[Meanings]
    added: Phrases[Concept] = field(default_factory=Phrases)  # give mentions, and never change the findings

    def hits(self, keys: list[str], start: int, end: int, language: ReportLanguage | None) -> list[Hit]:
        plain = Role.PLAIN
        return [
            Hit(cue.role, cue.value, cue.concept, first, last)
            for meanings, first, last in self.cues.find(keys, start, end)
            if (cue := meanings[language]).role is not plain
        ]

    def extended(self, concepts: Iterable[Concept]) -> Lexicon:
        """This lexicon with more concepts, found by name, synonym and English plural."""
        own = default_lexicon().concepts
        merged = {**self.concepts, **{concept.id: concept for concept in concepts if concept.id not in own}}
        others = [concept for concept in merged.values() if concept.id not in own]
        names = [(self.splitter.keys(concept.name), concept) for concept in others]
        names += [
            (self.splitter.keys(synonym), concept) for concept in others for synonym in concept.synonyms
        ]
        names = [(keys, concept) for keys, concept in names if 0 < len(keys) <= _LONGEST_NAME]
        plurals = [([*keys[:-1], keys[-1] + "s"], concept) for keys, concept in names if len(keys[-1]) > 3]
        added: Phrases[Concept] = Phrases()
        for keys, concept in names + plurals:
            added.setdefault(keys, concept)
        return replace(self, concepts=merged, added=added)

    def ancestors(self, concept_id: str) -> list[Concept]:
        """Nearest first. Our concepts lead on into RadLex, where that is loaded."""
        found: dict[str, Concept] = {}
        queue = [self.concepts[concept_id]]
        for concept in queue:
            twin = self.concepts.get(concept.radlex_id or "", concept)
            for parent in (*concept.parents, *twin.parents):
                if parent in self.concepts and parent not in found and parent != concept_id:
                    found[parent] = self.concepts[parent]
                    queue.append(found[parent])
        return list(found.values())


@cache
def default_lexicon() -> Lexicon:
    return make_lexicon(listed_phrases())


def make_lexicon(phrases: Iterable[tuple[Cue, ReportLanguage, str]]) -> Lexicon:
    """A phrase that is listed twice keeps its first meaning."""
    skipped = listed_words("skipped")
    entries = [Entry(cue, language, tokens(phrase)) for cue, language, phrase in phrases]
    cues: Phrases[Meanings] = Phrases()
    by_phrase: dict[tuple[str, ...], Meanings] = defaultdict(dict)
    for cue, language, keys in entries:
        meanings = by_phrase[tuple(key for key in keys if key not in skipped)]
        meanings.setdefault(language, cue)
        if None not in meanings or meanings[None].role is Role.PLAIN:
            meanings[None] = cue
    for mark, cue in _PUNCTUATION.items():
        by_phrase.setdefault((mark,), {None: cue})
    for phrase, meanings in by_phrase.items():
        cues.setdefault(phrase, dict.fromkeys(ReportLanguage, meanings[None]) | meanings)
    concepts = {cue.concept.id: cue.concept for cue, _, _ in entries if cue.concept}
    return Lexicon(concepts, make_splitter(entries), cues)


def listed_phrases() -> Iterator[tuple[Cue, ReportLanguage, str]]:
    tables = [
        (Cue(Role(role), "" if value == "any" else value), table)
        for role, by_value in read_data("triggers").items()
        for value, table in by_value.items()
    ]
    for name in ("fractures", "anatomy", "other_findings", "stroke"):
        data = read_data(name)
        for key, table in data.items():
            identity = table.get("same_as", key)
            about = data[identity]
            parents = (about["parent"],) if "parent" in about else ()
            title = about.get("name", identity.replace("_", " "))
            concept = Concept(identity, title, about.get("radlex"), parents)
            tables.append((Cue(Role(about["role"]), table.get("value", ""), concept), table))
    for cue, table in tables:
        for language in ReportLanguage:
            for phrase in expand(f"{table.get(language, '')}, {table.get('all', '')}"):
                yield cue, language, phrase
