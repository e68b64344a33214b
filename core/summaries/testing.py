"""A summariser on the test reports, beside the untuned model and the most common impression."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from core.summaries.corpus import Corpus, Report
from core.summaries.summary import Summary, checked
from domain.progress import Progress, prefixed
from domain.records import Split
from domain.summaries import Level
from models.summaries.generating import generate
from models.summaries.prompts import prompt

TUNED, UNTUNED, COMMONEST = "Fine-tuned", "Untuned", "Most common impression"


@dataclass(frozen=True)
class Trial:
    reports: list[Report]
    impressions: dict[str, list[str]]  # by who wrote them, before the check
    shown: dict[Level, list[Summary]]


def try_summariser(tuned: Path, untuned: Path, corpus: Corpus, progress: Progress) -> Trial:
    reports = corpus.part(Split.TEST)

    def written(folder: Path, level: Level, stage: str) -> list[str]:
        return generate(folder, [prompt(each.findings, level) for each in reports], prefixed(stage, progress))

    drafts = {level: written(tuned, level, f"Testing, {level}") for level in Level}
    impressions = {
        TUNED: drafts[Level.EXPERT],
        UNTUNED: written(untuned, Level.EXPERT, "Testing, untuned"),
        COMMONEST: [commonest_impression(corpus)] * len(reports),
    }
    shown = {
        level: [
            checked(each.findings_source, draft, level, TUNED, "")
            for each, draft in zip(reports, drafts[level], strict=True)
        ]
        for level in Level
    }
    return Trial(reports, impressions, shown)


def commonest_impression(corpus: Corpus) -> str:
    return Counter(report.impression for report in corpus.part(Split.TRAIN)).most_common(1)[0][0]
