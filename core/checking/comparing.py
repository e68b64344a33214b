"""The whole nested comparison, and the model that comes of it."""

from dataclasses import dataclass

import numpy as np

from core.checking.check import Member
from core.checking.material import Material
from domain.checking import CheckSettings, Learner
from domain.progress import Progress, silent, tracked
from models.checking.combining import Choice, Stack, average, averages, by_source, choose, stack
from models.checking.forests import grow
from models.checking.lesson import Lesson
from models.checking.nested import Entry, Predictions, fit, nested_predictions
from models.checking.predictors import Floats, Predictor


@dataclass(frozen=True)
class Comparison:
    found: dict[Entry, Predictions]  # the learners, and their averages
    stacks: dict[str, Stack]  # by source
    choice: Choice
    members: list[Entry]  # of the final choice
    importance: dict[str, Floats]  # by source, as [outer fold, feature]


def compare(material: Material, settings: CheckSettings, progress: Progress = silent) -> Comparison:
    labels, folds, seed = material.labels, material.folds, settings.seed
    single = nested_predictions(material.sets, labels, folds, seed, progress)
    groups = list(by_source(single))
    stacks = {
        source: stack(single, members, labels, folds, seed)
        for source, members in tracked(groups, len(groups), "Stacking the learners", progress)
    }
    usable = _usable(list(single), material, settings)
    candidates = {entry: [entry] for entry in usable} | averages(usable)
    averaged = {
        entry: average(single, members) for entry, members in (averages(single) | averages(usable)).items()
    }
    found = single | averaged
    choice = choose({entry: found[entry] for entry in candidates}, labels, folds)
    importance = {
        each.source: np.array(
            [
                grow(Lesson(each.values[rows], labels[rows], inner[rows], seed)).importance()
                for fold, inner in enumerate(folds.inner)
                for rows in [folds.outer != fold]
            ]
        )
        for each in material.sets
        if Learner.NGRAMS not in each.learners
    }
    return Comparison(found, stacks, choice, candidates[choice.final], importance)


def refit(material: Material, members: list[Entry], seed: int) -> dict[Member, Predictor]:
    """On all the reports."""
    fitted = {}
    for each in material.sets:
        learners = [learner for learner in each.learners if Entry(each.source, learner) in members]
        for learner, (predictor, _) in fit(
            Lesson(each.values, material.labels, material.folds.outer, seed), learners
        ).items():
            about = {"source": each.source, "learner": learner, "kind": type(predictor).__name__}
            fitted[Member.model_validate(about | {"columns": each.columns})] = predictor
    return fitted


def _usable(entries: list[Entry], material: Material, settings: CheckSettings) -> list[Entry]:
    """Those that can read a new report, and in any language, where there are any."""
    reading = [each for each in entries if each.source in material.from_text] or entries
    return [each for each in reading if settings.one_language or each.learner != Learner.NGRAMS] or reading
