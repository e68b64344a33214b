"""The headers that open a report's sections: ours, and those that a site adds."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path

from core.reports.phrases import Phrases
from core.reports.spelling import expand, fold, read_data
from domain.errors import CoxaError

MAX_HEADER_WORDS = 8
MAX_FILE_BYTES = 1_000_000
HEADER_WORD = re.compile(r"([^\W_]++(?:[\u0300-\u036f][^\W_]*+)*+)")


class SectionKind(StrEnum):
    HISTORY = "history"
    FINDINGS = "findings"
    CONCLUSION = "conclusion"
    OTHER = "other"  # technique, comparison, advice, signature


@dataclass(frozen=True)
class Headers:
    kinds: Mapping[tuple[str, ...], SectionKind]  # by header_key

    @cached_property
    def phrases(self) -> Phrases[SectionKind]:
        phrases: Phrases[SectionKind] = Phrases()
        for key, kind in self.kinds.items():
            phrases.setdefault(key, kind)
        return phrases


def header_key(header: str) -> tuple[str, ...]:
    return tuple(map(fold, HEADER_WORD.findall(header)))


@cache
def default_headers() -> Headers:
    data = read_data("headers")
    return Headers(
        {
            header_key(header): kind
            for kind in SectionKind
            for patterns in data[kind].values()
            for header in expand(patterns)
        }
    )


@cache
def header_hints(name: str) -> frozenset[str]:
    return frozenset(map(fold, expand(read_data("headers")["hints"][name])))


def load_headers(path: Path) -> Headers:
    """Our headers and a site's, which win. The file has lines such as `findings = ["Verslag radioloog"]`."""
    added: dict[tuple[str, ...], SectionKind] = {}
    for name, listed in _read_toml(path).items():
        if name.lower() not in list(SectionKind):
            raise CoxaError(f"{path.name}: '{name}' is not a section; use {', '.join(SectionKind)}.")
        kind = SectionKind(name.lower())
        headers = [listed] if isinstance(listed, str) else listed
        if not isinstance(headers, list) or not all(isinstance(header, str) for header in headers):
            raise CoxaError(f'{path.name}: write the headers as a list, such as {kind} = ["One", "Two"].')
        for header in headers:
            key = header_key(header)
            if not 0 < len(key) <= MAX_HEADER_WORDS:
                raise CoxaError(
                    f"{path.name}: a header under {kind} must have 1 to {MAX_HEADER_WORDS} words."
                )
            if added.setdefault(key, kind) is not kind:
                raise CoxaError(f"{path.name}: '{header}' is under both {added[key]} and {kind}; keep one.")
    return Headers({**default_headers().kinds, **added})


def _read_toml(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CoxaError(f"{path} cannot be read: {(error.strerror or 'unknown cause').lower()}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise CoxaError(f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB, too large for a list of headers.")
    import charset_normalizer  # most sites have no such file

    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise CoxaError(f"{path.name} is not a text file; save it as UTF-8.")
    try:
        return tomllib.loads(str(text).removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise CoxaError(f"{path.name} is not valid TOML: {error}.") from error
