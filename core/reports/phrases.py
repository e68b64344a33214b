"""Finding the longest known phrase at each word, in a time that the number of phrases does not change."""

from collections.abc import Sequence


class Phrases[Meaning]:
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

    def find(self, words: Sequence[str], start: int, stop: int) -> list[tuple[Meaning, int, int]]:
        """Matches in words[start:stop], which never overlap."""
        found = []
        first_words, taken = self.following, start
        for first, word in enumerate(words[start:stop], start):
            if word not in first_words or first < taken:
                continue
            node = first_words[word]
            longest = node.meaning
            taken = end = first + 1
            while end < stop and words[end] in node.following:
                node = node.following[words[end]]
                end += 1
                if node.meaning is not None:
                    longest, taken = node.meaning, end
            if longest is not None:
                found.append((longest, first, taken))
        return found
