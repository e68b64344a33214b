"""A report's history, findings and conclusion."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.reports.header_search import find_headers
from core.reports.headers import (
    Headers,
    SectionKind,
    default_headers,
    header_hints,
    header_key,
    load_headers,
)
from core.reports.markup import plain_text

__all__ = [
    "NARRATIVE",
    "FallThrough",
    "Headers",
    "Section",
    "SectionKind",
    "default_headers",
    "fell_through",
    "load_headers",
    "narrative",
    "narrative_of",
    "plain_text",
    "split_sections",
]

NARRATIVE = (SectionKind.FINDINGS, SectionKind.CONCLUSION)
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_SENTENCE_END = re.compile(
    r"\n(?=[ \t]{0,8}[A-Z](?:[a-z]| [a-z]))|[.?]\r?\n|\?\s|(?<=\w{3})[.!]\s|(?<=\b(?:li|re))\.\s(?=[A-Z])"
)
_HEADER_LIKE = re.compile(
    r"^[ \t*#]{0,8}(?:([^\W\d_][^\n:.,?]{2,40}):(?!\d)|([A-ZÄÖÜË][A-ZÄÖÜË /]{3,40})\r?$(?=\n))", re.MULTILINE
)
_SIGNATURE = re.compile(
    r"\n(?:(?:electronically )?(?:signed|reported|dictated|verified|authori[sz]ed) by|(?:kind|best) regards"
    r"|met (?:vriendelijke|collegiale) groet|mit (?:freundlichen|kollegialen)|geautoriseerd door)\b",
    re.IGNORECASE,
)


class Section(NamedTuple):
    kind: SectionKind
    start: int  # of the body, without the header
    end: int
    header: str = ""


@dataclass(frozen=True, slots=True)
class FallThrough:
    has_known_header: bool
    candidates: tuple[str, ...]  # what looks like a header and is not known


def split_sections(text: str, headers: Headers | None = None) -> list[Section]:
    """The sections of a plain text, in order. Those with no body are left out."""
    sections: list[Section] = []
    kind, start, header = SectionKind.FINDINGS, 0, ""
    for found in find_headers(text, headers or default_headers()):
        sections.append(Section(kind, start, found.start, header))
        kind, start, header = found.kind, found.end, found.header
    if signature := _SIGNATURE.search(text, start):
        sections.append(Section(kind, start, signature.start(), header))
        kind, start, header = SectionKind.OTHER, signature.start(), ""
    sections.append(Section(kind, start, len(text), header))

    if SectionKind.FINDINGS in [section.kind for section in sections if section.header]:
        sections[0] = Section(SectionKind.OTHER, 0, sections[0].end)  # a title or a letterhead
    elif len(sections) > 1:
        sections = _with_unheaded_findings(text, sections)
    return [
        trimmed
        for each in sections
        if each.start < each.end and (trimmed := _trimmed(text, each)).start < trimmed.end
    ]


def narrative_of(text: str, sections: Iterable[Section]) -> str:
    """The findings and the conclusion, without their headers."""
    return "\n".join(text[each.start : each.end] for each in sections if each.kind in NARRATIVE)


def narrative(report: str, headers: Headers | None = None) -> str:
    """Of a report that need not be read any further."""
    text = plain_text(report)
    return narrative_of(text, split_sections(text, headers))


def fell_through(
    report: str, headers: Headers | None = None, sections: Iterable[Section] = ()
) -> FallThrough | None:
    """None when the report has a known header and nothing else that looks like one.

    Its `sections`, where they are at hand, save a second search.
    """
    text, headers = plain_text(report), headers or default_headers()
    header_like = (match[1] or match[2] for match in _HEADER_LIKE.finditer(text))
    candidates = dict.fromkeys(
        line.strip(" *")
        for line in header_like
        if (key := header_key(line)) not in headers.kinds and header_hints("subheading").isdisjoint(key)
    )
    has_known_header = any(section.header for section in sections) or any(find_headers(text, headers))
    return FallThrough(has_known_header, tuple(candidates)) if candidates or not has_known_header else None


def _with_unheaded_findings(text: str, sections: list[Section]) -> list[Section]:
    """Findings often follow the history or the technique with no header of their own."""
    kinds = [section.kind for section in sections]
    concluded = SectionKind.CONCLUSION in kinds
    last = kinds.index(SectionKind.CONCLUSION) - 1 if concluded else len(kinds) - 1
    while last and (not sections[last].header or (last > 1 and _closes(sections[last]))):
        last -= 1
    if not last:
        return sections
    section = _trimmed(text, sections[last])
    if section.kind is SectionKind.OTHER and text[: sections[0].end].strip():
        return sections
    end = _end_of_preamble(text, section, lines_only=concluded)
    parts = [section._replace(end=end), Section(SectionKind.FINDINGS, end, section.end)]
    return sections[:last] + parts + sections[last + 1 :]


def _closes(section: Section) -> bool:
    """Advice and signatures come after the findings, and never lead into them."""
    return not header_hints("closing").isdisjoint(header_key(section.header))


def _end_of_preamble(text: str, section: Section, *, lines_only: bool) -> int:
    if paragraph := _PARAGRAPH_END.search(text, section.start, section.end):
        return paragraph.start()
    ends = [match.end() for match in _SENTENCE_END.finditer(text, section.start, section.end)]
    # A history in capitals or small letters, with no full stop, ends with its line.
    ends = ends or [text.find("\n", section.start, section.end) + 1 or section.end]
    is_lower_case = text.islower()
    for start, end in zip(ends, [*ends[1:], section.end], strict=False):
        sentence = text[start:end]
        is_clinical = "?" in sentence or not header_hints("clinical").isdisjoint(header_key(sentence))
        opens_line = "\n" in text[start - 1 : start + 1]
        if (
            sentence.strip()
            and not is_clinical
            and (is_lower_case or not sentence[0].islower())
            and (opens_line or not lines_only)
        ):
            return start
    return section.end


def _trimmed(text: str, section: Section) -> Section:
    kind, start, end, header = section
    body = text[start:end].lstrip()
    start = end - len(body)
    return Section(kind, start, start + len(body.rstrip()), header)
