"""How many raters a study needs, found by simulating it and analysing it as the real one will be."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr

from core.stats.effects import compare
from core.stats.intervals import Estimate, proportion
from core.stats.rows import Codes, Floats, count
from core.stats.student import ALPHA
from domain.errors import CoxaError

RATERS = (5, 10, 20, 30, 45, 60, 80, 120)


@dataclass(frozen=True)
class Scenario:
    """A two-arm study on a scale from 1 to `points`. An item is one case in one arm.

    The standard deviations are in scale points, before ratings are rounded and kept on the scale. The
    defaults resemble Paalvast's study: on 7 points, a mean of 5 and a coefficient of variation near 0.28.
    """

    items_per_rater: int = 6
    items: int = 300
    treated_share: float = 2 / 3
    points: int = 7
    difference: float = 0.0  # treated minus reference, in the ratings as given
    margin: float = 0.5
    rater_sd: float = 0.7
    case_sd: float = 0.6
    residual_sd: float = 1.2
    rater_arm_sd: float = 0.0  # raters differ in which arm they favour
    case_arm_sd: float = 0.0  # a case's two reports differ in quality
    mean: float | None = None  # of the reference arm; by default two thirds up the scale
    shared_cases: float = 0.5  # the share of the smaller arm's cases that are in the other arm too
    # A rater gets items of either arm, items of one arm, or every item whatever `items_per_rater` says.
    layout: Literal["mixed", "nested", "crossed"] = "mixed"

    def __post_init__(self) -> None:
        if self.points < 2:
            raise CoxaError("A scale needs at least two points.")
        if not 0 < self.treated_share < 1 or not 0 <= self.shared_cases <= 1:
            raise CoxaError("The treated share and the share of cases in both arms must lie between 0 and 1.")
        if min(self._arm_sizes) < 2:
            raise CoxaError("Each arm needs at least two items.")
        most = min(self._arm_sizes) if self.layout == "nested" else count(self._pool[1])
        if self.layout != "crossed" and not 1 <= self.items_per_rater <= most:
            raise CoxaError(f"A rater sees no case twice, so can rate from 1 to {most} items.")
        if not 0 < self.margin < self.points - 1:
            raise CoxaError(f"The margin must be above 0 and below the scale's range of {self.points - 1}.")
        if not all(0 <= sd < math.inf for sd in self._sds) or not self.residual_sd:
            raise CoxaError("Standard deviations cannot be negative, and the residual one must be above 0.")
        if not all(1 < mean < self.points for mean in self._means):
            raise CoxaError(
                f"The mean, with and without the difference, must lie between 1 and {self.points}."
            )

    @property
    def _arm_sizes(self) -> tuple[int, int]:
        treated = round(self.items * self.treated_share)
        return self.items - treated, treated

    @property
    def _sds(self) -> tuple[float, ...]:
        return self.rater_sd, self.case_sd, self.rater_arm_sd, self.case_arm_sd, self.residual_sd

    @property
    def _means(self) -> tuple[float, float]:
        reference = 1 + (self.points - 1) * 2 / 3 if self.mean is None else self.mean
        return reference, reference + self.difference

    @cached_property
    def _pool(self) -> tuple[Codes, Codes]:
        """Each item's arm and case."""
        reference, treated = self._arm_sizes
        first_treated = reference - round(self.shared_cases * min(reference, treated))
        cases = np.concatenate([np.arange(reference), first_treated + np.arange(treated)])
        return np.repeat([0, 1], self._arm_sizes), cases

    @cached_property
    def _centres(self) -> Floats:
        """The means before rounding that give the wanted ones after it: a ceiling shrinks a difference."""
        sd, cuts = math.hypot(*self._sds), np.arange(1.5, self.points)

        def excess(centre: float, mean: float) -> float:
            return float(1 + ndtr((centre - cuts) / sd).sum() - mean)

        return np.array([brentq(excess, -40 * sd, self.points + 40 * sd, (mean,)) for mean in self._means])


class Ratings(NamedTuple):
    """One row an answer, in the order of `compare`'s arguments."""

    values: Floats
    treated: NDArray[np.bool_]
    raters: Codes
    cases: Codes


@dataclass(frozen=True)
class Power:
    raters: int
    difference: Estimate  # the share of runs that detect a difference
    equivalence: Estimate  # the share that show the arms to be within the margin


def simulate(scenario: Scenario, raters: int, random: np.random.Generator) -> Ratings:
    """One study, with new raters and new cases."""
    if raters < 1:
        raise CoxaError("A study needs at least one rater.")
    items = _assign(scenario, raters, random)
    rater, item = np.repeat(np.arange(raters), items.shape[1]), items.ravel()
    arm, case = (column[item] for column in scenario._pool)
    levels = rater, case, 2 * rater + arm, item, np.arange(len(item))
    effects = (
        random.normal(0, sd, count(level))[level] for sd, level in zip(scenario._sds, levels, strict=True)
    )
    values = np.clip(np.rint(scenario._centres[arm] + sum(effects)), 1, scenario.points)
    return Ratings(values, arm == 1, rater, case)


def plan(
    scenario: Scenario, *, raters: Sequence[int] | None = None, runs: int = 200, seed: int = 0
) -> list[Power]:
    """The power at each number of raters. A run whose test declines counts as finding nothing."""

    def trial(size: int, random: np.random.Generator) -> tuple[float | None, bool]:
        found = compare(*simulate(scenario, size, random), margin=scenario.margin)
        return found.p, bool(found.equivalent)

    return powers_of(trial, RATERS if raters is None else raters, runs, seed)


def powers_of(
    trial: Callable[[int, np.random.Generator], tuple[float | None, bool]],
    raters: Sequence[int],
    runs: int,
    seed: int,
) -> list[Power]:
    """A trial is one simulated study with so many raters: its p, and whether it showed equivalence."""
    if runs < 1 or seed < 0:
        raise CoxaError("A plan needs at least one run, and a seed that is not negative.")
    powers = []
    for size in sorted(set(raters)):
        random = np.random.default_rng([seed, abs(size)])
        found = [trial(size, random) for _ in range(runs)]
        detected = np.array([p is not None and p < ALPHA for p, _ in found])
        alike = np.array([equivalent for _, equivalent in found])
        powers.append(Power(size, *(proportion(hits, np.arange(runs)) for hits in (detected, alike))))
    return powers


def raters_needed(
    powers: Sequence[Power], goal: Literal["difference", "equivalence"], power: float = 0.8
) -> int | None:
    """The fewest of the raters tried from which on the power is reached."""
    needed = None
    for tried in sorted(powers, key=lambda tried: tried.raters, reverse=True):
        if ((tried.difference if goal == "difference" else tried.equivalence).value or 0) < power:
            break
        needed = tried.raters
    return needed


def _assign(scenario: Scenario, raters: int, random: np.random.Generator) -> Codes:
    """[rater, turn] items."""
    arms, cases = scenario._pool
    everything = np.arange(scenario.items)
    if scenario.layout == "crossed":
        return np.tile(everything, (raters, 1))
    if scenario.layout == "mixed":
        dealer = _deal(everything, cases, scenario.items_per_rater, random)
        return np.array([next(dealer) for _ in range(raters)])
    dealers = [_deal(everything[arms == arm], cases, scenario.items_per_rater, random) for arm in (0, 1)]
    arm_of_rater = np.diff(np.rint(np.arange(raters + 1) * scenario.treated_share)).astype(int)
    return np.array([next(dealers[arm]) for arm in arm_of_rater])


def _deal(items: Codes, cases: Codes, size: int, random: np.random.Generator) -> Iterator[list[int]]:
    """Each next rater's items: the least rated first, and no case twice."""
    case_of, waiting = cases.tolist(), list[int]()
    while True:
        hand, position = dict[int, int](), 0
        while len(hand) < size:
            if position == len(waiting):
                waiting += random.permutation(items).tolist()
            if case_of[waiting[position]] in hand:
                position += 1
            else:
                item = waiting.pop(position)
                hand[case_of[item]] = item
        yield list(hand.values())
