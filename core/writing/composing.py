"""Having a generator write, and keeping only what passes the check."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from core.reports import writer as structured
from core.writing.check import Fault, faults
from core.writing.generator import Generator
from core.writing.targets import conditions
from core.writing.tokens import CONCLUSION, GRADE, joined
from domain.findings import Language, Statement
from domain.recipe import GeneratorMethod
from models.runtime import Array
from models.writing.prompts import Prompt

if TYPE_CHECKING:
    from models.writing.writer import Writer

BEAM, DRAWS = 4, 12


@dataclass(frozen=True)
class Brief:
    predicted: Statement
    views: Sequence[Array]
    language: Language


class Draft(NamedTuple):
    findings: str
    conclusion: str  # empty from the paper's generator
    is_whole: bool = True  # not cut off, and with no class left open

    def __str__(self) -> str:
        return f"{self.findings} {self.conclusion}".strip()

    def faults(self, brief: Brief) -> set[Fault]:
        found = faults(self.findings, self.conclusion or self.findings, brief.predicted)
        return found if self.is_whole else found | {Fault.INCOMPLETE}


def drafts(
    generator: Generator, briefs: Sequence[Brief], *, width: int, seed: int | None = None
) -> list[list[Draft]]:
    """Raw and unchecked. A width of one is greedy."""
    # The paper's generator knows no condition but the language.
    prompts = [Prompt(conditions(brief.predicted, brief.language), brief.views) for brief in briefs]
    written = _writer(generator).write(prompts, width=width, seed=seed) if prompts else []
    return [
        [_draft(generator, words, brief) for words in texts]
        for brief, texts in zip(briefs, written, strict=True)
    ]


def checked_reports(
    generator: Generator, briefs: Sequence[Brief], beams: Sequence[Sequence[Draft]] = ()
) -> list[str | None]:
    """For each, the likeliest draft without a fault; or else a random one without; or else None.

    `beams` are for a caller that has searched for the likeliest already.
    """
    reports = list(map(_first_sound, beams or drafts(generator, briefs, width=BEAM), briefs, strict=True))
    waiting = [at for at, report in enumerate(reports) if report is None]
    drawn = drafts(generator, [briefs[at] for at in waiting], width=DRAWS, seed=0)
    for at, candidates in zip(waiting, drawn, strict=True):
        reports[at] = _first_sound(candidates, briefs[at])
    return reports


def _first_sound(candidates: Sequence[Draft], brief: Brief) -> str | None:
    return next((_laid_out(each, brief.language) for each in candidates if not each.faults(brief)), None)


@lru_cache(2)
def _writer(generator: Generator) -> Writer:
    from models.writing.factory import load_writer  # loads PyTorch

    return load_writer(generator.card.outline, generator.weights)


def _draft(generator: Generator, words: list[str], brief: Brief) -> Draft:
    outline, grade = generator.card.outline, brief.predicted.grade
    is_whole = len(words) < outline.max_words and (bool(grade) or GRADE not in words)
    if outline.method is GeneratorMethod.PAALVAST:
        return Draft(" ".join(words), "", is_whole)
    words = [(grade or "") if word == GRADE else word for word in words]
    at = words.index(CONCLUSION) if CONCLUSION in words else len(words)
    findings, conclusion = (
        [word for word in part if word not in ("", CONCLUSION)] for part in (words[:at], words[at:])
    )
    return Draft(joined(findings), joined(conclusion), is_whole and findings[-1:] == conclusion[-1:] == ["."])


def _laid_out(draft: Draft, language: Language) -> str:
    findings = draft.findings if draft.conclusion else joined([draft.findings, "."])
    return structured.WORDINGS[language].report([findings], draft.conclusion or findings)
