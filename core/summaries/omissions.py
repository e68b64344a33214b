"""What a summary leaves out of its report."""

from collections.abc import Sequence

from core.summaries.facts import Certainty, Fact
from core.summaries.faults import Change
from core.summaries.glossary import Kind
from core.summaries.matching import Account, could_be_at, on_the_same_side, sizes_of
from core.summaries.paraphrases import may_be_told_as

# "A spot" may tell a nodule. "A line" explains a break, but does not tell it.
_BY_NAME_ONLY = ("fracture", "pneumothorax", "osteopenia", "osteoarthritis")


def lost(fact: Fact, report: Account, said: Account, paraphrased: Sequence[Fact]) -> Change | None:
    told = [each for each in (*said.facts, *paraphrased) if each.certainty.asserts]
    if not _must_be_told(fact, said) or _is_summed_up(fact, told):
        return None
    if not (like := [each for each in told if could_be_at(fact, each) and _tells(each, fact, report)]):
        return Change.MISSING
    if not fact.sides <= {side for each in like for side in each.sides or said.sides}:
        return Change.SIDE
    return None if sizes_of([fact]) <= said.numbers else Change.NUMBER


def _must_be_told(fact: Fact, said: Account) -> bool:
    """What is abnormal, whether a break is displaced, and advice. What is normal may go untold."""
    if fact.term.kind is Kind.STEP:
        is_advice = fact.certainty in (Certainty.ADVISED, Certainty.OPTIONAL) and not fact.term.optional
        return is_advice and all(each.certainty.is_denial for each in said.like(fact))
    if fact.term.kind is Kind.FEATURE:
        return fact.term.is_a("displaced") and fact.certainty.asserts and not said.implies("displaced")
    return fact.is_abnormal and not fact.term.is_a("fall", "pain")


def _is_summed_up(fact: Fact, told: Sequence[Fact]) -> bool:
    """A sign by its diagnosis, "an abnormality" by any, and a nail by a "nailed" break."""
    if fact.term.is_a("abnormality", "injury"):
        return any(each.is_abnormal for each in told)
    if fact.term.is_a("fixation_device"):
        return any(each.has("treated") for each in told)
    return any(each.term.is_a(*fact.term.sign_of) and on_the_same_side(fact, each) for each in told)


def _tells(said: Fact, fact: Fact, report: Account) -> bool:
    """A looser word will not do if the report has that as a finding of its own."""
    is_loosely = may_be_told_as(fact.term, said.term) and not fact.term.is_a(*_BY_NAME_ONLY)
    return said.term.is_akin(fact.term) or (
        is_loosely and said.is_abnormal and not report.asserts(said.term.id)
    )
