"""The ratings that count, as the columns that statistics take."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from core.stats import Estimate
from core.stats.effects import mean_rating
from core.stats.rows import Codes, Floats, codes
from core.studies.protocol import Ask, Method
from core.studies.record import Rating, StudyRecord
from domain.records import QuestionKind


class Sample:
    def __init__(self, ratings: Iterable[Rating]) -> None:
        self.ratings = list(ratings)
        self._values: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.ratings)

    @cached_property
    def raters(self) -> Codes:
        return _numbered([rating.rater.code for rating in self.ratings])

    @cached_property
    def patients(self) -> Codes:
        return _numbered([rating.item.patient for rating in self.ratings])

    @cached_property
    def items(self) -> Codes:
        return _numbered([(each.item.case, each.item.arm, each.item.code) for each in self.ratings])

    def values(self, ask: Ask) -> Floats:
        """NaN where the question was skipped. A choice is its option's position."""
        if ask.key not in self._values:
            answers: list[Any] = [rating.answers.get(ask.key, math.nan) for rating in self.ratings]
            if ask.options:
                positions = {option: position for position, option in enumerate(ask.options)}
                answers = [positions.get(answer, math.nan) for answer in answers]
            self._values[ask.key] = np.array(answers, float)
        return self._values[ask.key]

    def answers(self, ask: Ask) -> Floats:
        values = self.values(ask)
        return values[np.isfinite(values)]

    def mean(self, ask: Ask) -> Estimate:
        return mean_rating(self.values(ask), self.raters, self.patients, bounds=scale(ask))

    def split(self, name_of: Callable[[Rating], str], order: Sequence[str] = ()) -> dict[str, Sample]:
        """The names in `order` come first, even without ratings; the rest follow alphabetically."""
        rows: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(map(name_of, self.ratings)):
            rows[name].append(row)
        return {name: _Part(self, rows[name]) for name in (*order, *sorted(rows.keys() - set(order)))}


class _Part(Sample):
    """Cuts its columns from those of the whole, which is much faster than reading each rating again."""

    def __init__(self, whole: Sample, rows: Sequence[int]) -> None:
        super().__init__(whole.ratings[row] for row in rows)
        self._whole, self._rows = whole, np.array(rows, np.intp)

    @cached_property
    def raters(self) -> Codes:
        return codes(self._whole.raters[self._rows])

    @cached_property
    def patients(self) -> Codes:
        return codes(self._whole.patients[self._rows])

    def values(self, ask: Ask) -> Floats:
        return self._whole.values(ask)[self._rows]


class Study:
    """A record's analysed ratings, in the groups that its tables keep apart."""

    def __init__(self, record: StudyRecord, ratings: Iterable[Rating]) -> None:
        self.record, self.protocol, self.sample = record, record.protocol, Sample(ratings)
        self.arms = record.compared if record.closed else ()
        purposive = record.closed and self.protocol.sampling.method is Method.PURPOSIVE
        whole = {"": self.sample}
        # Nothing may be pooled over strata, while some figures are pooled over arms.
        self.strata = self.sample.split(lambda rating: rating.item.stratum) if purposive else whole
        self.groups = self.sample.split(lambda each: each.item.arm, self.arms) if self.arms else self.strata
        self.group_noun = "Stratum" if purposive else "Arm"

    def questions(self, *kinds: QuestionKind) -> list[Ask]:
        return [ask for ask in self.protocol.questions if ask.kind in kinds]

    @property
    def numeric(self) -> list[Ask]:
        """The primary question first."""
        asks = [ask for ask in self.protocol.questions if ask.bounds]
        return sorted(asks, key=lambda ask: ask.key != self.protocol.analysis.primary)


def scale(ask: Ask) -> tuple[int, int] | None:
    """A plain number's bounds only limit what can be typed."""
    return None if ask.kind is QuestionKind.NUMBER else ask.bounds


def _numbered(names: Sequence[Any]) -> Codes:
    """In the names' order, so that a bootstrap does not depend on the order of the rows."""
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    return np.array([numbers[name] for name in names], np.intp)
