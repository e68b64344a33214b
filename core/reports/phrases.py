"""Finding the longest known phrase at each word, in a time that the number of phrases does not change."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    __slots__ = ("following", "meaning")

    def __init__(self) -> None:
        self.following: dict[str, Phrases[Meaning]] = {}
        self.meaning: Meaning | None = None

    def setdefault(self, words: Sequence[str], meaning: Meaning) -> Meaning:
        node = self
        for word in words:
            node = node.following.get(word) or node.following.setdefault(word, Phrases())
        if node.meaning is None:
            node.meaning = meaning
        return node.meaning

    def find(self, words: Sequence[str], start: int, stop: int) -> Iterator[tuple[Meaning, int, int]]:
        """Matches in words[start:stop], which never overlap."""
        first_words, taken = self.following, start
        for first in range(start, stop):
            node = first_words.get(words[first])
            if node is None or first < taken:
                continue
            longest, end = None, first + 1
            while node is not None:
                if node.meaning is not None:
                    longest, taken = node.meaning, end
                node = node.following.get(words[end]) if end < stop else None
                end += 1
            if longest is not None:
                yield longest, first, taken
