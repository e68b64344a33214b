"""From a case's films to a verdict. Stored cases and loose files both come through here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import tee
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.prediction.card import Card
from core.prediction.catalogue import Model
from core.prediction.details import Leaning, stated
from core.prediction.pictures import MIN_SIDE, Examination
from domain.findings import Findings, FractureType, Side, Statement
from domain.verdicts import Conclusion, Verdict
from models import FAMILIAR
from models.classifier import Classifier, Look, fuse_detail
from models.familiarity import Familiarity
from models.features import Picture
from models.runtime import Array
from models.team import spread

SYNTHETIC_ONLY = "this model was trained on synthetic films, and is never applied to a real one"
UNUSABLE = f"the film is blank, or smaller than {MIN_SIDE} pixels"
UNFAMILIAR = "the film is unlike those that the model was trained on"


@dataclass(frozen=True)
class ViewAssessment:
    p_fracture: float
    probabilities: dict[str, float]
    evidence: NDArray[np.uint8]  # empty for a model that gives none
    peak: tuple[int, int] | None  # the strongest cell, which rounding may hide among others


@dataclass(frozen=True)
class Assessment:
    model: Model
    conclusion: Conclusion
    probabilities: dict[str, float] = field(default_factory=dict)
    views: dict[int, ViewAssessment] = field(default_factory=dict)  # by position; refused films have none
    side_by_pixels: Side = Side.UNKNOWN  # what it would state without the headers
    likeliest: Statement | None = None  # the findings, had it to choose where it is uncertain
    encodings: Sequence[Array] = ()


@lru_cache(4)
def classifier_of(model: Model) -> Classifier:
    card = model.card
    return Classifier(card.backbone, model.weights, len(card.classes), tuple(card.details))


def assess_each[Tag](
    examinations: Iterable[tuple[Tag, Examination]], models: Iterable[Model]
) -> Iterator[tuple[Tag, Assessment]]:
    """In order, with the networks' work spread over all processes. `models` are all that may occur."""
    ahead, behind = tee(examinations)
    work = partial(_look, {model.version: classifier_of(model) for model in models})
    jobs = ((each.model.version, [] if each.is_barred else each.pictures) for _, each in ahead)
    for looks, (tag, examination) in zip(spread(work, jobs), behind, strict=True):
        yield tag, _assess(examination, looks)


def refused(model: Model, reason: str) -> Assessment:
    return Assessment(
        model, Conclusion(Verdict.REFUSED, Findings(FractureType.UNKNOWN), views=0, refusal=reason)
    )


def _look(
    classifiers: Mapping[str, Classifier], job: tuple[str, Sequence[Picture | None]]
) -> dict[int, Look]:
    version, pictures = job
    return {
        at: classifiers[version].look(picture) for at, picture in enumerate(pictures) if picture is not None
    }


@lru_cache(4)
def _familiarity(model: Model) -> Familiarity | None:
    return Familiarity.from_weights(model.weights[FAMILIAR]) if FAMILIAR in model.weights else None


def _assess(examination: Examination, seen: dict[int, Look]) -> Assessment:
    model, card, familiarity = examination.model, examination.model.card, _familiarity(examination.model)
    looks = {at: look for at, look in seen.items() if not familiarity or familiarity.accepts(look.summary)}
    if not looks:
        return refused(model, SYNTHETIC_ONLY if examination.is_barred else UNFAMILIAR if seen else UNUSABLE)
    probabilities = card.calibration.probabilities(
        classifier_of(model).fuse(list(looks.values()), card.blend)
    )
    verdict = _verdict(card, 1 - probabilities[0])
    if verdict is Verdict.NO_FRACTURE and len(looks) < len(examination.pictures):
        verdict = Verdict.UNCERTAIN  # the refused view may be the one that shows it
    fracture = {
        Verdict.FRACTURE: card.classes[1 + int(probabilities[1:].argmax())],
        Verdict.NO_FRACTURE: FractureType.NONE,
    }.get(verdict, FractureType.UNKNOWN)

    leanings = {}
    for detail, output in card.details.items():
        chances = output.calibration.probabilities(fuse_detail(list(looks.values()), detail))
        leanings[detail] = Leaning(output.values[chances.argmax()], bool(chances.max() >= output.stated_from))
    views = {at: _view(look, card) for at, look in looks.items()}
    most_suspect_first = sorted(looks, key=lambda at: -looks[at].logits[1:].max())
    sides = [examination.sides[at] for at in most_suspect_first]
    statement = stated(fracture, leanings, sides)
    conclusion = Conclusion(
        verdict, statement.findings, len(looks), _p_fracture(probabilities), grade=statement.grade
    )
    by_pixels = stated(fracture, leanings, [Side.UNKNOWN]).findings.side
    chosen = card.classes[probabilities.argmax()] if fracture is FractureType.UNKNOWN else fracture
    likeliest = stated(FractureType.NONE if verdict is Verdict.NOT_CLEARED else chosen, leanings, sides)
    encodings = [look.encoding for look in looks.values()]
    return Assessment(
        model, conclusion, _by_class(probabilities, card), views, by_pixels, likeliest, encodings
    )


def _verdict(card: Card, p_fracture: float) -> Verdict:
    if p_fracture >= card.threshold:
        return Verdict.FRACTURE
    if card.clear_below is not None and p_fracture >= card.clear_below:
        return Verdict.UNCERTAIN
    return Verdict.NO_FRACTURE if card.clears_hips else Verdict.NOT_CLEARED


def _view(look: Look, card: Card) -> ViewAssessment:
    probabilities, evidence, peak = card.calibration.probabilities(look.logits), np.zeros((0, 0)), None
    if look.cells is not None:
        evidence = 1 - card.calibration.probabilities(look.cells)[0]
        peak = divmod(int(evidence.argmax()), evidence.shape[1])
    return ViewAssessment(
        _p_fracture(probabilities),
        _by_class(probabilities, card),
        np.rint(255 * evidence).astype(np.uint8),
        peak,
    )


def _p_fracture(probabilities: NDArray[Any]) -> float:
    return round(1 - float(probabilities[0]), 6)


def _by_class(probabilities: NDArray[Any], card: Card) -> dict[str, float]:
    return {
        kind.value: round(float(value), 6) for kind, value in zip(card.classes, probabilities, strict=True)
    }
