"""Giving each assessment its report: a generator's if one passes the check, else the structured writer's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from core.prediction.assessment import Assessment
from core.reports import writer
from core.writing.composing import Brief, checked_reports
from core.writing.generator import Generator
from domain.findings import FractureType, Language

REPORTS_A_BATCH = 32


class Report(NamedTuple):
    body: str
    language: Language
    writer: str
    version: str


def with_reports[Tag](
    assessed: Iterable[tuple[Tag, Assessment]],
    generators: Sequence[Generator],
    language_of: Callable[[Tag], Language],
) -> Iterator[tuple[Tag, Assessment, Report]]:
    """By the first of the `generators` that goes with the case's classifier and language."""
    for batch in batched(assessed, REPORTS_A_BATCH):
        reports = [structured_report(assessment, language_of(tag)) for tag, assessment in batch]
        briefs: dict[Generator, dict[int, Brief]] = defaultdict(dict)
        for index, ((_, assessment), report) in enumerate(zip(batch, reports, strict=True)):
            fitting = (each for each in generators if each.serves(assessment.model.version, report.language))
            if generator := next(fitting, None):
                # Should the structured report stay, its version tells which generator it stands in for.
                reports[index] = report._replace(version=generator.version)
                if makes_a_call(assessment):
                    briefs[generator][index] = brief_for(assessment, report.language)
        for generator, waiting in briefs.items():
            for index, body in zip(waiting, checked_reports(generator, list(waiting.values())), strict=True):
                if body:
                    reports[index] = reports[index]._replace(body=body, writer=generator.name)
        yield from ((*each, report) for each, report in zip(batch, reports, strict=True))


def structured_report(assessment: Assessment, language: Language) -> Report:
    return Report(
        writer.write_report(assessment.conclusion, language), language, writer.WRITER, writer.VERSION
    )


def makes_a_call(assessment: Assessment) -> bool:
    """Otherwise the report must say why not, which no radiologist's report teaches."""
    return assessment.conclusion.findings.fracture is not FractureType.UNKNOWN


def brief_for(assessment: Assessment, language: Language) -> Brief:
    assert assessment.likeliest is not None
    return Brief(assessment.likeliest, assessment.encodings, language)
