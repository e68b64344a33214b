"""The benefit of the doubt for free wording. A sentence that is understood in full gets none."""

import re
from collections.abc import Sequence

from core.summaries.facts import Certainty, Fact, Sentence
from core.summaries.founding import judge
from core.summaries.matching import Account
from core.summaries.paraphrases import paraphrased, voices_doubt

_LANDMARKS = ("femoral_head", "femoral_shaft", "acetabulum", "spine", "knee", "other_bone")
_CONDITION = re.compile(r"\b(?:would|if|zou|als)\b", re.IGNORECASE)


def in_own_words(sentence: Sentence, report: Account) -> list[Fact]:
    """Those of the report's findings that it paraphrases. A quotation is no paraphrase."""
    is_plain = sentence.is_understood and not any(judge(fact, report) for fact in sentence.facts)
    if is_plain or any(each.is_quoted_in(sentence.text) for each in report.told if not each.is_understood):
        return []
    denied = set() if sentence.facts else {each.term for each in report.facts if each.certainty.is_denial}
    return [fact for fact in paraphrased(sentence) if report.asserts(fact.term.id) or fact.term in denied]


def read_in_the_light_of(report: Account, summary: Sequence[Sentence]) -> None:
    """Changes the summary's facts."""
    for sentence, following in zip(summary, [*summary[1:], None], strict=False):
        # People doubt in more ways than ConText follows, and often in the sentence after.
        is_doubted = not sentence.is_understood and voices_doubt(sentence)
        is_doubted |= bool(following and not following.facts and voices_doubt(following))
        for fact in sentence.facts:
            if not sentence.is_understood:
                _drop_landmarks(fact, report)
            theirs = {other.certainty for other in report.like(fact)}
            if fact.certainty not in (Certainty.PRESENT, Certainty.SUPPOSED):
                continue
            if is_doubted and any(each.is_doubt for each in theirs):
                fact.certainty = Certainty.POSSIBLE
            elif (
                Certainty.SUPPOSED in theirs
                and Certainty.PRESENT not in theirs
                and _CONDITION.search(sentence.text)
            ):
                fact.certainty = Certainty.SUPPOSED


def _drop_landmarks(fact: Fact, report: Account) -> None:
    """A break "where the ball meets the shaft" is in neither."""
    theirs = [site for other in report.facts if other.term.is_akin(fact.term) for site in other.sites]
    if len(fact.places) > 1:
        fact.places = [
            place
            for place in fact.places
            if not place.term.is_a(*_LANDMARKS) or any(place.term.is_akin(site) for site in theirs)
        ]
