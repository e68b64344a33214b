"""The side that a sentence leaves to its heading, or to the rest of the report."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.summaries.facts import Fact, Sentence
from core.summaries.glossary import Kind
from core.summaries.places import joint_side
from core.summaries.sentences import read_sentences
from core.summaries.source import Source
from domain.findings import Side

_HEADING = re.compile(r"[^:]{1,30}(?=:)")


def with_sides(source: Source) -> Iterator[tuple[Sentence, list[Fact]]]:
    """Each sentence that is to be told, with its facts."""
    headed = list(_under_headings(source))
    has_both_hips = {Side.LEFT, Side.RIGHT} <= set(headed)
    read = source.reading.findings.side
    is_untold = read is not Side.UNKNOWN and not any(
        fact.side for fact in source.facts if fact.is_new_hip_break
    )
    for sentence, side in zip(source.told, headed, strict=True):
        yield (
            sentence,
            [
                _at(fact, side if has_both_hips else read if is_untold and fact.is_new_hip_break else None)
                for fact in sentence.facts
            ],
        )


def _under_headings(source: Source) -> Iterator[str | None]:
    """ "Left hip:" holds until the next heading or section."""
    side, section = None, None
    for sentence in source.told:
        if heading := _HEADING.match(sentence.text):
            side = joint_side(each for part in read_sentences(heading[0]) for each in part.sides)
        elif sentence.section != section:
            side = None
        section = sentence.section
        yield side


def _at(fact: Fact, side: str | None) -> Fact:
    is_one_sided = fact.term.kind in (Kind.FINDING, Kind.STATE) and all(site.is_paired for site in fact.sites)
    if fact.side or not side or not is_one_sided:
        return fact
    return replace(fact, side=side, places=[place._replace(side=side) for place in fact.places])
