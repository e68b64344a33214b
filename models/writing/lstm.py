"""Paalvast's writer (sections 4.3 and 6.1): a Bi-LSTM over the words so far, added to one view's encoding."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from models.writing.glove import DIMENSIONS
from models.writing.prompts import PAD, RESERVED, Lesson, Outline
from models.writing.writer import Step, Writer, word_loss

UNITS = 128


class PaperWriter(Writer):
    ranks_per_word = False

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        words = RESERVED + len(outline.words)
        self.embedding = nn.Embedding(words, DIMENSIONS).requires_grad_(False)
        self.forwards, self.backwards = (nn.LSTM(DIMENSIONS, UNITS, batch_first=True) for _ in range(2))
        self.view = nn.Sequential(nn.Dropout(0.5), nn.Linear(outline.encoding_size, 2 * UNITS), nn.ReLU())
        self.language = nn.Embedding(1 + len(outline.conditions), 2 * UNITS)  # the paper had only Dutch
        self.next_word = nn.Sequential(
            nn.Linear(2 * UNITS, 2 * UNITS), nn.ReLU(), nn.Linear(2 * UNITS, words)
        )

    def an_epoch_of(self, examples: Sequence[Lesson]) -> list[Lesson]:
        return [
            replace(each, prompt=replace(each.prompt, views=[view]))
            for each in examples
            for view in each.prompt.views
        ]

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.Adam([each for each in self.parameters() if each.requires_grad], 3e-3)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        words, targets = batch["words"][:, :-1], batch["words"][:, 1:]
        text, end = (targets != PAD).nonzero(as_tuple=True)
        chances = self._chances(
            self._read(words, text, end), self._views(batch)[text], batch["is_view"][text]
        )
        return word_loss(chances, targets[text, end])

    def stepper(self, batch: dict[str, Tensor]) -> Step:
        views = self._views(batch)

        def step(texts: Tensor, origin: Tensor) -> Tensor:
            every = torch.arange(len(texts), device=texts.device)
            read = self._read(texts, every, torch.full_like(every, texts.shape[1] - 1))
            return self._chances(read, views, batch["is_view"])

        return step

    def _views(self, batch: dict[str, Tensor]) -> Tensor:
        projected: Tensor = self.view((batch["views"] - self.mean) / self.std) + self.language(
            batch["conditions"][:, :1]
        )
        return projected

    def _read(self, words: Tensor, text: Tensor, end: Tensor) -> Tensor:
        """The Bi-LSTM's state for each `text` up to its word `end`. Only the way back is redone for each."""
        embedded = self.embedding(words)
        back = (end[:, None] - torch.arange(words.shape[1], device=words.device)).clamp(min=0)
        backwards = self.backwards(embedded[text[:, None], back])[0]
        rows = torch.arange(len(end), device=words.device)
        return torch.cat([self.forwards(embedded)[0][text, end], backwards[rows, end]], dim=1)

    def _chances(self, read: Tensor, views: Tensor, is_view: Tensor) -> Tensor:
        """The logarithm of the views' mean probabilities."""
        by_view = torch.log_softmax(self.next_word(read[:, None] + views).float(), dim=2)
        return (
            by_view.masked_fill(~is_view[..., None], -math.inf).logsumexp(1)
            - is_view.sum(1, keepdim=True).log()
        )
