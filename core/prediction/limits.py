"""What a trained network learns on the validation cases: calibration, thresholds, and what is familiar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.prediction.card import DetailOutput
from core.prediction.examples import Lessons
from core.prediction.film_cache import cached_looks
from core.stats import youden_threshold
from core.stats.operating_points import sensitive_threshold
from domain.findings import Detail
from domain.progress import Progress, tracked
from models.calibration import Calibration, fit_calibration
from models.classifier import Classifier, Look, fuse_detail
from models.familiarity import Familiarity
from models.team import spread
from models.training.examples import Example

FAMILIAR_CASES = 1000  # of the training cases
# A fracture may show in one view only, or faintly in all; the validation cases say which matters more here.
BLENDS = (0, 0.25, 0.5, 0.75, 1)
STATED_FROM = {Detail.SIDE: 0.97, Detail.DISPLACED: 0.8, Detail.GRADE: 0.8, Detail.ARTHROSIS: 0.8}


@dataclass(frozen=True)
class Limits:
    blend: float
    calibration: Calibration
    threshold: float
    clear_below: float
    details: dict[Detail, DetailOutput]
    familiarity: Familiarity


def learn_limits(classifier: Classifier, lessons: Lessons, sensitivity: float, progress: Progress) -> Limits:
    """Through the same runtime and the same rounded weights as any later prediction."""
    validation = lessons.validation
    examples = [*validation, *lessons.training[:: math.ceil(len(lessons.training) / FAMILIAR_CASES)]]
    looks = list(
        tracked(
            spread(partial(cached_looks, classifier), (each.views for each in examples)),
            len(examples),
            "Calibrating",
            progress,
        )
    )
    unseen, seen = looks[: len(validation)], looks[len(validation) :]
    labels = np.array([each.label for each in validation])
    fused = {blend: np.array([classifier.fuse(case, blend) for case in unseen]) for blend in BLENDS}
    fits = {blend: fit_calibration(logits, labels) for blend, logits in fused.items()}
    blend = min(fits, key=lambda each: round(fits[each][1], 4))
    logits, calibration = fused[blend], fits[blend][0]
    scores = 1 - calibration.probabilities(logits.T)[0]
    threshold = youden_threshold(labels > 0, scores)
    return Limits(
        blend,
        calibration,
        threshold,
        # Not above the threshold, so that the stated sensitivity is only ever exceeded.
        min(threshold, sensitive_threshold(scores[labels > 0], sensitivity)),
        {
            detail: DetailOutput(
                values=values,
                calibration=_detail_calibration(detail, validation, unseen),
                stated_from=STATED_FROM[detail],
            )
            for detail, values in lessons.details.items()
        },
        Familiarity.learn(
            *(np.array([look.summary for case in part for look in case]) for part in (seen, unseen))
        ),
    )


def _detail_calibration(
    detail: Detail, examples: Sequence[Example], looks: Sequence[list[Look]]
) -> Calibration:
    known = [
        (fuse_detail(case, detail), example.details[detail])
        for example, case in zip(examples, looks, strict=True)
        if detail in example.details
    ]
    if not known:
        return Calibration(scale=0)  # never checked, so never sure
    logits, targets = map(np.array, zip(*known, strict=True))
    return fit_calibration(logits, targets, shift=False)[0]
