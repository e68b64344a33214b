"""A hospital's report as the text that a generator learns to write."""

from collections.abc import Iterator, Set
from dataclasses import replace

from core.reports.reader import Reading
from core.reports.sections import NARRATIVE, SectionKind
from core.stats.similarity import plain_words
from core.writing.check import faults, is_grade, names, read_back
from core.writing.tokens import CONCLUSION, GRADE, sentence_tokens, sentences
from core.writing.trimming import trimmed
from domain.findings import FractureType, Language, Side, Statement

NO_FRACTURE = {Language.ENGLISH: "there is no fracture", Language.DUTCH: "er is geen fractuur"}
type Target = tuple[Statement, list[str]]


def conditions(statement: Statement, language: Language) -> list[str]:
    findings = statement.findings
    known = {name: value for name, value in vars(findings).items() if value not in (None, Side.UNKNOWN)}
    return [
        language.value,
        *(f"{name}={value}" for name, value in known.items()),
        *["grade"] * bool(statement.grade),
    ]


def paper_words(reading: Reading, language: Language) -> list[str]:
    """Paalvast's form of a report: no punctuation, and one sentence for every report without a fracture."""
    is_clear = reading.findings.fracture is FractureType.NONE
    return plain_words(NO_FRACTURE[language] if is_clear else " ".join(_section(reading, *NARRATIVE)))


def our_targets(reading: Reading, shareable: Set[str]) -> list[Target]:
    """The sentences that a classifier could vouch for, each time with what they state.

    A classifier may be unsure of the side or the displacement, so the report also comes without them.
    """
    stated = reading.findings
    no_side, no_displacement = replace(stated, side=Side.UNKNOWN), replace(stated, displaced=None)
    variants = (
        Statement(stated, reading.grade),
        Statement(no_side, reading.grade),
        Statement(no_displacement),
        Statement(replace(no_side, displaced=None)),
    )
    targets = (_target(reading, statement, shareable) for statement in variants)
    return list({tuple(target[1]): target for target in targets if target}.values())


def _target(reading: Reading, statement: Statement, shareable: Set[str]) -> Target | None:
    def usable(kind: SectionKind) -> list[str]:
        shortened = (trimmed(each, statement) for each in _section(reading, kind))
        return [
            each
            for each in shortened
            if each and all((word.lower().rstrip(".") or word) in shareable for word in _words(each))
        ]

    findings, conclusions = usable(SectionKind.FINDINGS), usable(SectionKind.CONCLUSION)
    # Many reports have only one of the two.
    fracture = statement.findings.fracture
    if (
        conclusion := next((each for each in (*conclusions, *findings) if names(each, fracture)), None)
    ) is None:
        return None
    if not any(names(each, fracture) for each in findings):
        findings.insert(0, conclusion)
    left = read_back("\n".join([*findings, conclusion]))
    if faults(" ".join(findings), conclusion, stated := Statement(left.findings, left.grade)):
        return None
    return stated, [*(word for each in findings for word in _words(each)), CONCLUSION, *_words(conclusion)]


def _section(reading: Reading, *kinds: SectionKind) -> Iterator[str]:
    for section in (each for each in reading.sections if each.kind in kinds):
        text = reading.text[section.start : section.end]
        yield from (each.lower() if text.isupper() else each for each in sentences(text))


def _words(sentence: str) -> list[str]:
    """A class is left open, to be filled in from the prediction."""
    for grade in reversed(list(filter(is_grade, read_back(sentence).mentions))):
        sentence = f"{sentence[: grade.start]}{GRADE}{sentence[grade.end :]}"
    return sentence_tokens(sentence)
