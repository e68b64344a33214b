"""How much a text has in common with its reference: BLEU (Papineni et al.) and ROUGE-L (Lin)."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.intervals import Estimate, bootstrap
from core.stats.rows import codes

ORDERS = (1, 2, 3, 4)
type Words = Sequence[str]


def plain_words(text: str) -> list[str]:
    """In small letters and without punctuation. Accented letters stay."""
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())


def overlap(text: Words, reference: Words) -> NDArray[np.float64]:
    """The shared n-grams of each order, the text's n-grams of each, and the reference's length.

    Summed over any texts, it gives their BLEU, which is what lets patients be resampled.
    """
    own, theirs = (
        [Counter(zip(*(words[at:] for at in range(n)), strict=False)) for n in ORDERS]
        for words in (text, reference)
    )
    shared = [(one & other).total() for one, other in zip(own, theirs, strict=True)]
    return np.array([*shared, *(each.total() for each in own), len(reference)], float)


def bleu(overlaps: NDArray[Any], order: int, *, smooth: bool = False) -> NDArray[np.float64]:
    """Along the last axis. A single text needs `smooth`, which adds one above unigrams (Lin and Och)."""
    added = smooth * (np.arange(order) > 0)
    shared, written = overlaps[..., :order] + added, overlaps[..., len(ORDERS) : len(ORDERS) + order] + added
    brevity = np.exp(np.minimum(0, 1 - overlaps[..., -1] / np.maximum(written[..., 0], 1)))
    return np.asarray(brevity * np.prod(shared / np.maximum(written, 1), axis=-1) ** (1 / order))


def rouge_l(text: Words, reference: Words) -> float:
    """The F1 of the longest common subsequence, with the usual table's row as the bits of one number."""
    places: dict[str, int] = defaultdict(int)
    for at, word in enumerate(reference):
        places[word] |= 1 << at
    flat = everywhere = (1 << len(reference)) - 1  # the places where the row does not rise
    for word in text:
        matched = flat & places[word]
        flat = ((flat + matched) | (flat - matched)) & everywhere
    return 2 * (len(reference) - flat.bit_count()) / max(1, len(text) + len(reference))


def text_scores(text: Words, reference: Words) -> dict[str, float]:
    counts = overlap(text, reference)
    scores = {f"BLEU-{order}": float(bleu(counts, order, smooth=True)) for order in ORDERS}
    return scores | {"ROUGE-L": rouge_l(text, reference)}


def corpus_scores(
    texts: Sequence[Words], references: Sequence[Words], patients: Sequence[str]
) -> dict[str, Estimate]:
    """BLEU over all texts together, and the mean ROUGE-L."""
    patient = codes(list(patients))
    totals = np.zeros((len(set(patients)), 2 * len(ORDERS) + 3))
    for row, text, reference in zip(patient, texts, references, strict=True):
        totals[row] += (1, rouge_l(text, reference), *overlap(text, reference))

    def estimate(of_sums: Callable[[NDArray[Any]], NDArray[Any]]) -> Estimate:
        return bootstrap(
            lambda times: of_sums(times.T @ totals),
            len(totals),
            n=len(texts),
            unit="patients",
            undefined="no such cases",
        )

    scores = {f"BLEU-{order}": estimate(partial(_bleu_of_sums, order)) for order in ORDERS}
    return scores | {"ROUGE-L": estimate(lambda sums: sums[:, 1] / sums[:, 0])}


def _bleu_of_sums(order: int, sums: NDArray[Any]) -> NDArray[np.float64]:
    return bleu(sums[:, 2:], order)
