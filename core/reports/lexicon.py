"""The concepts and triggers that the reader knows, compiled from the files in data/."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from core.reports.cues import Concept, Cue, ReportLanguage, Role
from core.reports.phrases import Phrases
from core.reports.spelling import expand, fold, read_data
from core.reports.vocabulary import SHORTEST_CORRECTED, Vocabulary
from core.reports.words import Splitter, tokens

# By language. Under None is the meaning for a report in any other, since reports borrow words.
Meanings = dict[ReportLanguage | None, Cue]
_CORRECTED_ROLES = {Role.FRACTURE, Role.SITE, Role.DISPLACED, Role.FEATURE, Role.ARTHROSIS, Role.IMPLANT}
_LONGEST_NAME = 30  # in words, which bounds the work at each word of a report


@dataclass(frozen=True)
class Lexicon:
    concepts: Mapping[str, Concept]
    splitter: Splitter
    cues: Phrases[Meanings]
    added: Phrases[Concept] = field(default_factory=Phrases)  # give mentions, and never change the findings

    def extended(self, concepts: Iterable[Concept]) -> "Lexicon":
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
    lists = read_data("words")
    skipped, linking = (_words_in(lists[name].values()) for name in ("skipped", "linking"))
    cues: Phrases[Meanings] = Phrases()
    concepts: dict[str, Concept] = {}
    used_in: dict[str, set[ReportLanguage]] = defaultdict(set)
    parts, corrected = set(_words_in([lists["compounds"]["parts"]])), set()
    for cue, language, phrase in _entries():
        keys = tokens(phrase)
        meanings = cues.setdefault([key for key in keys if key not in skipped], {})
        meanings.setdefault(language, cue)
        if None not in meanings or meanings[None].role is Role.PLAIN:
            meanings[None] = cue
        for key in keys:
            used_in[key].add(language)
        if cue.concept:
            concepts[cue.concept.id] = cue.concept
            parts.update(key for key in keys if len(key) > 3)
        if cue.role in _CORRECTED_ROLES:
            corrected.update(key for key in keys if len(key) >= SHORTEST_CORRECTED)
    for marks, role in (
        (".;!\u2022", Role.STOP),
        (",(", Role.COMMA),
        (":", Role.COLON),
        ("/", Role.OR),
        ("&+", Role.AND),
    ):
        for mark in marks:
            cues.setdefault([mark], {None: Cue(role)})
    cues.setdefault(["?"], {None: Cue(Role.QUESTIONED, "backward")})

    abbreviations = {}
    for language in ReportLanguage:
        short = {fold(name): tuple(tokens(full)) for name, full in lists["abbreviations"][language].items()}
        abbreviations.update(short)
        for word in (*short, *_words_in(lists[name][language] for name in ("skipped", "linking", "common"))):
            used_in[word].add(language)
    heads = sorted(_words_in([lists["compounds"]["heads"]]), key=lambda head: (-len(head), head))
    vocabulary = Vocabulary(
        frozenset(used_in), abbreviations, frozenset(parts), tuple(heads), frozenset(corrected)
    )
    telling = {
        word: min(used) for word, used in used_in.items() if len(used) == 1 and word.isalpha() and word[1:]
    }
    return Lexicon(concepts, Splitter(vocabulary, skipped, linking, telling), cues)


def _words_in(lists: Iterable[str]) -> frozenset[str]:
    return frozenset(fold(word) for patterns in lists for word in expand(patterns))


def _entries() -> Iterator[tuple[Cue, ReportLanguage, str]]:
    tables = [
        (Cue(Role(role), "" if value == "any" else value), table)
        for role, by_value in read_data("triggers").items()
        for value, table in by_value.items()
    ]
    for name in ("fractures", "anatomy", "other_findings"):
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
