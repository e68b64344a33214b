"""The participants' answers about themselves and about the study."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from core.documents import Cell, Table
from core.studies.protocol import Ask, Value
from core.studies.results.section import table
from domain.records import QuestionKind

YES_NO = {"1": "yes", "0": "no"}


def answer_summary(title: str, asks: Sequence[Ask], people: Sequence[Mapping[str, Value]]) -> list[Table]:
    """One answer a person, so these describe the participants and estimate nothing."""
    counts: list[tuple[Cell, ...]] = []
    numbers: list[tuple[Cell, ...]] = []
    for ask in asks:
        answers = [person[ask.key] for person in people if ask.key in person]
        if not answers or ask.kind is QuestionKind.TEXT:
            continue
        if ask.options or ask.kind is QuestionKind.YES_NO:
            given = Counter(map(str, answers))
            counts += [
                (ask.key, shown, given[stored], len(answers))
                for stored, shown in (ask.options or YES_NO).items()
            ]
        else:
            values = [int(answer) for answer in answers]
            spread = statistics.stdev(values) if len(values) > 1 else None
            centre = (statistics.fmean(values), spread, float(statistics.median(values)))
            numbers.append((ask.key, len(values), *centre, min(values), max(values)))
    return [
        *table(title, ("Question", "Answer", "Count", "Out of"), counts),
        *table(
            f"{title}: numbers",
            ("Question", "n", "Mean", "SD", "Median", "Lowest", "Highest"),
            numbers,
            decimals=1,
        ),
    ]
