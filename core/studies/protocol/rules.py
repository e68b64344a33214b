"""Settings that cannot go together. Each rule yields what is wrong, as a sentence."""

from collections import Counter
from collections.abc import Iterator

from core.studies.protocol.model import Design, Layout, Method, Protocol
from core.studies.protocol.questions import ATTENTION
from domain.findings import FractureType, Side
from domain.records import MODEL, ORIGINAL, QuestionKind

# Exports put these columns beside the questions'.
RESERVED_KEYS = frozenset(
    f"{ATTENTION} rater role case patient item arm stratum finding truth position session seconds revision "
    "question answer text synthetic simulated".split()
)
MAX_AUC_MARGIN = 0.5  # from chance to perfect
LABEL_OPTIONS: dict[str, set[str]] = {
    "fracture": set(FractureType),
    "side": set(Side),
    "displaced": {"yes", "no", "unknown"},
    "arthrosis": {"yes", "no", "unknown"},
}


def faults(protocol: Protocol) -> Iterator[str]:
    for rule in (_names, _something_to_see, _sampling, _analysis, _crossover, _labelling):
        yield from rule(protocol)


def _names(protocol: Protocol) -> Iterator[str]:
    keys = [ask.key for ask in (*protocol.questions, *protocol.background, *protocol.feedback)]
    for what, names in (("question key", keys), ("arm name", [arm.name for arm in protocol.arms])):
        yield from (
            f"The {what} '{name}' is used twice." for name, count in Counter(names).items() if count > 1
        )
    yield from (
        f"Coxa uses the key '{key}' itself; choose another." for key in RESERVED_KEYS.intersection(keys)
    )


def _something_to_see(protocol: Protocol) -> Iterator[str]:
    show = protocol.show
    if not (show.films or show.original or protocol.arms):
        yield "The study shows nothing: give it films or an arm."
    if show.blinded and show.prediction and protocol.design is not Design.CROSSOVER:
        yield "A blinded study cannot show the prediction."
    if show.blinded and show.original and any(arm.source == ORIGINAL for arm in protocol.arms):
        yield "The original report cannot be a blinded arm and also stand beside it."


def _sampling(protocol: Protocol) -> Iterator[str]:
    sampling, arms = protocol.sampling, protocol.arms
    together = protocol.show.texts is Layout.TOGETHER
    if sampling.method is Method.MATCHED and (together or len(arms) < 2):
        yield "Matched sampling needs two or more arms, shown apart."
    if sampling.method is Method.PURPOSIVE and not (together and len(arms) == 2):
        yield "Purposive sampling needs two arms, shown together: the original and a generated report."
    if sampling.method is not Method.MATCHED and any(arm.share != 1 for arm in arms):
        yield "Only matched sampling can give arms unequal shares."
    if sampling.fractures_only and sampling.fracture_share:
        yield "A sample of fractures only has no share of fractures to set."


def _analysis(protocol: Protocol) -> Iterator[str]:
    analysis = protocol.analysis
    primary = protocol.question(analysis.primary)
    if analysis.primary and not (primary and primary.bounds):
        yield f"The primary question '{analysis.primary}' must be the key of a scale or a yes/no question."
    elif protocol.compared and not (primary and analysis.margin):
        yield "A study that compares arms needs its primary question and margin fixed beforehand."
    elif primary and primary.bounds and analysis.margin:
        span = (
            MAX_AUC_MARGIN if protocol.design is Design.CROSSOVER else primary.bounds[1] - primary.bounds[0]
        )
        if analysis.margin >= span:
            yield f"The margin must be less than {span}, the whole range of what is compared."


def _crossover(protocol: Protocol) -> Iterator[str]:
    if protocol.design is not Design.CROSSOVER:
        return
    show, assignment = protocol.show, protocol.assignment
    if not (show.films and show.prediction and show.blinded):
        yield "A crossover is blinded, and shows films and, in the aided reading, the prediction."
    if show.original or any(arm.source == ORIGINAL for arm in protocol.arms):
        yield "In a crossover, the original report would give the truth away."
    if assignment.per_rater or assignment.per_item or assignment.changes:
        yield "In a crossover every reader reads every case, and cannot go back."
    if protocol.sampling.fractures_only or protocol.sampling.method is not Method.RANDOM:
        yield "A crossover needs a random sample of cases with and without a fracture."
    score, call = protocol.question(protocol.analysis.primary), protocol.first_of(QuestionKind.YES_NO)
    if not (score and score.required) or (call and not call.required):
        yield "In a crossover, the primary question and the first yes/no question must be required."


def _labelling(protocol: Protocol) -> Iterator[str]:
    if protocol.design is not Design.LABELLING:
        return
    show, arms = protocol.show, protocol.arms
    if show.prediction or show.original or not show.blinded or any(arm.source == MODEL for arm in arms):
        yield "Labelling is blinded, and shows no prediction and no report beside what is labelled."
    if len(arms) + show.films != 1:
        yield "Readers label either the films or one report."
    if (protocol.assignment.per_item or 0) < 2:
        yield "Labelling needs two or more readers for each item."
    if protocol.assignment.attention_checks:
        yield "Labelling takes no attention checks: the other readers are the check."
    for key, allowed in LABEL_OPTIONS.items():
        if (question := protocol.question(key)) and not (
            question.options and question.options.keys() <= allowed
        ):
            yield f"'{key}' becomes the label, so it is a choice among {', '.join(sorted(allowed))}."
