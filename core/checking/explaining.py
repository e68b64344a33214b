"""A trained check's probability for one report, and the words behind it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.checking.check import Check
from core.checking.clues import Clue, as_matrix, concept_clues, quoted, word_clues
from core.reports.lexicon import Lexicon
from core.reports.reader import Reading, Status
from domain.checking import Learner

MOST_WEIGHED, MOST_SHOWN = 80, 5
LEAST_SHARE = 0.2  # of the weightiest words' weight
SUREST = 1e-4


class Opinion(NamedTuple):
    probability: float
    words: tuple[str, ...]
    is_blind: bool  # it knows nothing in the part that it reads, such as "Conclusion: as above"


def opinion(check: Check, reading: Reading, lexicon: Lexicon) -> Opinion:
    """Words weigh by what they add to the log odds: on their own, and on top of all the others.

    Either alone would mislead, as a report repeats itself and some words count only together.
    """
    hidden = set() if check.card.keep_mention else check.card.score.places(reading)
    seen, numbers = [], dict[str, int]()
    for member in check.card.members:
        clues = (
            word_clues(reading, member.source, hidden)
            if member.learner is Learner.NGRAMS
            else concept_clues(reading, member.source, lexicon, hidden)
        )
        known = frozenset(member.columns)
        seen.append([(_named(reading, clue), clue) for clue in clues if not known.isdisjoint(clue.features)])
        for name, _ in seen[-1]:
            numbers.setdefault(name, min(len(numbers), MOST_WEIGHED))  # the last is "all the rest"
    count, by_member = min(len(numbers), MOST_WEIGHED + 1), []
    for member, predictor, named in zip(check.card.members, check.predictors, seen, strict=True):
        features: list[set[str]] = [set() for _ in range(count)]
        for name, clue in named:
            features[numbers[name]] |= clue.features
        alone = as_matrix(features, member.columns)
        total = alone.sum(axis=0)
        by_member.append(predictor(np.vstack([total, 0 * total, alone, total - alone]).clip(0, 1)))
    probabilities = np.mean(by_member, axis=0)
    bounded = probabilities.clip(SUREST, 1 - SUREST)
    whole, nothing, only, without = np.split(np.log(bounded / (1 - bounded)), [1, 2, 2 + count])
    weights = (only - nothing) + (whole - without)
    words = _weightiest(list(numbers), weights[:MOST_WEIGHED].tolist())
    return Opinion(float(probabilities[0]), words, is_blind=not numbers)


def _named(reading: Reading, clue: Clue) -> str:
    (words,) = quoted(reading, [clue.span])
    is_plain = clue.mention is None or clue.mention.status is Status.AFFIRMED
    return words.lower() + (f" ({clue.mention.status})" if clue.mention and not is_plain else "")


def _weightiest(names: Sequence[str], weights: Sequence[float]) -> tuple[str, ...]:
    ranked = sorted(zip(weights, names, strict=False), reverse=True)[:MOST_SHOWN]
    return tuple(name for weight, name in ranked if weight > max(0, LEAST_SHARE * ranked[0][0]))
