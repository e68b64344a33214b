"""AO classes without their bone's number, as in "A2-Fraktur". The spine and the pelvis have an A2 too."""

from collections.abc import Iterator

from core.reports.cues import Hit, Role
from core.reports.lexicon import Lexicon
from core.reports.statements import sentences
from core.reports.words import Words

_CLASSES = frozenset(
    kind + group + part for kind in "ab" for group in "123" for part in ("", ".1", ".2", ".3")
)
_PROXIMAL_FEMUR = "31"
_LEADING = ("typ", "type")
_TOO_WIDE = ("hip", "bone")  # to tell which bone is meant


def bare_classes(words: Words, lexicon: Lexicon) -> Iterator[Hit]:
    """Only of a site that the report names, so that a bare class never decides a fracture's type."""
    if _CLASSES.isdisjoint(keys := words.keys):
        return
    hits = lexicon.hits(keys, 0, len(keys), words.language)
    taken = {word for hit in hits for word in range(hit.start, hit.end)}
    describing = {hit.start - 1 for hit in hits if hit.role in (Role.FRACTURE, Role.SITE)}
    describing |= {at + 1 for at, key in enumerate(keys) if key in _LEADING}
    named = {site.value for site in _sites(hits)}
    for sentence in sentences(hits, 0, len(keys)):
        own = _sites(sentence.hits)
        for at in range(sentence.start, sentence.end):
            if keys[at] in _CLASSES and at in describing and at not in taken:
                ((meanings, _, _),) = lexicon.cues.find([_PROXIMAL_FEMUR, keys[at]], 0, 2)
                if (cue := meanings[None]).value in ({_nearest(own, at).value} if own else named):
                    yield Hit(cue.role, cue.value, cue.concept, at, at + 1)


def _sites(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.role is Role.SITE and hit.value not in _TOO_WIDE]


def _nearest(hits: list[Hit], word: int) -> Hit:
    return min(hits, key=lambda hit: abs(hit.start - word))
