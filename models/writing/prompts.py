"""What a writer is given, and the words that it knows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from domain.recipe import GeneratorMethod

PAD, START, END = range(3)
RESERVED = 3


@dataclass(frozen=True)
class Prompt:
    conditions: Sequence[str]
    views: Sequence[NDArray[np.float32]] = ()  # each view's encoding


@dataclass(frozen=True)
class Lesson:
    prompt: Prompt
    words: Sequence[str]


class Outline(BaseModel, frozen=True):
    """With its weights, all that it takes to build a writer."""

    method: GeneratorMethod
    words: tuple[str, ...]
    conditions: tuple[str, ...]
    encoding_size: int
    max_words: int

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, RESERVED)}

    @cached_property
    def condition_ids(self) -> dict[str, int]:
        return {condition: index for index, condition in enumerate(self.conditions, 1)}

    def ids(self, words: Iterable[str]) -> list[int]:
        known = [self.word_ids[word] for word in words if word in self.word_ids]
        return [START, *known[: self.max_words], END]

    def spelt(self, ids: Iterable[int]) -> list[str]:
        return [self.words[index - RESERVED] for index in ids if index >= RESERVED]
