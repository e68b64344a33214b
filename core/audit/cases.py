"""Auditing one of Coxa's models on a workspace's cases."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from core.audit.facts import facts_of
from core.audit.features import inception_outputs, model_outputs
from core.audit.sample import Sample
from core.audit.variables import Value, as_variables, chosen_groups
from core.labels import best_label
from core.prediction.catalogue import Model
from core.prediction.eligibility import labelled_cases
from core.prediction.pictures import DAMAGED
from core.prediction.scoring import unseen_cases
from core.reading.site import site_reader
from core.stats.rows import codes
from core.workspace import Workspace
from db import Case, Text
from db.queries import current_text_id
from domain.audit import AuditSettings, FeatureSource
from domain.progress import Progress, silent
from domain.records import LEARNT_FROM, Split, TextKind

SOURCES = {
    FeatureSource.MODEL: "the audited model",
    FeatureSource.INCEPTION: "Inception-v3, pretrained on ImageNet",
    FeatureSource.RANDOM: "Inception-v3 with random weights",
}


def sample_from_workspace(
    workspace: Workspace, model: Model, settings: AuditSettings, progress: Progress = silent
) -> Sample:
    test_set = unseen_cases(workspace, model, None)
    test_set.require_any()
    cases = [*test_set.cases, *_training_cases(workspace, model, test_set.cases)]
    columns = _covariates(workspace, cases)
    chosen_groups(list(columns), settings)  # a misspelt covariate is refused before the long work

    splits = [
        Split.TEST if at < len(test_set.cases) or not case.patient else case.patient.split
        for at, case in enumerate(cases)
    ]
    own_features = settings.features is FeatureSource.MODEL
    scored = [
        case for case, split in zip(cases, splits, strict=True) if own_features or split is not Split.TRAIN
    ]
    outputs = model_outputs(workspace, model, scored, progress)
    if own_features:
        features = {case: output[1:] for case, output in outputs.items()}
    else:
        features = inception_outputs(
            workspace, cases, progress, pretrained=settings.features is FeatureSource.INCEPTION
        )
    damaged = (set(scored) - outputs.keys()) | (set(cases) - features.keys())
    refused = {case for found in (outputs, features) for case in found if not len(found[case])} - damaged
    kept = [at for at, case in enumerate(cases) if case not in damaged and case not in refused]
    left_out = test_set.left_out + Counter({DAMAGED: len(damaged), "refused by the model": len(refused)})
    del left_out["a training or validation patient"]

    cases, split = [cases[at] for at in kept], np.array(splits, str)[kept]
    labels = (best_label(case.labels, as_reference=True) for case in cases)
    datasets = {case.dataset or "" for case in cases}
    return Sample(
        name=model.name,
        patient=codes([case.patient.digest if case.patient else case.code for case in cases]),
        fractured=np.array([label and label.fracture.is_fracture for label in labels], bool),
        tested=split == Split.TEST,
        held_back=split == Split.VALIDATION,
        scores={
            model.name: np.array([outputs[case][0] if case in outputs else np.nan for case in cases], float)
        },
        variables=as_variables(
            {name: [values[at] for at in kept] for name, values in columns.items()}, settings
        ),
        features=np.array([features[case] for case in cases], np.float32),
        features_from=SOURCES[settings.features],
        cases=[case.code for case in cases],
        synthetic=test_set.cases[0].synthetic,
        dataset=datasets.pop() if len(datasets) == 1 else "",
        left_out=left_out,
    )


def _training_cases(workspace: Workspace, model: Model, tested: Sequence[Case]) -> list[Case]:
    with workspace.read() as session:
        eligible = labelled_cases(
            session, all_examinations=model.card.all_examinations, synthetic=tested[0].synthetic
        )
    test_films = {film.digest for case in tested for film in case.films}
    return [
        case
        for case in eligible.cases
        if case.patient
        and case.patient.split in LEARNT_FROM
        and best_label(case.labels, as_reference=True)
        and test_films.isdisjoint(film.digest for film in case.films)
    ]


def _covariates(workspace: Workspace, cases: Sequence[Case]) -> dict[str, list[Value]]:
    originals = select(Case.id, Text.body).join(Text, Text.id == current_text_id(TextKind.ORIGINAL))
    with workspace.read() as session:
        reports = dict(session.execute(originals).all())
    reader = site_reader(workspace.folder)
    facts = [facts_of(case, reports.get(case.id), reader) for case in cases]
    return {name: [each.get(name) for each in facts] for name in sorted(set().union(*facts))}
