"""From a word as typed to the words that the lexicon knows: abbreviations, compounds and typos."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

SHORTEST_COMPOUND = 6
SHORTEST_CORRECTED = 7
LONGEST_WORD = 48
_JOINTS = ("", "s", "n", "en", "o")


@dataclass(frozen=True)
class Vocabulary:
    """All its words are folded."""

    known: frozenset[str]
    abbreviations: Mapping[str, tuple[str, ...]]
    parts: frozenset[str]  # what a compound may be made of
    heads: tuple[str, ...]  # recognised inside any word, longest first
    corrected: frozenset[str]  # recognised with one typo

    def pieces(self, word: str) -> tuple[str, ...]:
        if word in self.abbreviations:
            return self.abbreviations[word]
        if word in self.known or not SHORTEST_COMPOUND <= len(word) <= LONGEST_WORD:
            return (word,)
        return self._compound(word) or self._correction(word) or self._around_head(word) or (word,)

    def _compound(self, word: str, most_parts: int = 4) -> tuple[str, ...]:
        if word in self.parts:
            return (word,)
        for cut in range(len(word) - 3, 2, -1) if most_parts > 1 else ():
            if word[:cut] not in self.parts:
                continue
            for rest in (word[cut + len(joint) :] for joint in _JOINTS if word.startswith(joint, cut)):
                if tail := self._compound(rest, most_parts - 1) or self._correction(rest):
                    return (word[:cut], *tail)
        return ()

    def _correction(self, word: str) -> tuple[str, ...]:
        if len(word) >= SHORTEST_CORRECTED:
            for variant in _with_deletions(word):
                if meant := self._by_deletion.get(variant):
                    return (meant,)
        return ()

    def _around_head(self, word: str) -> tuple[str, ...]:
        for head in self.heads:
            before, found, after = word.partition(head)
            if found:
                sides = [self.pieces(side) if len(side) > 1 else () for side in (before, after)]
                return (*sides[0], head, *sides[1])
        return ()

    @cached_property
    def _by_deletion(self) -> dict[str, str]:
        # Two words are one slip apart when dropping at most a letter from each makes them equal.
        return {variant: word for word in sorted(self.corrected)[::-1] for variant in _with_deletions(word)}


def _with_deletions(word: str) -> Iterator[str]:
    yield word
    # The first letter stays: "misplaced" is not "displaced".
    yield from (word[:index] + word[index + 1 :] for index in range(1, len(word)))
