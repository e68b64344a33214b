"""A regression on a model's score and the covariates, and what each adds to one case's probability."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from core.audit.cleaning import Cleaning
from core.audit.variables import RECORDED, Value, as_column
from core.stats.rows import Floats

IMAGE = "image"
SUREST = 1e-6


class Term(BaseModel, frozen=True):
    weights: list[float]
    mean: float  # of what it adds, over the cases that it was fitted on


class Contribution(NamedTuple):
    name: str
    value: str
    log_odds: float  # against the average case

    @property
    def odds_factor(self) -> float:
        return math.exp(self.log_odds)


@dataclass(frozen=True)
class Explanation:
    p_fracture: float
    p_average: float
    contributions: list[Contribution]  # the image, and then the largest first


class Multimodal(BaseModel, frozen=True):
    format: Literal[1] = 1
    synthetic: bool
    cleaning: Cleaning
    intercept: float
    image: Term
    covariates: dict[str, Term]

    def explain(self, p_fracture: float, facts: Mapping[str, Value]) -> Explanation:
        scales = self.cleaning.scales
        flags = (name for name in self.covariates if name.endswith(RECORDED))
        facts = {name: float(name.removesuffix(RECORDED) in facts) for name in flags} | dict(facts)
        columns = {
            name: as_column(name, [facts.get(name)], numeric=name in scales) for name in self.covariates
        }
        cleaned, contributions = self.cleaning.clean(columns), []
        for name, term in self.covariates.items():
            added = self.cleaning.block(name, cleaned[name])[0] @ term.weights - term.mean
            value = columns[name][0]
            shown = ("" if np.isnan(value) else f"{value:.4g}") if name in scales else str(value)
            contributions.append(Contribution(name, shown or "unknown", float(added)))
        from_image = float(log_odds(np.array(p_fracture))) * self.image.weights[0] - self.image.mean
        contributions.sort(key=lambda each: -abs(each.log_odds))
        contributions.insert(0, Contribution(IMAGE, "", from_image))
        average = self.intercept + self.image.mean + sum(term.mean for term in self.covariates.values())
        total = average + sum(each.log_odds for each in contributions)
        return Explanation(1 / (1 + math.exp(-total)), 1 / (1 + math.exp(-average)), contributions)


def log_odds(probabilities: Floats | float) -> Floats:
    bounded = np.clip(probabilities, SUREST, 1 - SUREST)
    return np.asarray(np.log(bounded / (1 - bounded)))
