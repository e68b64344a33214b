"""From the matched test set to a verdict in plain words."""

import numpy as np

from core.audit.matching import MatchedSet
from core.audit.sample import Sample
from core.audit.variables import Group
from core.stats.areas import Area
from core.stats.rows import Floats
from domain.audit import AuditVerdict
from domain.wording import counted

MIN_PATIENTS = 15  # with a matched fracture, and as many with a control
# A fall flags a model if it is this large and this sure. Every model is audited, so 5% would flag many.
LEAST_FALL, FALL_LEVEL = 0.02, 0.99
TOLERATED_FALL = 0.1  # a model holds only if a larger one is ruled out
NEAR_CHANCE = 0.65  # and is no better than chance only if a higher AUC is


def judge(sample: Sample, scores: Floats, closest: MatchedSet) -> tuple[AuditVerdict, str]:
    """With the figures and the reason. `scores` are of the tested rows."""
    whole, matched = sample.area(scores), sample.area(scores, closest.rows)
    if _limits(whole)[1] < 0.5:
        return (
            AuditVerdict.NOT_AUDITED,
            f"The AUC is {whole.estimate()}: a higher score must mean positive, so reverse it.",
        )
    if not closest.matched_on:
        return (
            AuditVerdict.NOT_AUDITED,
            f"The AUC is {whole.estimate()}, but there is no covariate to match on.",
        )
    figures = (
        f"The AUC is {whole.estimate()} on the whole test set, and {matched.estimate()} once matched on "
        f"{', '.join(closest.matched_on)}."
    )
    verdict, reason = _decide(sample, whole, matched, closest)
    return verdict, f"{figures} {reason}{'' if sample.scanner else ' The scanner is not recorded.'}"


def _decide(sample: Sample, whole: Area, matched: Area, closest: MatchedSet) -> tuple[AuditVerdict, str]:
    truth, patient = sample.truth[closest.rows], sample.test_patient[closest.rows]
    if (patients := min(len(np.unique(patient[group])) for group in (truth, ~truth))) < MIN_PATIENTS:
        matchable = f"Only {counted(patients, 'patient')} could be matched"
        return AuditVerdict.TOO_FEW, f"{matchable}, and a verdict needs {MIN_PATIENTS}."
    fall = whole - matched
    low, high = _limits(matched)
    has_fallen = fall.value >= LEAST_FALL and _limits(fall, FALL_LEVEL)[0] > 0
    if low <= 0.5 and high < NEAR_CHANCE:
        return AuditVerdict.CHANCE, "Among cases that are alike, it cannot tell which has the fracture."
    if has_fallen:
        return AuditVerdict.PARTLY_CONFOUNDED, "Some of its accuracy comes from what goes with a fracture."
    if closest.unbalanced:
        return AuditVerdict.TOO_FEW, f"Matching found no balance in {', '.join(closest.unbalanced)}."
    if low <= 0.5 or _limits(fall)[1] >= TOLERATED_FALL:
        return AuditVerdict.TOO_FEW, "The intervals allow both a sound model and a confounded one."
    if not sample.names(Group.PROCESS):
        return (
            AuditVerdict.NOT_AUDITED,
            "These do not explain it, but nothing is known of the hospital's process.",
        )
    return AuditVerdict.HOLDS, f"These do not explain its accuracy: a fall of {TOLERATED_FALL} is ruled out."


def _limits(found: Area, level: float = 0.95) -> tuple[float, float]:
    return found.test.interval(level) if found.test else (found.value, found.value)
