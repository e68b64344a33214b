"""Training a classifier on a workspace's labelled cases."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from core.evaluation.report import headline_figures
from core.export import Sheet, to_csv
from core.files import write_whole
from core.film_store import load_film
from core.parallel import map_ahead
from core.prediction.assessment import model_picture
from core.prediction.card import Card, Part
from core.prediction.catalogue import Model
from core.prediction.cohort import Cohort, Member, gather_cohort, preview_cohort
from core.prediction.evaluations import keep_scores
from core.prediction.feature_cache import cached_features
from core.prediction.scoring import score_model
from core.stats import Estimate, youden_threshold
from core.stats.operating_points import sensitive_threshold
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.findings import Box, FractureType
from domain.progress import Progress, silent, tracked
from domain.recipe import Recipe
from domain.records import LEARNT_FROM, Split
from models.backbone import Backbone
from models.features import Picture
from models.training import Example, OnEpoch, View, case_probabilities, train_head


def train_classifier(
    workspace: Workspace,
    folder: Path,
    recipe: Recipe,
    progress: Progress = silent,
    on_epoch: OnEpoch | None = None,
) -> Model:
    """Saves the model in `folder`, and the labels and split that it used in the workspace's logs."""
    if folder.exists():
        raise CoxaError(f"{folder} exists already; name a new folder.")
    preview_cohort(workspace, recipe)  # too few cases are refused before anything is downloaded
    backbone, cohort = Backbone.named(recipe.backbone), gather_cohort(workspace, recipe)
    cohort, examples = _with_examples(workspace, cohort, backbone, progress)
    training, validation = examples[Split.TRAIN], examples[Split.VALIDATION]
    weights = train_head(
        training,
        validation,
        classes=len(cohort.classes),
        epochs=recipe.epochs,
        seed=recipe.seed,
        progress=progress,
        on_epoch=on_epoch,
    )
    fractured = np.array([example.label > 0 for example in validation])
    validation_scores = 1 - case_probabilities(weights, validation)[:, 0]
    threshold = youden_threshold(fractured, validation_scores)
    # Not above the threshold, so that the stated sensitivity is only ever exceeded.
    clear_below = min(threshold, sensitive_threshold(validation_scores[fractured], recipe.sensitivity))
    necks = {
        member.patient for member in cohort.part(Split.TRAIN) if member.label.fracture is FractureType.NECK
    }
    card = Card(
        backbone=backbone,
        classes=cohort.classes,
        threshold=threshold,
        clear_below=clear_below,
        sensitivity=recipe.sensitivity,
        all_examinations=recipe.all_examinations,
        left_out=cohort.left_out,
        synthetic=cohort.synthetic,
        neck_patients=len(necks),
        datasets=tuple(sorted({member.case.dataset for member in cohort.members if member.case.dataset})),
        parts={split: _describe(cohort.part(split), cohort.classes) for split in Split},
        films_with_boxes=sum(bool(view.boxes) for example in training for view in example.views),
        epochs=recipe.epochs,
        seed=recipe.seed,
        trained_on=date.today(),
        figures={},
    )
    model = Model(folder.name, card, weights)
    write_whole(workspace.cohort_record(model.version), to_csv(_record(cohort)))
    scores = score_model(workspace, model, progress=progress) if cohort.part(Split.TEST) else None
    figures = headline_figures(scores) if scores else {"AUC": Estimate(0, reason="there are no test cases")}
    model = replace(model, card=card.model_copy(update={"figures": figures}))
    model.save(folder)
    if scores:
        keep_scores(workspace, scores, folder)
    return model


def _with_examples(
    workspace: Workspace, cohort: Cohort, backbone: Backbone, progress: Progress
) -> tuple[Cohort, dict[Split, list[Example]]]:
    """The cohort less what a model could not learn from, and the training and validation examples."""

    def pictures_of(member: Member) -> list[Picture | None]:
        return [model_picture(load_film(workspace, film), backbone.input_side) for film in member.case.films]

    def features(picture: Picture) -> Path:
        return cached_features(workspace.cache, backbone, picture)

    members, learning = (
        cohort.part(Split.TEST),
        [member for member in cohort.members if member.split in LEARNT_FROM],
    )
    examples: dict[Split, list[Example]] = {split: [] for split in LEARNT_FROM}
    loaded = zip(learning, map_ahead(pictures_of, learning, workers=1), strict=True)
    for member, pictures in tracked(loaded, len(learning), "Encoding films", progress):
        views = tuple(
            View(
                features(picture),
                features(np.fliplr(picture).copy()) if member.split is Split.TRAIN else None,
                tuple(Box(*box) for box in film.boxes) if member.kind.is_fracture else (),
            )
            for film, picture in zip(member.case.films, pictures, strict=True)
            if picture is not None
        )
        if views:
            members.append(member)
            examples[member.split].append(Example(views, cohort.classes.index(member.kind)))
    left_out = cohort.left_out + Counter({"no usable film": len(cohort.members) - len(members)})
    return replace(cohort, members=members, left_out=left_out), examples


def _describe(members: Sequence[Member], classes: Sequence[FractureType]) -> Part:
    counts = Counter(member.kind for member in members)
    return Part(
        patients=len({member.patient for member in members}), cases={kind: counts[kind] for kind in classes}
    )


def _record(cohort: Cohort) -> Sheet:
    rows = [
        (m.case.code, m.patient, m.split.value, m.kind.value, m.label.source.value) for m in cohort.members
    ]
    return Sheet("cohort", ("case", "patient", "split", "label", "label_source"), rows)
