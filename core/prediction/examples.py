"""A cohort as the examples that a learner takes."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

from core.prediction.cohort import Cohort, Member, check_every_class_is_there
from core.prediction.details import labelled_details, learnable
from core.prediction.film_cache import cached_picture, with_features
from core.prediction.pictures import DAMAGED, each_readable
from core.workspace import Workspace
from domain.findings import Box, Detail
from domain.progress import Progress, tracked
from domain.records import LEARNT_FROM, Split
from models.backbone import Backbone
from models.team import spread
from models.training.examples import Example, View


@dataclass(frozen=True)
class Lessons:
    cohort: Cohort  # less what a model could not learn from
    details: dict[Detail, tuple[str, ...]]
    training: list[Example]
    validation: list[Example]


def gather_lessons(
    workspace: Workspace, cohort: Cohort, backbone: Backbone, *, ours: bool, boxes: bool, progress: Progress
) -> Lessons:
    """Only `ours` needs features and learns details."""

    def views_of(member: Member) -> list[View]:
        return [
            View(picture, tuple(Box(*box) for box in film.boxes) if boxes and member.kind.is_fracture else ())
            for film in member.case.films
            if (picture := cached_picture(workspace, film, backbone.input_side))
        ]

    learning = [member for member in cohort.members if member.split in LEARNT_FROM]
    loaded = dict(tracked(each_readable(views_of, learning), len(learning), "Reading films", progress))
    views = {member: found for member, found in loaded.items() if found}
    lost = Counter({DAMAGED: len(learning) - len(loaded), "no usable film": len(loaded) - len(views)})
    cohort = replace(cohort, members=[*views, *cohort.part(Split.TEST)], left_out=cohort.left_out + lost)
    check_every_class_is_there(cohort)
    if ours:
        jobs = [(view, member.split is Split.TRAIN) for member, found in views.items() for view in found]
        encoded = iter(
            list(
                tracked(spread(partial(with_features, backbone), jobs), len(jobs), "Encoding films", progress)
            )
        )
        views = {member: [next(encoded) for _ in found] for member, found in views.items()}
    known = {member: labelled_details(member.case, member.label) if ours else {} for member in views}
    details = learnable((member.patient, known[member]) for member in cohort.part(Split.TRAIN))

    def example(member: Member) -> Example:
        targets = {
            detail: details[detail].index(value)
            for detail, value in known[member].items()
            if value in details.get(detail, ())
        }
        return Example(tuple(views[member]), cohort.classes.index(member.kind), targets)

    return Lessons(cohort, details, *(list(map(example, cohort.part(split))) for split in LEARNT_FROM))
