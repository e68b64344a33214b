"""From a cohort to a model that has not been tested yet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from core.prediction.cache import run_folder
from core.prediction.card import Card, Part
from core.prediction.catalogue import Model
from core.prediction.cohort import Cohort, Member
from core.prediction.examples import gather_lessons
from core.prediction.limits import learn_limits
from core.workspace import Workspace
from domain.findings import FractureType
from domain.progress import Progress
from domain.recipe import DEFAULTS, Method, OnEpoch, Recipe
from domain.records import Split
from models import FAMILIAR, HEAD
from models.backbone import Backbone
from models.classifier import Classifier
from models.runtime import has_accelerator
from models.training.loop import Run
from models.training.recipes import train_weights

CASES_TO_TUNE = 500


@dataclass(frozen=True)
class Learnt:
    model: Model
    cohort: Cohort
    method: Method  # as it was run
    checkpoints: Path


def learn(
    workspace: Workspace, name: str, cohort: Cohort, recipe: Recipe, progress: Progress, on_epoch: OnEpoch
) -> Learnt:
    method = recipe.method
    if method is Method.OURS:
        is_worth_it = len(cohort.part(Split.TRAIN)) >= CASES_TO_TUNE and has_accelerator()
        method = Method.FULL if is_worth_it else Method.FAST
    usual, ours = DEFAULTS[method], method is not Method.PAALVAST
    backbone = Backbone.named(recipe.backbone or usual.backbone, recipe.input_side or usual.input_side)
    lessons = gather_lessons(
        workspace, cohort, backbone, ours=ours, boxes=recipe.boxes and ours, progress=progress
    )
    cohort, epochs = lessons.cohort, recipe.epochs or usual.epochs
    checkpoints = run_folder(
        workspace, method, backbone, epochs, recipe.seed, lessons.training, lessons.validation
    )
    weights, history = train_weights(
        method,
        backbone,
        Run(lessons.training, lessons.validation, epochs, recipe.seed, checkpoints / "run.safetensors"),
        classes=len(cohort.classes),
        details={detail: len(values) for detail, values in lessons.details.items()},
        progress=progress,
        on_epoch=on_epoch,
    )
    classifier = Classifier(backbone, weights, len(cohort.classes), tuple(lessons.details))
    limits = learn_limits(classifier, lessons, recipe.sensitivity, progress)
    necks = {each.patient for each in cohort.part(Split.TRAIN) if each.label.fracture is FractureType.NECK}
    card = Card(
        format=2,
        method=Method.FAST if weights.keys() == {HEAD} else method,
        backbone=backbone,
        classes=cohort.classes,
        details=limits.details,
        blend=limits.blend,
        calibration=limits.calibration,
        threshold=limits.threshold,
        clear_below=limits.clear_below,
        sensitivity=recipe.sensitivity,
        all_examinations=recipe.all_examinations,
        left_out=cohort.left_out,
        synthetic=cohort.synthetic,
        neck_patients=len(necks),
        datasets=tuple(sorted({member.case.dataset for member in cohort.members if member.case.dataset})),
        parts={split: _describe(cohort.part(split), cohort.classes) for split in Split},
        films_with_boxes=sum(bool(view.boxes) for example in lessons.training for view in example.views),
        epochs=sum(epoch.stage == history[-1].stage for epoch in history),
        history=history,
        seed=recipe.seed,
        trained_on=date.today(),
        figures={},
    )
    return Learnt(
        Model(name, card, weights | {FAMILIAR: limits.familiarity.weights()}), cohort, method, checkpoints
    )


def _describe(members: Sequence[Member], classes: Sequence[FractureType]) -> Part:
    counts = Counter(member.kind for member in members)
    return Part(
        patients=len({member.patient for member in members}), cases={kind: counts[kind] for kind in classes}
    )
