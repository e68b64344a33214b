"""Figures as they stand in a sentence."""

from collections.abc import Iterable
from dataclasses import replace

from core.documents import p_value, rounded
from core.stats import Estimate
from core.studies.protocol import Ask
from domain.records import QuestionKind

UNITS = {QuestionKind.LIKERT: " points", QuestionKind.CONFIDENCE: " points"}


def stated(estimate: Estimate, decimals: int = 2, unit: str = "", *, n: bool = True) -> str:
    if estimate.value is None:
        return f"not estimable ({estimate.reason})"
    interval = estimate.reason
    if estimate.low is not None and estimate.high is not None:
        interval = f"95% CI {rounded(estimate.low, decimals)} to {rounded(estimate.high, decimals)}"
    count = f"; n = {estimate.n:,}" if n else ""
    return f"{rounded(estimate.value, decimals)}{unit} ({interval}{count})"


def stated_mean(mean: Estimate, ask: Ask) -> str:
    if ask.kind is QuestionKind.YES_NO:
        return stated(per_cent(mean), 1, "%")
    return stated(mean, decimals_for([ask]), f" out of {ask.points}" if ask.points else "")


def mean_noun(ask: Ask) -> str:
    return "the share of yes answers" if ask.kind is QuestionKind.YES_NO else "the mean rating"


def stated_p(p: float) -> str:
    shown = p_value(p)
    return f"p {shown}" if shown.startswith("<") else f"p = {shown}"


def per_cent(share: Estimate) -> Estimate:
    value, low, high = (None if part is None else 100 * part for part in (share.value, share.low, share.high))
    return replace(share, value=value, low=low, high=high)


def decimals_for(asks: Iterable[Ask]) -> int:
    return 2 if all(ask.kind in UNITS for ask in asks) else 3


def named(key: str) -> str:
    return f"'{key.replace('_', ' ')}'"


def listed(parts: Iterable[str]) -> str:
    *first, last = list(parts) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def in_stratum(stratum: str, sentence: str) -> str:
    return f"In the stratum '{stratum}', {sentence}" if stratum else capitalised(sentence)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(*labels: str) -> str:
    return " · ".join(filter(None, labels))
