"""A difference between arms whose ratings pile up at one end of the scale, as yes/no answers always do.

There an arm's variance grows as its mean leaves that end, so the observed variance is too small for a true
difference that lies further out. Newcombe's score interval takes each arm's variance at its own limit.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.stats.intervals import wilson
from core.stats.rows import Codes, Floats, totals
from core.stats.student import Student

MIN_PILE = 0.25  # of the ratings, at their lowest or highest value
BISECTIONS = 50


@dataclass(frozen=True)
class Newcombe(Student):
    span: float  # from the lowest rating to the highest
    shares: tuple[float, ...]  # how far along that span the reference's mean lies, and the treated arm's
    worths: tuple[float, ...]  # in independent yes/no answers

    def reaches(self, t: float) -> tuple[float, float]:
        """Never less than Student's, which Wilson's would undercut in the middle of the scale."""
        reference, treated = (
            [limit - share for limit in wilson(share, worth, t)]
            for share, worth in zip(self.shares, self.worths, strict=True)
        )
        down, up = math.hypot(treated[0], reference[1]), math.hypot(treated[1], reference[0])
        return max(t * self.se, self.span * down), max(t * self.se, self.span * up)

    def t(self, hypothesis: float) -> float:
        distance = self.value - hypothesis
        low, high = 0.0, abs(distance) / self.se
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            is_short = self.reaches(middle)[distance < 0] < abs(distance)
            low, high = (middle, high) if is_short else (low, middle)
        return math.copysign(high, distance)


def allowing_for_a_pile(difference: Student, ratings: Floats, arms: Codes, cases: Codes) -> Student:
    span = float(np.ptp(ratings))
    scaled = (ratings - ratings.min()) / span
    in_pile = max(scaled == 0, scaled == 1, key=np.count_nonzero)
    sizes = np.bincount(arms)
    shares = totals(arms, scaled) / sizes
    independent = float((shares * (1 - shares) / sizes).sum())
    if in_pile.mean() < MIN_PILE or not independent:
        return difference
    variance = (difference.se / span) ** 2
    # Few cases outside the pile cannot show how far raters agree on a case, so the variance leans towards
    # that of full agreement. The weight was set by simulation.
    agreeing = sum(_variance_in_full_agreement(scaled[arms == arm], cases[arms == arm]) for arm in (0, 1))
    variance += max(0.0, agreeing - variance) / len(np.unique(cases[~in_pile]))
    worths = tuple((sizes * independent / variance).tolist())
    return Newcombe(difference.value, difference.se, difference.df, span, tuple(shares.tolist()), worths)


def _variance_in_full_agreement(ratings: Floats, cases: Codes) -> float:
    return float(ratings.var() * ((np.bincount(cases) / len(cases)) ** 2).sum())
