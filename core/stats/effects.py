"""Mean ratings and the difference between two arms, allowing for repeated raters and cases."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.crossed import ArmMeans
from core.stats.intervals import Estimate, clipped, wilson
from core.stats.piled import allowing_for_a_pile
from core.stats.rows import Codes, Floats, answered, codes, count, totals
from core.stats.student import ALPHA, NEGLIGIBLE, Student

MIN_RATERS = 5
METHOD = (
    "Arms were compared by generalised least squares with a random intercept for each rater, with standard "
    "errors clustered on both raters and cases (the Obuchowski-Rockette variance in sandwich form, with the "
    "Kauermann-Carroll correction) and Satterthwaite degrees of freedom. Where a quarter or more of the "
    "ratings had the lowest or the highest value given, intervals and tests were widened to Newcombe's score "
    "interval on the effective sample sizes. Equivalence was tested with two one-sided tests at the 5% level."
)
CONSTANT = "no interval, as every rating is the same"


@dataclass(frozen=True)
class Comparison:
    difference: Estimate  # treated minus reference, in scale points, adjusted for who rated what
    standardised: Estimate  # the difference in standard deviations of the ratings within an arm
    relative: Estimate  # the difference as a share of the reference mean
    p: float | None = None
    df: float | None = None
    p_equivalence: float | None = None
    equivalent: bool | None = None
    low90: float | None = None
    high90: float | None = None
    raters: int = 0
    cases: int = 0


def mean_rating(
    values: ArrayLike, raters: ArrayLike, cases: ArrayLike, *, bounds: tuple[float, float] | None = None
) -> Estimate:
    """The plain mean, with an interval for new raters and new cases. Yes/no answers get Wilson's."""
    ratings, raters, cases = answered(values, raters, cases)
    n = len(ratings)
    if not n:
        return Estimate(0, reason="there are no ratings")
    mean, rater_codes, case_codes = float(ratings.mean()), codes(raters), codes(cases)
    if min(count(rater_codes), count(case_codes)) < 2:
        return Estimate(
            n, mean, reason=f"no interval from one {'rater' if count(rater_codes) < 2 else 'case'}"
        )
    if not np.ptp(ratings):
        return Estimate(n, mean, reason=CONSTANT)
    found = _mean(ratings, rater_codes, case_codes)
    # Raters who agree by chance do not make a mean surer than independent ratings would.
    found = Student(mean, max(found.se, float(ratings.std()) / math.sqrt(n)), found.df)
    if bounds in (None, (0, 1)) and np.isin(ratings, (0, 1)).all():
        return Estimate(n, mean, *wilson(mean, mean * (1 - mean) / found.se**2, found.quantile()))
    return clipped(found.estimate(n), *(bounds or (-math.inf, math.inf)))


def compare(
    values: ArrayLike, treated: ArrayLike, raters: ArrayLike, cases: ArrayLike, *, margin: float | None = None
) -> Comparison:
    """How much higher the treated arm is rated and, given a margin in scale points, if both are alike."""
    ratings, treated, raters, cases = answered(values, treated, raters, cases)
    arms, rater_codes, case_codes = treated.astype(bool).astype(np.intp), codes(raters), codes(cases)
    n, rater_count, case_count = len(ratings), count(rater_codes), count(case_codes)
    if arms.all() or not arms.any():
        missing = Estimate(n, reason="an arm has no ratings")
        return Comparison(missing, missing, missing, raters=rater_count, cases=case_count)

    study = _TwoArms(ratings, arms, rater_codes, case_codes)
    found, standardised, relative = study.test, study.standardised(), study.relative()
    if isinstance(found, str):
        difference = Estimate(n, study.difference, reason=found)
        return Comparison(difference, standardised, relative, raters=rater_count, cases=case_count)
    p_equivalence = None if margin is None else found.p_equivalence(margin)
    low90, high90 = found.interval(1 - 2 * ALPHA)
    return Comparison(
        found.estimate(n),
        standardised,
        relative,
        p=found.p,
        df=found.df,
        p_equivalence=p_equivalence,
        equivalent=None if p_equivalence is None else p_equivalence < ALPHA,
        low90=low90,
        high90=high90,
        raters=rater_count,
        cases=case_count,
    )


class _TwoArms:
    def __init__(self, ratings: Floats, arms: Codes, raters: Codes, cases: Codes) -> None:
        self._ratings, self._arms, self._raters, self._cases = ratings, arms, raters, cases
        self._fit = ArmMeans(ratings, arms, raters, cases, adjust=True)
        self._plain_means = totals(arms, ratings) / np.bincount(arms)
        self._tiny = NEGLIGIBLE * np.abs(ratings).max()
        self._lone_rater_arm = _arm_with_one(raters, arms)
        self.difference = float(np.diff(self._fit.means)[0]) if np.ptp(ratings) else 0.0
        self.test = self._test()

    def _test(self) -> Student | str:
        """Or why there is none."""
        if not np.ptp(self._ratings):
            return CONSTANT
        if count(self._raters) < MIN_RATERS:
            return "no interval from fewer than five raters"
        if _arm_with_one(self._cases, self._arms) is not None:
            return "no interval, as an arm has only one case"
        arm = self._lone_rater_arm
        found = self._fit.contrast(-1, 1) if arm is None else self._test_with_lone_rater(self._arms == arm)
        if found.se <= self._tiny:
            return "no interval, as the difference is the same for every rater and case"
        return allowing_for_a_pile(found, self._ratings, self._arms, self._cases)

    def _test_with_lone_rater(self, lone: NDArray[np.bool_]) -> Student:
        """One rater cannot show how raters differ, so the other arm's raters stand in, on the safe side."""
        ratings, raters = self._ratings[~lone], codes(self._raters[~lone])
        others, loads = _mean(ratings, raters, codes(self._cases[~lone])), np.bincount(raters)
        of_a_rater = (totals(raters, ratings) / loads).var(ddof=1) * max(1, loads.mean() / lone.sum())
        of_the_cases = self._ratings[lone].var(ddof=1) / len(np.unique(self._cases[lone]))
        se = math.sqrt(others.se**2 + of_a_rater + of_the_cases)
        return Student(self.difference, se, min(others.df, len(loads) - 1))

    def standardised(self) -> Estimate:
        """By the delta method, as the standard deviation is uncertain too."""
        n = len(self._ratings)
        squares = (self._ratings - self._plain_means[self._arms]) ** 2 * n / max(n - 2, 1)
        spread = math.sqrt(squares.mean())
        if spread <= self._tiny:
            return Estimate(n, reason="the ratings do not vary within an arm")
        value = self.difference / spread
        if isinstance(self.test, str):
            return Estimate(n, value, reason=self.test)
        spread_se = _mean(squares, self._raters, self._cases).se / (2 * spread)
        lower, upper = (
            Student(value, math.hypot(side.se, value * spread_se) / spread, side.df).estimate(n)
            for side in self.test.sides()
        )
        return replace(lower, high=upper.high)

    def relative(self) -> Estimate:
        n, reference = len(self._ratings), float(self._fit.means[0])
        if min(reference, self._plain_means[0]) <= self._tiny:
            return Estimate(n, reason="the reference mean is not above zero")
        if isinstance(self.test, str):
            return Estimate(n, self.difference / reference, reason=self.test)
        if self._lone_rater_arm is not None:
            return Estimate(
                n, self.difference / reference, reason="no interval, as an arm has only one rater"
            )
        means = self._fit.contrast(1, 0), self._fit.contrast(0, 1)
        # How the difference moves with the reference mean does not depend on the side.
        covariance = (means[1].se ** 2 - means[0].se ** 2 - self.test.se**2) / 2
        lower, upper = (_fieller(side, means[0], covariance, n) for side in self.test.sides())
        return replace(lower, high=upper.high)


def _arm_with_one(clusters: Codes, arms: Codes) -> int | None:
    return next((arm for arm in (0, 1) if not np.ptp(clusters[arms == arm])), None)


def _mean(values: Floats, raters: Codes, cases: Codes) -> Student:
    return ArmMeans(values, np.zeros(len(values), np.intp), raters, cases, adjust=False).contrast(1)


def _fieller(difference: Student, reference: Student, covariance: float, n: int) -> Estimate:
    """Fieller's interval for difference / reference, which excludes zero just when the difference's does."""
    ratio, t2 = difference.value / reference.value, difference.quantile() ** 2
    limit = difference.se * reference.se
    covariance = min(limit, max(-limit, covariance))
    a = reference.value**2 - t2 * reference.se**2
    b = difference.value * reference.value - t2 * covariance
    c = difference.value**2 - t2 * difference.se**2
    if a <= 0:
        return Estimate(n, ratio, reason="no interval, as the reference mean may be zero")
    reach = math.sqrt(max(0.0, b**2 - a * c))
    return Estimate(n, ratio, (b - reach) / a, (b + reach) / a)
