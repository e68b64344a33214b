"""Table 2 of Paalvast et al. (2022), and whether fusing the views beats their mean."""

from collections.abc import Iterator, Mapping, Sequence

from core.documents import Block, Cell, Heading, Table
from core.evaluation.calls import Probabilities, labelled, mean_of_views, tells_types
from core.evaluation.measures import ACCURACY, AUC, TYPE_ACCURACY, measure
from core.evaluation.outcomes import Outcomes, by_most_probable
from core.evaluation.paired import paired_table
from core.evaluation.scores import ScoredCase, Scores
from core.evaluation.wording import CLASS_NAMES, FRACTURE
from core.stats.calls import Flags, f1, share_among
from domain.findings import FractureType

PER_VIEW, MEAN = "Per view", "Per case, mean of views"
FUSED, VERDICT = "Per case, own fusion", "Per case, verdict"
COLUMNS = ("Counted", "Class", "Precision", "Recall", "F1", "Accuracy")
RULES = (
    "As in the paper, the first three take the most probable class; the verdict uses the model's thresholds "
    "and may be uncertain. A view has its case's label, even if the fracture shows only in another. A "
    "refused case is wrong throughout, and counts as one view. F1's n is those in the class or called so."
)
TYPE_RULES = (
    "A fracture of a type that the model lacks is always wrong here. One of unstated type is wrong unless "
    "it was called a fracture; then its type cannot be judged, and it is left out of this table."
)


def by_class_section(scores: Scores, verdicts: Outcomes) -> Iterator[Block]:
    cases = labelled(scores)
    ways = {
        PER_VIEW: by_most_probable(scores, [(case, view) for case in cases for view in _views(case)]),
        MEAN: by_most_probable(scores, [(case, mean_of_views(case)) for case in cases]),
        FUSED: by_most_probable(scores, [(case, case.probabilities) for case in cases]),
        VERDICT: verdicts,
    }
    yield Heading("By class, as in Table 2 of Paalvast et al.")
    rows = [row for way, outcomes in ways.items() for row in _two_classes(way, outcomes)]
    yield Table("Fracture against none", COLUMNS, rows, RULES)
    if tells_types(scores):
        rows = [row for way, outcomes in ways.items() for row in _all_classes(way, outcomes, scores.classes)]
        yield Table("All classes", COLUMNS, rows, TYPE_RULES)
    if any(len(case.views) > 1 for case in cases):
        yield paired_table(
            "The model's own fusion against the mean of views",
            {"Mean of views": ways[MEAN], "Own fusion": ways[FUSED]},
            [AUC, ACCURACY, *[TYPE_ACCURACY] * tells_types(scores)],
            "Accuracy is that of the most probable class.",
        )


def _views(case: ScoredCase) -> list[Probabilities]:
    return [view.probabilities for view in case.views] if case.views and case.probabilities else [{}]


def _two_classes(way: str, outcomes: Outcomes) -> Iterator[list[Cell]]:
    classes = {
        FRACTURE: (outcomes.fractured, outcomes.positive),
        CLASS_NAMES[FractureType.NONE]: (~outcomes.fractured, outcomes.negative),
    }
    return _rows(way, outcomes, classes, ACCURACY)


def _all_classes(way: str, outcomes: Outcomes, kinds: Sequence[FractureType]) -> Iterator[list[Cell]]:
    judged = outcomes[outcomes.type_is_judged]
    classes = {
        CLASS_NAMES[kind]: (judged.truth == kind, judged.call == kind) for kind in (*kinds[1:], kinds[0])
    }
    return _rows(way, judged, classes, TYPE_ACCURACY)


def _rows(
    way: str, outcomes: Outcomes, classes: Mapping[str, tuple[Flags, Flags]], accuracy: str
) -> Iterator[list[Cell]]:
    patients = outcomes.patient
    for index, (name, (truth, called)) in enumerate(classes.items()):
        precision, recall = share_among(truth, called, patients), share_among(called, truth, patients)
        overall = None if index else measure(accuracy, outcomes)
        yield [way, name, precision, recall, f1(truth, called, patients), overall]
