"""What both writers share: their batches, and the search for a whole text."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from models.training.learner import Learner
from models.writing.prompts import END, PAD, START, Lesson, Outline, Prompt

# From the texts so far, and the row of the previous step that each continues, to the next word's log chances.
type Step = Callable[[Tensor, Tensor], Tensor]

TEMPERATURE = 0.8


class Writer(Learner[Lesson]):
    stage = "Learning to write"
    batch_size = 32
    patience = 7
    ranks_per_word: bool  # or by a text's joint probability
    mean: Tensor
    std: Tensor

    def __init__(self, outline: Outline) -> None:
        super().__init__()
        self.outline = outline
        self.register_buffer("mean", torch.zeros(outline.encoding_size))
        self.register_buffer("std", torch.ones(outline.encoding_size))

    @abstractmethod
    def stepper(self, batch: dict[str, Tensor]) -> Step: ...

    def standardise(self, lessons: Sequence[Lesson]) -> None:
        if views := [view for lesson in lessons for view in lesson.prompt.views]:
            self.mean.copy_(torch.from_numpy(np.mean(views, axis=0)))
            self.std.copy_(torch.from_numpy(np.std(views, axis=0) + 1e-3))

    def load(self, examples: Sequence[Lesson], random: np.random.Generator | None) -> dict[str, Any]:
        words = _padded([torch.tensor(self.outline.ids(lesson.words)) for lesson in examples])
        return {"words": words, **self.load_prompts([lesson.prompt for lesson in examples])}

    def load_prompts(self, prompts: Sequence[Prompt]) -> dict[str, Tensor]:
        ids, size = self.outline.condition_ids, self.outline.encoding_size
        conditions = [[ids[name] for name in prompt.conditions if name in ids] for prompt in prompts]
        views = [np.array(prompt.views, np.float32).reshape(-1, size) for prompt in prompts]
        return {
            "conditions": _padded([torch.tensor(each, dtype=torch.long) for each in conditions]),
            "views": _padded(list(map(torch.from_numpy, views))),
            "is_view": _padded([torch.ones(len(each), dtype=torch.bool) for each in views]),
        }

    @torch.inference_mode()
    def write(
        self, prompts: Sequence[Prompt], *, width: int = 1, seed: int | None = None
    ) -> list[list[list[str]]]:
        """`width` texts a prompt, by beam search with the best first; or, with a `seed`, drawn at random."""
        device, rows = self.mean.device, len(prompts) * width
        batch = send_to_device(self.load_prompts(prompts), device)
        step = self.stepper({name: tensor.repeat_interleave(width, dim=0) for name, tensor in batch.items()})
        random = None if seed is None else torch.Generator(device).manual_seed(seed)
        texts, origin = torch.full((rows, 1), START, device=device), torch.arange(rows, device=device)
        first_of_beam = origin[::width, None]
        scores = torch.where(origin % width == 0, 0, -math.inf)
        ended = torch.zeros(rows, dtype=torch.bool, device=device)
        while not ended.all() and texts.shape[1] <= self.outline.max_words:
            chances = step(texts, origin).float()
            chances[:, [PAD, START]] = chances[ended] = -math.inf
            chances[ended, PAD] = 0
            if random:
                words = torch.multinomial((chances / TEMPERATURE).softmax(1), 1, generator=random)[:, 0]
            else:
                best, index = (scores[:, None] + chances).view(len(prompts), -1).topk(width)
                scores, words = best.flatten(), index.flatten() % chances.shape[1]
                origin = (first_of_beam + index // chances.shape[1]).flatten()
            texts, ended = torch.cat([texts[origin], words[:, None]], dim=1), ended[origin] | (words == END)
        if self.ranks_per_word and not random:
            order = (scores / (texts[:, 1:] != PAD).sum(1)).view(-1, width).argsort(descending=True)
            texts = texts[(first_of_beam + order).flatten()]
        spelt = list(map(self.outline.spelt, texts.tolist()))
        return [spelt[first : first + width] for first in range(0, rows, width)]


def word_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits.flatten(0, -2), targets.flatten(), ignore_index=PAD)


def _padded(rows: list[Tensor]) -> Tensor:
    return pad_sequence(rows, batch_first=True)
