"""The whole nested comparison, and the model that comes of it."""

from dataclasses import dataclass

import numpy as np

from core.checking.check import Member
from core.checking.material import Material
from domain.checking import CheckSettings, Learner
from domain.progress import Progress, silent, tracked
from models.checking.combining import Choice, Stack, average, averages, by_source, choose, stack
from models.checking.folds import HELD_OUT
from models.checking.forests import grow
from models.checking.lesson import Lesson
from models.checking.nested import Entry, Predictions, fit, nested_predictions
from models.checking.predictors import Floats, Matrix, Predictor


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
        each.source: _importance(each.values, material, seed)
        for each in material.sets
        if Learner.NGRAMS not in each.learners
    }
    return Comparison(found, stacks, choice, candidates[choice.final], importance)


def refit(material: Material, members: list[Entry], seed: int) -> dict[Member, Predictor]:
    """On all the reports."""
    fitted = {}
    for each in material.sets:
        learners = [learner for learner in each.learners if Entry(each.source, learner) in members]
        lesson = Lesson(each.values, material.labels, material.folds.outer, seed)
        for learner, (predictor, _) in fit(lesson, learners).items():
            about = {"source": each.source, "learner": learner, "kind": type(predictor).__name__}
            fitted[Member.model_validate(about | {"columns": each.columns})] = predictor
    return fitted


def _importance(features: Matrix, material: Material, seed: int) -> Floats:
    parts = ((inner != HELD_OUT, inner) for inner in material.folds.inner)
    lessons = (Lesson(features[rows], material.labels[rows], inner[rows], seed) for rows, inner in parts)
    return np.array([grow(lesson).importance() for lesson in lessons])


def _usable(entries: list[Entry], material: Material, settings: CheckSettings) -> list[Entry]:
    """Those that can read a new report, and in any language, where there are any."""
    reading = [each for each in entries if each.source in material.from_text] or entries
    return [each for each in reading if settings.one_language or each.learner != Learner.NGRAMS] or reading
