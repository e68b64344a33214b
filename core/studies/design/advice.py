"""What a researcher should know of a sample before the study opens."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from core.studies.design.formatting import loses_sections, shown
from core.studies.design.giveaways import giveaways
from core.studies.design.sampling import Pick
from core.studies.protocol import MODEL, ORIGINAL, Arm, Design, Method, Protocol
from core.studies.protocol.model import DIFFERING, LONG, PURPOSIVE_SET
from domain.summaries import SUMMARY_SOURCES
from domain.wording import counted

MIN_CASES_A_CLASS = 2
SUMMARY_PRESETS = ("patient-understanding", "summary-check")


def obstacle(picks: Sequence[Pick], flow: Mapping[str, int], protocol: Protocol) -> str | None:
    """Why the study cannot open."""
    if not flow["Cases in the workspace"]:
        return "There are no cases yet; import some first."
    if not flow["Eligible cases"]:
        reason = [step for step in flow if step.startswith("Left out")][-1].removeprefix("Left out: ")
        advice = ". Give the arm another system's texts, or allow templates" if "template" in reason else ""
        return f"No case is eligible. The last were left out for this reason: {reason}{advice}."
    if not picks:
        return "The arms have no texts of about the same length; draw a random sample instead."
    classes = Counter(case.finding.is_fracture for case in {pick.case for pick in picks})
    if protocol.design is Design.CROSSOVER and min(classes[True], classes[False]) < MIN_CASES_A_CLASS:
        return f"A crossover needs at least {MIN_CASES_A_CLASS} cases with a fracture, and as many without."
    return None


def warnings(picks: Sequence[Pick], protocol: Protocol, *, copies: int) -> Iterator[str]:
    if not picks:
        return
    yield from _shortfalls(picks, protocol)
    if protocol.preset in SUMMARY_PRESETS and any(arm.source == MODEL for arm in protocol.arms):
        yield "Coxa's generated report is not a summary. The source of its summaries is 'coxa lay summary'."
    if copies:
        yield f"Flagged as copies of reports that a model may have learnt: {counted(copies, 'item')}."
    written = (pick.case.texts[arm.source] for pick in picks for arm in pick.arms if arm.source != ORIGINAL)
    if shortened := sum(loses_sections(text.body, text.formatting, text.headers) for text in written):
        yield f"Formatting drops sections such as advice from {counted(shortened, 'generated text')}."
    if protocol.shows_model_output and len(models := {pick.case.model for pick in picks}) > 1:
        yield f"The cases were predicted by {len(models)} different models; predict them all with one."
    if protocol.show.blinded:
        yield from _gaps_in_blinding(picks, protocol)


def _gaps_in_blinding(picks: Sequence[Pick], protocol: Protocol) -> Iterator[str]:
    """A summary is meant to read otherwise than a report, so listing how it does would help nobody."""
    summaries = [arm for arm in protocol.arms if _is_summary(arm, protocol)]
    reports = [arm for arm in protocol.arms if arm not in summaries]
    if summaries and reports:
        yield "Expect raters to tell a summary from a report, although they are not told which is which."
    for arms in (summaries, reports):
        if len(arms) > 1:
            yield from giveaways({arm.name: _as_shown(picks, arm, protocol) for arm in arms})


def _is_summary(arm: Arm, protocol: Protocol) -> bool:
    is_outside = arm.source not in (ORIGINAL, MODEL)
    return arm.source in SUMMARY_SOURCES or (is_outside and protocol.preset in SUMMARY_PRESETS)


def _as_shown(picks: Sequence[Pick], arm: Arm, protocol: Protocol) -> list[str]:
    texts = (pick.case.texts[arm.source] for pick in picks if arm in pick.arms)
    return [shown(text.formatted, protocol.show.formatting) for text in texts]


def _shortfalls(picks: Sequence[Pick], protocol: Protocol) -> Iterator[str]:
    sampling, quota = protocol.sampling, protocol.assignment.per_rater
    cases = len({pick.case for pick in picks})
    if sampling.method is Method.MATCHED:
        if len(picks) + sum(arm.share for arm in protocol.arms) <= sampling.size:
            yield f"The pool is too small: it gives {len(picks)} matched texts of the {sampling.size} wanted."
    elif cases < sampling.size:
        yield f"The pool is too small: it gives {cases} of the {sampling.size} cases wanted."
    available = len(picks) if protocol.assignment.repeat_cases else cases
    if quota and quota > available:
        yield f"A rater can get only {available} of the {quota} items planned."
    if sampling.method is Method.PURPOSIVE:
        strata, sets = Counter(pick.stratum for pick in picks), len(picks) // len(PURPOSIVE_SET)
        for stratum in (LONG, DIFFERING):
            if strata[stratum] < sets:
                yield f"The stratum '{stratum}' has {strata[stratum]} of its {sets} cases; others fill in."
