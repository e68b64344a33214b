"""Training a classifier on a workspace's labelled cases."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from core.export import Sheet, to_csv
from core.files import write_whole
from core.film_store import load_film
from core.parallel import map_ahead
from core.prediction.assessment import model_picture, predicted_class
from core.prediction.card import Card, Part
from core.prediction.catalogue import Model
from core.prediction.cohort import Cohort, Member, gather_cohort
from core.prediction.feature_cache import cached_features
from core.stats import Estimate, auc, clustered_estimate, proportion, youden_threshold
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.findings import Box, FractureType
from domain.progress import Progress, silent, tracked
from domain.recipe import Recipe
from domain.records import Split
from models.backbone import Backbone
from models.features import Picture
from models.runtime import Array
from models.training import Example, View, case_probabilities, train_head


def train_classifier(
    workspace: Workspace, folder: Path, recipe: Recipe, progress: Progress = silent
) -> Model:
    """Saves the model in `folder`, and the labels and split that it used in the workspace's logs."""
    if folder.exists():
        raise CoxaError(f"{folder} exists already; name a new folder.")
    backbone = Backbone.named(recipe.backbone)
    cohort = gather_cohort(workspace, each_case_a_patient=recipe.each_case_a_patient)
    cohort, examples = _with_examples(workspace, cohort, backbone, progress)
    training, validation = examples[Split.TRAIN], examples[Split.VALIDATION]
    weights = train_head(
        training,
        validation,
        classes=len(cohort.classes),
        epochs=recipe.epochs,
        seed=recipe.seed,
        progress=progress,
    )
    fractured = np.array([example.label > 0 for example in validation])
    threshold = youden_threshold(fractured, 1 - case_probabilities(weights, validation)[:, 0])
    tested = case_probabilities(weights, examples[Split.TEST]) if examples[Split.TEST] else None
    necks = {
        member.patient for member in cohort.part(Split.TRAIN) if member.label.fracture is FractureType.NECK
    }
    card = Card(
        backbone=backbone,
        classes=cohort.classes,
        threshold=threshold,
        synthetic=cohort.synthetic,
        neck_patients=len(necks),
        datasets=tuple(sorted({member.case.dataset for member in cohort.members if member.case.dataset})),
        parts={split: _describe(cohort.part(split), cohort.classes) for split in Split},
        films_with_boxes=sum(bool(view.boxes) for example in training for view in example.views),
        epochs=recipe.epochs,
        seed=recipe.seed,
        trained_on=date.today(),
        figures=_figures(cohort, tested, threshold),
    )
    model = Model(folder.name, card, weights)
    write_whole(workspace.logs / f"cohort-{model.version}.csv", to_csv(_record(cohort)))
    model.save(folder)
    return model


def _with_examples(
    workspace: Workspace, cohort: Cohort, backbone: Backbone, progress: Progress
) -> tuple[Cohort, dict[Split, list[Example]]]:
    """The cohort less the cases that a model would refuse, and each part's examples in the same order."""

    def pictures_of(member: Member) -> list[Picture | None]:
        return [model_picture(load_film(workspace, film), backbone.input_side) for film in member.case.films]

    def features(picture: Picture) -> Path:
        return cached_features(workspace.cache, backbone, picture)

    members = []
    examples: dict[Split, list[Example]] = {split: [] for split in Split}
    loaded = zip(cohort.members, map_ahead(pictures_of, cohort.members, workers=1), strict=True)
    for member, pictures in tracked(loaded, len(cohort.members), "Encoding films", progress):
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
    return Cohort(members, cohort.classes, cohort.synthetic), examples


def _describe(members: Sequence[Member], classes: Sequence[FractureType]) -> Part:
    counts = Counter(member.kind for member in members)
    return Part(
        patients=len({member.patient for member in members}), cases={kind: counts[kind] for kind in classes}
    )


def _figures(cohort: Cohort, probabilities: Array | None, threshold: float) -> dict[str, Estimate]:
    if probabilities is None:
        return {"AUC": Estimate(0, reason="there are no test cases")}
    members = cohort.part(Split.TEST)
    patients = np.array([member.patient for member in members])
    fractured = np.array([member.kind.is_fracture for member in members])
    scores = 1 - probabilities[:, 0]
    predicted = [predicted_class(row, cohort.classes, threshold) for row in probabilities]
    suspected = np.array([kind.is_fracture for kind in predicted])
    figures = {
        "AUC": clustered_estimate(lambda rows: auc(fractured[rows], scores[rows]), patients),
        "Sensitivity": proportion(suspected[fractured], patients[fractured]),
        "Specificity": proportion(~suspected[~fractured], patients[~fractured]),
    }
    if len(cohort.classes) > 2:
        right = np.array([kind is member.kind for kind, member in zip(predicted, members, strict=True)])
        figures["Accuracy over all classes"] = proportion(right, patients)
    return figures


def _record(cohort: Cohort) -> Sheet:
    rows = [
        (m.case.code, m.patient, m.split.value, m.kind.value, m.label.source.value) for m in cohort.members
    ]
    return Sheet("cohort", ("case", "patient", "split", "label", "label_source"), rows)
