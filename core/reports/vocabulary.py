"""From a word as typed to the words that the lexicon knows: abbreviations, compounds and typos."""

from collections import defaultdict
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
    stems: frozenset[str]  # recognised at the start of any word
    corrected: frozenset[str]  # recognised with one typo

    def pieces(self, word: str) -> tuple[str, ...]:
        if word in self.abbreviations:
            return tuple(piece for full in self.abbreviations[word] for piece in self.pieces(full))
        if word in self.known or not SHORTEST_COMPOUND <= len(word) <= LONGEST_WORD:
            return (word,)
        ways = (self._compound, self._correction, self._around_head, self._after_stem)
        return next(filter(None, (way(word) for way in ways)), (word,))

    def _compound(self, word: str, most_parts: int = 4) -> tuple[str, ...]:
        if word in self.parts:
            return (word,)
        for cut in range(len(word) - 3, 2, -1) if most_parts > 1 else ():
            if word[:cut] not in self.parts:
                continue
            for rest in (word[cut + len(joint) :] for joint in _JOINTS if word.startswith(joint, cut)):
                if tail := self._compound(rest, most_parts - 1) or self._correction(rest, SHORTEST_COMPOUND):
                    return (word[:cut], *tail)
        return ()

    def _correction(self, word: str, shortest: int = SHORTEST_CORRECTED) -> tuple[str, ...]:
        variants = _with_deletions(word) if len(word) >= shortest else ()
        near = (meant for variant in variants for meant in self._by_deletion.get(variant, ()))
        return next(((meant,) for meant in near if _is_one_slip(word, meant)), ())

    def _around_head(self, word: str) -> tuple[str, ...]:
        for head in self.heads:
            before, found, after = word.partition(head)
            if found:
                sides = [self.pieces(side) if len(side) > 1 else () for side in (before, after)]
                return (*sides[0], head, *sides[1])
        return ()

    def _after_stem(self, word: str) -> tuple[str, ...]:
        cuts = range(len(word) - 1, 3, -1)
        return next(((word[:cut], *self.pieces(word[cut:])) for cut in cuts if word[:cut] in self.stems), ())

    @cached_property
    def _by_deletion(self) -> dict[str, list[str]]:
        # Words that are one slip apart become equal when each loses at most a letter.
        index = defaultdict(list)
        for word in sorted(self.corrected):
            for variant in _with_deletions(word):
                index[variant].append(word)
        return dict(index)


def _with_deletions(word: str) -> Iterator[str]:
    yield word
    # The first letter stays: "misplaced" is not "displaced".
    yield from (word[:index] + word[index + 1 :] for index in range(1, len(word)))


def _is_one_slip(typed: str, meant: str) -> bool:
    """A letter more, fewer or different, or two neighbours swapped; for words that share a deletion."""
    differing = [index for index, (one, other) in enumerate(zip(typed, meant, strict=False)) if one != other]
    if len(typed) != len(meant) or len(differing) == 1:
        return True
    return len(differing) == 2 and differing[1] == differing[0] + 1 and sorted(typed) == sorted(meant)
