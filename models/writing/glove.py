"""GloVe word vectors (Pennington et al., 2014), with Paalvast's settings."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from scipy.sparse import coo_array
from torch import nn

from domain.progress import Progress, silent
from models.runtime import Array

DIMENSIONS, WINDOW, WORDS = 100, 5, 10_000
BATCH, EPOCHS = 4096, 100
FULL_WEIGHT_FROM, WEIGHT_POWER = 100, 0.75
SETTLED = 0.99  # of the previous epoch's loss


def train_glove(
    texts: Sequence[Sequence[str]], seed: int = 0, progress: Progress = silent
) -> dict[str, Array]:
    words = [word for word, _ in Counter(word for text in texts for word in text).most_common(WORDS)]
    together = co_occurrences(texts, words)
    pairs, counts = torch.tensor(np.array(together.coords).T).long(), torch.tensor(together.data).float()
    torch.manual_seed(seed)
    # A word has a vector as the centre and one as a neighbour; the last number of each is its bias.
    centres, neighbours = tables = [
        nn.Parameter((torch.rand(len(words), DIMENSIONS + 1) - 0.5) / DIMENSIONS) for _ in range(2)
    ]
    optimiser, previous = torch.optim.Adagrad(tables, 0.05), math.inf
    for epoch in range(EPOCHS):
        progress("Learning word vectors", epoch, EPOCHS)
        total = 0.0
        for batch in torch.split(torch.randperm(len(counts)), BATCH):
            one, other = centres[pairs[batch, 0]], neighbours[pairs[batch, 1]]
            error = (one[:, :-1] * other[:, :-1]).sum(1) + one[:, -1] + other[:, -1] - counts[batch].log()
            loss = ((counts[batch] / FULL_WEIGHT_FROM).clamp(max=1) ** WEIGHT_POWER * error**2).sum()
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            total += loss.item()
        if SETTLED * previous < total <= previous:
            break
        previous = total
    return dict(zip(words, (centres + neighbours).detach().numpy()[:, :-1], strict=True))


def co_occurrences(texts: Sequence[Sequence[str]], words: Sequence[str]) -> coo_array:
    """Two words that stand d apart in one text count 1/d."""
    index = {word: number for number, word in enumerate(words)}
    ids = np.array([index.get(word, -1) for text in texts for word in (*text, *[""] * WINDOW)], int)
    total = coo_array((len(words), len(words)))
    for distance in range(1, WINDOW + 1):
        first, second = ids[:-distance], ids[distance:]
        known = (first >= 0) & (second >= 0)
        total += coo_array((np.full(known.sum(), 1 / distance), (first[known], second[known])), total.shape)
    return coo_array(total + total.T)
