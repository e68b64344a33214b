"""Reading a text back, to see whether it says what was predicted and nothing else."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from core.reports.comparison import disagreements
from core.reports.reader import Mention, Reading, Span, Status, read_report
from core.writing.tokens import WORD, sentences
from core.writing.wording import PLAIN, TOO_CLOSE
from domain.findings import FractureType, Side, Statement

SIDES = {"left": Side.LEFT, "right": Side.RIGHT, "bilateral": Side.BOTH}
_DISPLACED = frozenset({"displaced", "displacement"})
DISPLACEMENT = _DISPLACED | {"undisplaced", "well_aligned"}
_ARTHROSIS = frozenset({"osteoarthritis", "hip_osteoarthritis"})
_FRACTURE = frozenset({"fracture", "cortical_break", "bone_line"})
_NO_FRACTURE = frozenset({"injury", "normal"})
_SITES = {"femoral_neck": FractureType.NECK, "trochanteric_region": FractureType.TROCHANTERIC}
_NEUTRAL = frozenset({"femur", "hip", "bone", "acute"})

read_back = lru_cache(20_000)(read_report)  # candidates share most of their sentences


class Fault(StrEnum):
    CONTRADICTS = "contradicts"
    UNSUPPORTED = "says more than was predicted"
    INCOMPLETE = "leaves out the type, side or displacement"


def faults(findings_text: str, conclusion: str, predicted: Statement) -> set[Fault]:
    """Sentence by sentence too, since in a whole report the conclusion would hide a slip before it."""
    found = {
        fault
        for each in sentences(f"{findings_text}\n{conclusion}")
        for fault in sentence_faults(each, predicted)
    }
    whole, wanted = read_back(f"{findings_text}\n{conclusion}"), predicted.findings
    found |= set(_of_reading(whole, predicted))
    stated = whole.findings
    if (stated.fracture, stated.side, stated.displaced) != (
        wanted.fracture,
        wanted.side,
        wanted.displaced,
    ) and not found:
        found.add(Fault.INCOMPLETE)
    if len(sentences(conclusion)) != 1 or not names(conclusion, wanted.fracture):
        found.add(Fault.INCOMPLETE)
    return found


def sentence_faults(sentence: str, predicted: Statement) -> set[Fault]:
    reading = read_back(sentence)
    found = set(_of_reading(reading, predicted))
    concepts = {mention.concept_id for mention in reading.mentions}
    is_on_topic = reading.findings.fracture is not FractureType.UNKNOWN or concepts & (
        DISPLACEMENT | _ARTHROSIS
    )
    if not (is_on_topic or any(map(is_grade, reading.mentions))):
        found.add(Fault.UNSUPPORTED)
    if any(_contradicts(mention, predicted) for mention in reading.mentions):
        found.add(Fault.CONTRADICTS)
    if unsupported_spans(sentence, predicted):
        found.add(Fault.UNSUPPORTED)
    return found


def unsupported_spans(sentence: str, predicted: Statement) -> list[Span]:
    """Concepts that were not predicted, and any other word that is not known to state nothing."""
    reading = read_back(sentence)
    spans = {Span(each.start, each.end) for each in reading.mentions if not _is_supported(each, predicted)}
    for word in WORD.finditer(reading.text):
        is_a_concept = any(each.start < word.end() and word.start() < each.end for each in reading.mentions)
        if word[0].lower() in TOO_CLOSE or not (is_a_concept or PLAIN.issuperset(word[0].lower().split("-"))):
            spans.add(Span(*word.span()))
    return sorted(spans)


def names(sentence: str, fracture: FractureType) -> bool:
    """In words, and not by a class alone."""
    reading = read_back(sentence)
    return reading.findings.fracture is fracture and not all(map(is_grade, reading.mentions))


def is_grade(mention: Mention) -> bool:
    return mention.concept_id.startswith(("garden_", "ao_"))


def _of_reading(reading: Reading, predicted: Statement) -> Iterator[Fault]:
    if disagreements(reading, predicted):
        yield Fault.CONTRADICTS
    stated, wanted = reading.findings, predicted.findings
    names_a_type = stated.fracture.is_fracture and stated.fracture is not FractureType.UNSPECIFIED
    if (
        reading.uncertain
        or (names_a_type and wanted.fracture is FractureType.UNSPECIFIED)
        or (stated.displaced is not None and wanted.displaced is None)
        or (stated.arthrosis is not None and wanted.arthrosis is None)
    ):
        yield Fault.UNSUPPORTED


def _contradicts(mention: Mention, predicted: Statement) -> bool:
    """Word by word, as the reader settles "displaced … without displacement" in favour of one."""
    concept, wanted, is_affirmed = mention.concept_id, predicted.findings, mention.status is Status.AFFIRMED
    if concept in DISPLACEMENT:
        return wanted.displaced is ((concept in _DISPLACED) != is_affirmed)
    if concept in _ARTHROSIS:
        return wanted.arthrosis is (not is_affirmed)
    return concept == "fracture" and wanted.fracture.is_fracture and mention.status is Status.NEGATED


def _is_supported(mention: Mention, predicted: Statement) -> bool:
    """Calling something else normal is a claim too: no model looked at it."""
    concept, wanted = mention.concept_id, predicted.findings
    if mention.status in (Status.SPECULATED, Status.HISTORICAL):
        return False
    if concept in SIDES:
        return SIDES[concept] is wanted.side
    if is_grade(mention):
        return mention.name == predicted.grade
    if concept in _SITES:
        return wanted.fracture in (_SITES[concept], FractureType.NONE)
    if concept in DISPLACEMENT:
        return wanted.displaced is not None
    if concept in _ARTHROSIS:
        return wanted.arthrosis is not None
    return concept in _FRACTURE | _NEUTRAL or (
        concept in _NO_FRACTURE and wanted.fracture is FractureType.NONE
    )
