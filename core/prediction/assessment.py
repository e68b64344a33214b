"""From a case's films to a verdict. Stored cases and loose files both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.imaging import Film
from core.prediction.card import Card
from core.prediction.catalogue import Model
from domain.findings import Findings, FractureType
from domain.verdicts import Conclusion, Verdict
from models.classifier import Classifier
from models.features import Picture
from models.runtime import Array

MIN_SIDE = 64
SYNTHETIC_ONLY = "this model was trained on synthetic films, and is never applied to a real one"
UNUSABLE = f"the film is blank, or smaller than {MIN_SIDE} pixels"


@dataclass(frozen=True)
class ViewAssessment:
    p_fracture: float
    probabilities: dict[str, float]
    evidence: NDArray[np.uint8]
    peak: tuple[int, int]  # the strongest cell, which rounding may hide among others


@dataclass(frozen=True)
class Assessment:
    model: Model
    conclusion: Conclusion
    probabilities: dict[str, float] = field(default_factory=dict)
    views: dict[int, ViewAssessment] = field(default_factory=dict)  # by position; unusable films have none


def model_picture(film: Film, input_side: int) -> Picture | None:
    """The film as the model sees it, or None if there is nothing to see."""
    picture = film.fitted(input_side)
    return picture if min(film.values.shape) >= MIN_SIDE and picture.min() < picture.max() else None


def classifier_of(model: Model) -> Classifier:
    return _classifier(model.card.backbone, model.weights)


_classifier = lru_cache(4)(Classifier)


def assess(model: Model, pictures: Sequence[Picture | None], *, synthetic: bool) -> Assessment:
    if model.card.synthetic and not synthetic:
        return refused(model, SYNTHETIC_ONLY)
    usable = {position: picture for position, picture in enumerate(pictures) if picture is not None}
    if not usable:
        return refused(model, UNUSABLE)
    card, scores = model.card, classifier_of(model).score(list(usable.values()))
    fracture = predicted_class(scores.probabilities, card.classes, card.threshold)
    negative = Verdict.NO_FRACTURE if card.clears_hips else Verdict.NOT_CLEARED
    if card.clear_below is not None and 1 - scores.probabilities[0] >= card.clear_below:
        negative = Verdict.UNCERTAIN
    verdict = Verdict.FRACTURE if fracture.is_fracture else negative
    findings = Findings(
        fracture if verdict in (Verdict.FRACTURE, Verdict.NO_FRACTURE) else FractureType.UNKNOWN
    )
    views = {
        position: ViewAssessment(
            _p_fracture(view.probabilities),
            _by_class(view.probabilities, card),
            np.rint(255 * view.evidence).astype(np.uint8),
            divmod(int(view.evidence.argmax()), view.evidence.shape[1]),
        )
        for position, view in zip(usable, scores.views, strict=True)
    }
    conclusion = Conclusion(verdict, findings, len(usable), _p_fracture(scores.probabilities))
    return Assessment(model, conclusion, _by_class(scores.probabilities, card), views)


def refused(model: Model, reason: str) -> Assessment:
    return Assessment(
        model, Conclusion(Verdict.REFUSED, Findings(FractureType.UNKNOWN), views=0, refusal=reason)
    )


def predicted_class(probabilities: Array, classes: Sequence[FractureType], threshold: float) -> FractureType:
    """First whether there is a fracture at all, then which kind."""
    if 1 - probabilities[0] < threshold:
        return FractureType.NONE
    return classes[1 + int(probabilities[1:].argmax())]


def _p_fracture(probabilities: Array) -> float:
    return round(1 - float(probabilities[0]), 6)


def _by_class(probabilities: Array, card: Card) -> dict[str, float]:
    return {
        kind.value: round(float(value), 6) for kind, value in zip(card.classes, probabilities, strict=True)
    }
