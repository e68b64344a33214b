"""Reading a text sentence by sentence, and knowing when a sentence holds more than was read."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.reports import statements as divided
from core.reports.cues import TRIGGERS, Hit, Role
from core.reports.passages import Parse, Passage, parse
from core.reports.reading import Span
from core.reports.sections import Section, SectionKind
from core.reports.spelling import fold
from core.summaries.facts import SIDES, Certainty, Fact, Link, Sentence
from core.summaries.glossary import Kind, fillers, lexicon, term_of, terms, word_lists
from core.summaries.numbers import LIST_NUMBER, SIZE, counts_in, numbers_in
from core.summaries.places import sides_in
from core.summaries.relating import relate
from core.summaries.statements import is_a, kind_of, read_statement

# No word stands for these.
_SIGNS = re.compile(r"[<>=%\u00b0\u00b1\u2264\u2265~\u2190-\u2193]|(?<!\S)-(?=\s*$)|\+\s*$")
_ADVICE = re.compile("recommend|advi|plan|follow|addend|aanbevel|beleid|empfehl|pro[cz]edere", re.IGNORECASE)
_EDGES = " \t\r\n.;\u201d\u2022*-\u2013"
_TOO_ROUGH = (Role.FEATURE, Role.LIMITED, Role.QUESTIONED)  # the reader's cues that have no term


def read_sentences(text: str, sections: Sequence[Section] | None = None) -> list[Sentence]:
    """Every word is in one of them. Without sections, the whole text is findings."""
    whole = [Section(SectionKind.FINDINGS, 0, len(text))]
    parsed = parse(text, whole if sections is None else list(sections), lexicon())
    doubtful = _doubtful_words(parsed)
    return [
        _sentence(text, span, passage.section, part, parsed, doubtful)
        for passage in parsed.passages
        for part, span in _parts(text, passage, parsed)
    ]


def is_advice(section: Section) -> bool:
    return section.kind is SectionKind.OTHER and bool(_ADVICE.search(section.header))


def _parts(text: str, passage: Passage, parsed: Parse) -> Iterator[tuple[divided.Sentence, Span]]:
    """The reader's sentences, and those in which it knows no word."""
    known = {
        each.start: each
        for each in passage.sentences or divided.sentences(passage.hits, passage.start, passage.end)
    }
    stops = {
        hit.start for hit in passage.hits if hit.role is Role.STOP or parsed.words.keys[hit.start] == "?"
    }
    starts = sorted({passage.start, *known, *(stop + 1 for stop in stops)} - {passage.end})
    position = passage.section.start
    for start, end in pairwise([*starts, passage.end]):
        last = passage.section.end if end == passage.end else parsed.words.span(start, end)[1]
        body = text[position:last].lstrip(_EDGES)
        numbered = LIST_NUMBER.match(body)
        first, position = last - len(body) + (numbered.end() if numbered else 0), last
        if re.search(r"[\w#]", body := text[first:last].rstrip()):
            part = known.get(start) or divided.Sentence([], start, end - (end - 1 in stops))
            yield part, Span(first, first + len(body))


def _doubtful_words(parsed: Parse) -> frozenset[tuple[str, ...]]:
    """A "neck" in a chest report is no femoral neck, and a "base" in a hip report no lung's."""
    of_chest, of_hip = word_lists("doubtful", "chest"), word_lists("doubtful", "hip")
    telling = [
        terms()[term.home or term.means or term.id]
        for passage in parsed.passages
        for hit in passage.hits
        if (term := term_of(hit)) and _phrase(hit, parsed) not in of_chest | of_hip
    ]
    if not any(term.is_a("chest") for term in telling):
        return of_chest
    return frozenset() if any(term.is_a("hip", "pelvis") for term in telling) else of_hip


def _sentence(
    text: str,
    span: Span,
    section: Section,
    part: divided.Sentence,
    parsed: Parse,
    doubtful: frozenset[tuple[str, ...]],
) -> Sentence:
    body, hits = text[slice(*span)], part.hits
    stated = [read_statement(statement, parsed) for statement in part.statements()] if hits else []
    facts = {hit: fact for each in stated for hit, fact in each.facts.items()}
    sizes = list(SIZE.finditer(text, *span))
    unknown = _unknown_words(part, parsed, span, sizes)
    is_related = relate(
        facts, hits, parsed, is_first=not (part.start or unknown), is_advice=is_advice(section)
    )
    for size in sizes:
        _measure(size, facts, part, parsed)
    # "Clear lungs" are no hedge, and the 4 of "Garden 4" is no number.
    words = re.findall(r"\w+", _without(text, span, [hit for hit in hits if is_a(hit, "clear")], parsed))
    digits = _without(text, span, [hit for hit in hits if hit.concept and _has_digit(hit, parsed)], parsed)
    if any((fold(word),) in word_lists("hedges") for word in words):
        for fact in facts.values():
            fact.hedged = fact.certainty is Certainty.ABSENT
    is_understood = (
        is_related
        and bool(facts)
        and not unknown
        and not _SIGNS.search(body)
        and all(each.is_sure for each in stated)
        and not any(_is_too_rough(hit, parsed, doubtful) for hit in hits)
        and not _has_idle_trigger(hits, facts, parsed)
    )
    return Sentence(
        text=" ".join(body.split()),
        span=span,
        section=section,
        facts=list(facts.values()),
        unknown=unknown,
        is_understood=is_understood,
        sides={side for each in sides_in(hits) for side in SIDES.get(each, ())},
        numbers=numbers_in(digits),
        counts=counts_in(unknown),
        gives_a_cause=any(is_a(hit, "cause") for hit in hits)
        or any(f.link is Link.FITS for f in facts.values()),
    )


def _phrase(hit: Hit, parsed: Parse) -> tuple[str, ...]:
    return tuple(parsed.words.keys[hit.start : hit.end])


def _has_digit(hit: Hit, parsed: Parse) -> bool:
    return any(character.isdigit() for character in "".join(_phrase(hit, parsed)))


def _without(text: str, span: Span, hits: Sequence[Hit], parsed: Parse) -> str:
    bounds = [
        span.start,
        *(bound for hit in hits for bound in parsed.words.span(hit.start, hit.end)),
        span.end,
    ]
    return " ".join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def _unknown_words(
    part: divided.Sentence, parsed: Parse, span: Span, sizes: Sequence[re.Match[str]]
) -> list[str]:
    keys = parsed.words.keys
    ranges = [(hit.start, hit.end) for hit in part.hits]
    ranges += [(start, end) for _, start, end in fillers().find(keys, part.start, part.end)]
    known = {word for start, end in ranges for word in range(start, end)}
    return [
        keys[word]
        for word in range(part.start, part.end)
        if word not in known and (keys[word],) not in word_lists("filler")
        if (at := parsed.words.span(word, word + 1)[0]) >= span.start  # a list's number is before it
        if not any(size.start() <= at < size.end() for size in sizes)
    ]


def _measure(size: re.Match[str], facts: dict[Hit, Fact], part: divided.Sentence, parsed: Parse) -> None:
    """A size is of the nearest finding or feature in its statement."""

    def distance(hit: Hit) -> int:
        start, end = parsed.words.span(hit.start, hit.end)
        return max(start - size.end(), size.start() - end)

    opened = (
        [e for e in part.statements() if parsed.words.span(e.hits[0].start, e.hits[0].end)[0] <= size.start()]
        if part.hits
        else []
    )
    measurable = [
        hit for hit, fact in facts.items() if fact.term.subject != "this" and fact.term.kind is not Kind.GRADE
    ]
    own = [hit for hit in measurable if opened and hit in opened[-1].hits] or measurable
    if own:
        facts[min(own, key=distance)].sizes.append(" ".join(size[0].split()))


def _is_too_rough(hit: Hit, parsed: Parse, doubtful: frozenset[tuple[str, ...]]) -> bool:
    phrase, term = _phrase(hit, parsed), term_of(hit)
    if phrase in doubtful or any((word,) in word_lists("doubtful", "always") for word in phrase):
        return True
    if term:
        return not (term.lay or term.means or term.denies or term.kind is Kind.CUE)
    if hit.concept:
        return hit.role is not Role.SIDE
    return hit.role in _TOO_ROUGH or hit.role is Role.HYPOTHETICAL or hit.value in ("sparing", "advised")


def _has_idle_trigger(hits: Sequence[Hit], facts: dict[Hit, Fact], parsed: Parse) -> bool:
    """A "no" or a "perhaps" that governs no fact would be lost. "No apparent fracture" loses nothing."""
    busy = {parsed.marked_by.get(hit.start) for hit in facts}
    return any(
        hit not in busy and not (hit.role is Role.SPECULATED and parsed.marks[hit.start] is Role.NEGATED)
        for hit in hits
        if hit.role in TRIGGERS and kind_of(hit) not in (Kind.ADJECTIVE, Kind.ASIDE)
    )
