"""Whether a rater could tell blinded arms apart without judging them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from core.stats import auc
from core.stats.intervals import Z
from core.stats.similarity import plain_words

TELLING_AUC = 0.65
TELLING_SHARE, TELLING_ERRORS = 0.5, 3.5  # many words are tried, so chance gets a wide berth
WORDS_NAMED = 5
SURFACE: dict[str, Callable[[str], float]] = {
    "words": lambda text: len(plain_words(text)),
    "sentences": lambda text: len(re.findall(r"[.!?](?:\s|$)", text)),
    "lines": lambda text: text.count("\n") + 1,
    "digits": lambda text: sum(map(str.isdigit, text)),
    "commas, colons and brackets": lambda text: len(re.findall(r"[,;:()\[\]]", text)),
    "words in capitals": lambda text: len(re.findall(r"\b[A-Z]{2,}\b", text)),
}


def giveaways(texts: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Compares each arm's texts, as shown, with the first arm's."""
    (reference, first), *others = texts.items()
    for arm, second in others:
        if not (first and second):
            continue
        for feature, measure in SURFACE.items():
            values = [list(map(measure, group)) for group in (first, second)]
            if (separation := _separation(*values)) >= TELLING_AUC:
                yield (
                    f"The number of {feature} gives the source away (AUC {separation:.2f}): a mean of "
                    f"{np.mean(values[0]):.1f} in '{reference}' against {np.mean(values[1]):.1f} in '{arm}'."
                )
        if telling := _telling_words(first, second):
            yield f"These words tell '{reference}' from '{arm}': {', '.join(telling[:WORDS_NAMED])}."


def _separation(first: Sequence[float], second: Sequence[float]) -> float:
    """The AUC in whichever direction, or a half where chance could explain it."""
    distance = abs(auc(np.arange(len(first) + len(second)) < len(first), np.array([*first, *second])) - 0.5)
    by_chance = Z * math.sqrt((len(first) + len(second) + 1) / (12 * len(first) * len(second)))
    return 0.5 + distance if distance > by_chance else 0.5


def _telling_words(first: Sequence[str], second: Sequence[str]) -> list[str]:
    in_first, in_second = (
        Counter(word for text in arm for word in set(plain_words(text))) for arm in (first, second)
    )
    by_chance = TELLING_ERRORS * math.sqrt(0.25 / len(first) + 0.25 / len(second))
    gaps = {
        word: abs(in_first[word] / len(first) - in_second[word] / len(second))
        for word in in_first | in_second
    }
    telling = (word for word, gap in gaps.items() if gap >= max(TELLING_SHARE, by_chance))
    return sorted(telling, key=lambda word: (-gaps[word], word))
