"""The cases that a model called wrongly, for a gallery."""

from core.evaluation.calls import NO_CALL, can_judge_type, labelled, p_fracture, tells_types, verdict_call
from core.evaluation.scores import ScoredCase, Scores

MISSED, FALSE_ALARM, WRONG_TYPE = range(3)


def worst_errors(scores: Scores, limit: int) -> list[ScoredCase]:
    """Missed fractures, then false alarms, then wrong types, each with the most confident first.

    Uncertain and refused cases are not among them: the model claimed nothing.
    """
    ranked = [(rank, case) for case in labelled(scores) if (rank := _rank(case, scores))]
    ranked.sort(key=lambda each: (each[0], each[1].case))
    return [case for _, case in ranked[: max(limit, 0)]]


def _rank(case: ScoredCase, scores: Scores) -> tuple[int, float] | None:
    call = verdict_call(case)
    if call is NO_CALL or call is case.truth:
        return None
    if not call.is_fracture:
        return MISSED, p_fracture(case.probabilities)
    if not case.truth.is_fracture:
        return FALSE_ALARM, -p_fracture(case.probabilities)
    if tells_types(scores) and can_judge_type(case.truth, call, scores.classes):
        return WRONG_TYPE, -case.probabilities[call]
    return None
