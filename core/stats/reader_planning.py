"""How many readers a crossover needs, from simulated ratings with case and reader effects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from core.stats.planning import Power, powers_of
from core.stats.readers import obuchowski_rockette
from core.stats.rows import Floats
from domain.errors import CoxaError

READERS = (3, 4, 5, 6, 8, 10, 14, 20)
# The parts of a rating's variance, by whether each differs between treatments and between readers.
CASE_VARIANCES = {(False, False): 0.3, (True, False): 0.3, (False, True): 0.2, (True, True): 0.2}


@dataclass(frozen=True)
class ReaderScenario:
    positives: int
    negatives: int
    auc: float = 0.85  # unaided, over all readers
    difference: float = 0.05
    margin: float = 0.05
    reader_sd: float = 0.15  # of the gap between the classes, both in skill and in gain from the aid

    def __post_init__(self) -> None:
        if min(self.positives, self.negatives) < 2:
            raise CoxaError("A reader study needs at least two cases of each class.")
        if not all(0 < auc < 1 for auc in (self.auc, self.auc + self.difference)):
            raise CoxaError("The AUC, with and without the difference, must lie between 0 and 1.")

    @property
    def truth(self) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
        return np.arange(self.positives + self.negatives) < self.positives


def simulate_readings(scenario: ReaderScenario, readers: int, random: np.random.Generator) -> Floats:
    """[treatment, reader, case] ratings."""
    truth = scenario.truth
    ratings = np.zeros((2, readers, len(truth)))
    for (by_treatment, by_reader), variance in CASE_VARIANCES.items():
        shape = (2 if by_treatment else 1, readers if by_reader else 1, len(truth))
        ratings += random.normal(0, math.sqrt(variance), shape)
    aucs = np.array([scenario.auc, scenario.auc + scenario.difference])
    gaps = ndtri(aucs)[:, None] * math.sqrt(2 + 2 * scenario.reader_sd**2)
    gaps = gaps + sum(random.normal(0, scenario.reader_sd, (rows, readers)) for rows in (1, 2))
    ratings[:, :, truth] += gaps[:, :, None]
    return ratings


def plan_readers(
    scenario: ReaderScenario, *, readers: Sequence[int] = READERS, runs: int = 200, seed: int = 0
) -> list[Power]:
    def trial(size: int, random: np.random.Generator) -> tuple[float | None, bool]:
        study = obuchowski_rockette(simulate_readings(scenario, size, random), scenario.truth)
        found = study.differences.get((0, 1))
        if found is None or found.low90 is None or found.high90 is None:
            return None, False
        return found.p, -scenario.margin < found.low90 and found.high90 < scenario.margin

    return powers_of(trial, readers, runs, seed)
