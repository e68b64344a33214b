"""Whether BLEU, ROUGE-L and agreement in findings say anything about how people rated a text."""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.documents import Cell
from core.reports.comparison import disagreements
from core.reports.reader import Reading, read_report
from core.stats.classical import spearman
from core.stats.similarity import plain_words, text_scores
from core.studies.protocol import ORIGINAL
from core.studies.record import ItemRecord
from core.studies.results.sample import Study
from core.studies.results.section import Section, table
from core.studies.results.summaries import ORIGINAL_WRONG

MAX_QUESTIONS = 4
AGREES = "States the original's findings"
NOTE = (
    "Spearman's rank correlation between a written text's score against its case's original report and its "
    "mean rating; n counts texts, and the bootstraps are over patients. BLEU is smoothed for single texts."
)


def automatic_scores_section(study: Study) -> Section:
    written = [arm.name for arm in study.protocol.arms if arm.source != ORIGINAL]
    asks = [ask for ask in study.numeric if ask.key != ORIGINAL_WRONG][:MAX_QUESTIONS]
    rows: list[list[Cell]] = []
    read = cache(read_report)  # an original serves every arm, and template-written texts repeat
    for stratum, sample in study.strata.items():
        by_item = sample.split(lambda rating: rating.item.code).values()
        scored = [
            (each, scores) for each in by_item if (scores := _scores(each.ratings[0].item, written, read))
        ]
        for ask in asks:
            rated = [(each, scores) for each, scores in scored if len(each.answers(ask))]
            means, patients = (
                [each.answers(ask).mean() for each, _ in rated],
                [each.ratings[0].item.patient for each, _ in rated],
            )
            clusters = np.unique(patients, return_inverse=True)[1]
            rows += [
                [stratum, ask.key, name, spearman([scores[name] for _, scores in rated], means, clusters)]
                for name in (rated[0][1] if rated else ())
            ]
    return Section(
        tables=table(
            "Automatic scores against the ratings",
            ("Stratum", "Question", "Score", "Correlation"),
            rows,
            NOTE,
        )
    )


def _scores(item: ItemRecord, written_arms: list[str], read: Callable[[str], Reading]) -> dict[str, float]:
    """Nothing where it is unclear which of several texts was rated."""
    texts = [text.narrative for text in item.texts if text.arm in written_arms]
    if len(texts) != 1 or not item.original:
        return {}
    reading, original = read(texts[0]), read(item.original)
    agrees = reading.findings.fracture is original.findings.fracture and not disagreements(reading, original)
    return text_scores(plain_words(texts[0]), plain_words(item.original)) | {AGREES: float(agrees)}
