"""A site's additions to the reader: its own section headers, and RadLex. Both are files in the workspace."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

import tomli_w

from core import reports
from core.files import write_whole
from core.reports.headers import (
    MAX_HEADER_WORDS,
    Headers,
    SectionKind,
    default_headers,
    header_key,
    load_headers,
)
from core.reports.lexicon import Lexicon
from core.reports.reader import MAX_CHARACTERS, Reader, Reading
from domain.errors import CoxaError

HEADERS = "headers.toml"
RADLEX = "radlex"  # a folder with the one file, under its own name


def site_reader(folder: Path, *, with_radlex: bool = False) -> Reader:
    """RadLex adds concepts but changes no finding, and takes seconds to load."""
    radlex = radlex_file(folder) if with_radlex else None
    lexicon = _lexicon(radlex, radlex.stat().st_mtime_ns) if radlex else None
    return Reader(headers=site_headers(folder), lexicon=lexicon)


def site_headers(folder: Path) -> Headers:
    path = folder / HEADERS
    return _headers(path, path.read_bytes()) if path.exists() else default_headers()


def reader_version(headers: Headers) -> str:
    """Changes with anything that may change a reading."""
    return hashlib.sha256(_own_rules() + repr(sorted(headers.kinds.items())).encode()).hexdigest()[:12]


def site_version(folder: Path) -> str:
    return reader_version(site_headers(folder))


def readable(report: str) -> str:
    """A stored one that is too long to read says nothing, and must not stop the others."""
    return report if len(report) <= MAX_CHARACTERS else ""


def read_stored(reader: Reader, report: str) -> Reading:
    return reader.read(readable(report))


def own_headers(folder: Path) -> dict[str, SectionKind]:
    ours = default_headers().kinds
    return {
        " ".join(key): kind for key, kind in site_headers(folder).kinds.items() if ours.get(key) is not kind
    }


def set_header(folder: Path, header: str, kind: SectionKind | None) -> None:
    """Rewrites the site's file. Without a kind, the header is taken out."""
    if not 0 < len(header_key(header)) <= MAX_HEADER_WORDS:
        raise CoxaError(f"A header has 1 to {MAX_HEADER_WORDS} words.")
    headers = own_headers(folder) | {" ".join(header_key(header)): kind}
    listed = {each.value: [name for name in headers if headers[name] is each] for each in SectionKind}
    write_whole(folder / HEADERS, tomli_w.dumps(listed).encode())


def radlex_file(folder: Path) -> Path | None:
    return next((path for path in sorted((folder / RADLEX).glob("[!.]*")) if path.is_file()), None)


def install_radlex(folder: Path, source: Path) -> int:
    """Returns how many concepts the reader then knows."""
    concepts, earlier = len(_lexicon(source, source.stat().st_mtime_ns).concepts), radlex_file(folder)
    write_whole(installed := folder / RADLEX / f"radlex{source.suffix.lower()}", source.read_bytes())
    if earlier and earlier != installed:
        earlier.unlink()
    return concepts


@cache
def _own_rules() -> bytes:
    files = sorted(Path(reports.__file__).parent.rglob("*"))
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in files if path.suffix in (".py", ".toml"))
    ).digest()


@lru_cache(4)
def _headers(path: Path, _content: bytes) -> Headers:
    return load_headers(path)


@lru_cache(1)
def _lexicon(path: Path, _changed: int) -> Lexicon:
    from core.reports.radlex import load_radlex  # loads the table reader

    return load_radlex(path)
