"""Building the splitter from the lexicon's own words and from data/words.toml."""

from collections import defaultdict
from collections.abc import Set
from functools import cache
from typing import NamedTuple

from core.reports.cues import Cue, ReportLanguage, Role
from core.reports.sentence_ends import SentenceEnds
from core.reports.spelling import expand, fold, read_data
from core.reports.vocabulary import SHORTEST_COMPOUND, SHORTEST_CORRECTED, Vocabulary
from core.reports.words import Splitter, tokens

_CORRECTED = frozenset({Role.FRACTURE, Role.SITE, Role.DISPLACED, Role.FEATURE, Role.ARTHROSIS, Role.IMPLANT})


class Entry(NamedTuple):
    cue: Cue
    language: ReportLanguage
    keys: list[str]


@cache
def listed_words(table: str, *names: str) -> frozenset[str]:
    """The named lists of a table in words.toml, or all of them."""
    lists = read_data("words")[table]
    return frozenset(fold(word) for name in names or lists for word in expand(lists[name]))


def make_splitter(entries: list[Entry]) -> Splitter:
    used_in: dict[str, set[ReportLanguage]] = defaultdict(set)
    for _, language, keys in entries:
        for key in keys:
            used_in[key].add(language)
    abbreviations: dict[str, tuple[str, ...]] = {}
    for language in ReportLanguage:
        listed = read_data("words")["abbreviations"][language]
        abbreviations |= {fold(short): tuple(tokens(full)) for short, full in listed.items()}
        common = (listed_words(table, language) for table in ("skipped", "linking", "common"))
        for word in set(map(fold, listed)).union(*common):
            used_in[word].add(language)

    single_words = [entry for entry in entries if len(entry.keys) == 1]
    vocabulary = Vocabulary(
        known=frozenset(used_in),
        abbreviations=abbreviations,
        parts=_words_of(entries, set(Role) - {Role.ACUTE}, shortest=4) | listed_words("compounds", "parts"),
        heads=tuple(sorted(listed_words("compounds", "heads"), key=lambda head: (-len(head), head))),
        stems=_words_of(single_words, {Role.SITE, Role.SIDE}, shortest=SHORTEST_COMPOUND)
        | listed_words("compounds", "stems"),
        corrected=_words_of(entries, _CORRECTED, shortest=SHORTEST_CORRECTED),
    )
    ends = SentenceEnds(
        listed_words("linking"), listed_words("shortened", "inside"), listed_words("shortened", "last")
    )
    telling = {word: min(used) for word, used in used_in.items() if len(used) == 1 and word[1:].isalpha()}
    return Splitter(vocabulary, ends, listed_words("skipped"), telling)


def _words_of(entries: list[Entry], roles: Set[Role], *, shortest: int) -> frozenset[str]:
    concepts = (keys for cue, _, keys in entries if cue.concept and cue.role in roles)
    return frozenset(key for keys in concepts for key in keys if len(key) >= shortest)
