"""What a verdict or a set of probabilities says a case is, and whether that can be judged."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from core.evaluation.scores import ScoredCase, Scores
from domain.findings import FractureType
from domain.verdicts import Verdict

type Probabilities = Mapping[FractureType, float]
NO_CALL = FractureType.UNKNOWN  # never a reference, so never right


def labelled(scores: Scores) -> list[ScoredCase]:
    return [case for case in scores.cases if case.truth is not FractureType.UNKNOWN]


def tells_types(scores: Scores) -> bool:
    return len(scores.classes) > 2


def p_fracture(probabilities: Probabilities) -> float:
    return 1 - probabilities[FractureType.NONE]


def most_probable(probabilities: Probabilities) -> FractureType:
    return max(probabilities, key=probabilities.__getitem__, default=NO_CALL)


def mean_of_views(case: ScoredCase) -> Probabilities:
    kinds = case.probabilities if case.views else ()
    return {kind: fmean([view.probabilities[kind] for view in case.views]) for kind in kinds}


def verdict_call(case: ScoredCase) -> FractureType:
    if case.verdict is Verdict.FRACTURE:
        return most_probable({kind: p for kind, p in case.probabilities.items() if kind.is_fracture})
    return NO_CALL if case.verdict in (Verdict.UNCERTAIN, Verdict.REFUSED) else FractureType.NONE


def can_judge_type(truth: FractureType, call: FractureType, classes: Sequence[FractureType]) -> bool:
    """Not of a fracture that was found, when nobody stated its type. Missing it is wrong for any type."""
    return not (truth is FractureType.UNSPECIFIED and truth not in classes and call.is_fracture)
