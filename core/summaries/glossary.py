"""The terms that summaries are made of, and a lexicon that reads them in technical and lay words alike."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from core.reports.cues import Concept, Cue, Hit, ReportLanguage, Role
from core.reports.lexicon import Lexicon, listed_phrases, make_lexicon
from core.reports.phrases import Phrases
from core.reports.spelling import expand, read_data
from core.reports.words import tokens
from domain.findings import Language, Side

DATA = Path(__file__).with_name("data")


class Kind(StrEnum):
    FINDING = auto()
    STATE = auto()  # said of a place: "enlarged"
    FEATURE = auto()  # said of a finding: "displaced"
    PLACE = auto()
    SUBJECT = auto()
    ADJECTIVE = auto()
    ASIDE = auto()
    STEP = auto()  # that a report advises
    CLAIM = auto()  # of treatment, cause or outlook
    REMARK = auto()
    CUE = auto()
    GRADE = auto()


_ROLES = {Kind.PLACE: Role.SITE, Kind.FEATURE: Role.FEATURE, Kind.ADJECTIVE: Role.DESCRIPTOR}
_ROLES |= {Kind.ASIDE: Role.FURTHER}  # which no scope of the reader's ends at


@dataclass(frozen=True, eq=False)
class Term:
    """data/bones.toml explains the fields."""

    id: str
    kind: Kind
    lay: Sequence[str] = ()
    adverb: Sequence[str] = ()
    parent: str | None = None
    means: str | None = None
    denies: str | None = None
    implies: str | None = None
    sign_of: Sequence[str] = ()
    at: Mapping[str, str] = field(default_factory=dict)
    home: str | None = None
    subject: str = "pieces"
    side: str | None = None
    scale: int | None = None
    neuter: bool = False
    many: bool = False
    vague: bool = False
    optional: bool = False

    def __repr__(self) -> str:
        return self.id

    @cached_property
    def lineage(self) -> frozenset[str]:
        """Its own id, and those of all wider terms."""
        return frozenset({self.id, *(terms()[self.parent].lineage if self.parent else ())})

    @property
    def is_paired(self) -> bool:
        return any("{}" in words for words in self.lay)

    def is_a(self, *wider: str) -> bool:
        return not self.lineage.isdisjoint(wider)

    def is_akin(self, other: Term) -> bool:
        return self.is_a(other.id) or other.is_a(self.id)

    def words(self, language: Language, *, second_form: bool = False) -> str:
        """The second form is a noun's plural, or an adjective's inflection."""
        return self.lay[list(Language).index(language)].split("|")[-second_form]

    def has_plural(self, language: Language) -> bool:
        return self.words(language) != self.words(language, second_form=True)


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def terms() -> dict[str, Term]:
    """The reader's grades are terms too, under their own names."""
    found = {
        name: Term(name, Kind.GRADE, lay=(table["name"],) * len(Language), implies=_implied_by_grade(table))
        for name, table in read_data("fractures").items()
        if table.get("role") == Role.GRADE
    }
    for kind, name, table in _entries():
        fields = {"parent": _readers_entry(name).get("parent")} | table
        own: dict[str, Any] = {key: fields[key] for key in fields.keys() & Term.__dataclass_fields__}
        found[name] = Term(name, kind, **own)
    return found


def term_of(hit: Hit) -> Term | None:
    return terms().get(hit.concept.id) if hit.concept else None


@cache
def lexicon() -> Lexicon:
    """The reader's own lexicon is left as it is, so that no lay word changes a label."""
    plain = (
        (Cue(Role.PLAIN), ReportLanguage(language), phrase)
        for language, listed in data("wording")["filler"].items()
        for phrase in expand(listed)
    )
    return make_lexicon(chain(_phrases(), listed_phrases(), plain))


@cache
def fillers() -> Phrases[bool]:
    found: Phrases[bool] = Phrases()
    for phrase in word_lists("filler"):
        found.setdefault(phrase, True)
    return found


@cache
def word_lists(table: str, *names: str) -> frozenset[tuple[str, ...]]:
    """The folded phrases of the named lists in wording.toml, or of all in the table."""
    lists = data("wording")[table]
    return frozenset(tuple(tokens(phrase)) for name in names or lists for phrase in expand(lists[name]))


def _entries() -> Iterator[tuple[Kind, str, dict[str, Any]]]:
    for file in ("bones", "chest", "describing"):
        for kind, tables in data(file).items():
            for name, table in tables.items():
                yield Kind(kind), name, table


def _readers_entry(name: str) -> dict[str, Any]:
    files = map(read_data, ("fractures", "anatomy", "other_findings"))
    return next((file[name] for file in files if name in file), {})


def _implied_by_grade(table: Mapping[str, str]) -> str | None:
    return table["value"].partition(" ")[2] or None


def _phrases() -> Iterator[tuple[Cue, ReportLanguage, str]]:
    """A term's lay words are among its phrases, so that a summary can be read back."""
    for kind, name, table in _entries():
        about = _readers_entry(name) | table
        role = Role(about.get("role", _ROLES.get(kind, Role.FINDING)))
        cue = Cue(role, about.get("value", ""), Concept(name, name))
        for index, language in enumerate(Language):
            said = [
                table[key][index] for key in ("lay", "adverb") if key in table and kind is not Kind.SUBJECT
            ]
            lay = (form.replace("{}", "").rstrip(".") for each in said for form in each.split("|"))
            for phrase in chain(expand(f"{table.get(language, '')}, {table.get('all', '')}"), lay):
                yield cue, ReportLanguage(language), phrase
            if table.get("parent") == "lung" and "{}" in said[0]:  # "top" alone would be any top
                for side in (Side.LEFT, Side.RIGHT):
                    word = data("wording")["frames"][language][side].partition("|")[0]
                    yield replace(cue, value=side), ReportLanguage(language), said[0].format(f"{word} ")
