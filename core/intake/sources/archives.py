"""ZIP files, read member by member in memory. No name in one is ever used as a path on disk."""

import io
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from core.discovery import is_clutter
from core.intake.file_names import path_parts
from core.intake.sources.source import Disk, Source
from domain.errors import CoxaError

MAX_MEMBERS = 1_000_000
MAX_EXPANSION = 200  # uncompressed radiographs shrink two- to fivefold
FREE_EXPANSION_BYTES = 10**9  # a few blank films may shrink far more
MAX_DEPTH = 2  # an export may be a ZIP with a ZIP for each study
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python would expand the others without a bound
ENCRYPTED, UTF_8_NAME = 0x1, 0x800
LARGE_DIRECTORY_END, TAIL_BYTES = b"PK\x06\x06", 1 << 17
FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, NotImplementedError)


def is_archive(path: Path) -> bool:
    """By its name, since a workbook or a letter is a ZIP too, with pictures in it."""
    return path.suffix.casefold() == ".zip"


class Shelf:
    """Keeps the last few archives open. A folder may hold more than a process can."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open = lru_cache(maxsize=MAX_DEPTH + 1)(_open_zip)

    def take(self, source: Source) -> zipfile.ZipFile:
        with self._lock:
            return self._open(source)

    def close(self) -> None:
        self._open.cache_clear()


class Archive:
    def __init__(self, source: Source, shelf: Shelf) -> None:
        self._source, self._shelf = source, shelf
        self._members: dict[Path, zipfile.ZipInfo] = {}
        for number, member in enumerate(shelf.take(source).infolist()):
            parts = path_parts(_name(member))
            if parts and not member.filename.endswith(("/", "\\")) and not any(map(is_clutter, parts)):
                path = source.path.joinpath(*parts)
                # An archive can hold two files of one name.
                self._members[path.parent / str(number) / path.name if path in self._members else path] = (
                    member
                )
        if any(member.flag_bits & ENCRYPTED for member in self._members.values()):
            raise CoxaError("it is protected by a password; unpack it first")
        if any(member.compress_type not in METHODS for member in self._members.values()):
            raise CoxaError("its compression is not plain ZIP (deflate); unpack it first")
        self.unpacked_bytes = sum(member.file_size for member in self._members.values())

    def sources(self) -> list[Source]:
        return [Source(path, self) for path in sorted(self._members)]

    def holds(self, path: Path) -> bool:
        return path in self._members

    @contextmanager
    def open(self, path: Path) -> Iterator[tuple[IO[bytes], int]]:
        try:
            with self._shelf.take(self._source).open(self._members[path]) as file:
                yield file, self._members[path].file_size
        except FAULTS as error:
            raise CoxaError("it is damaged in its archive") from error


def check_expansion(archive: Source, unpacked_bytes: int) -> None:
    with archive.volume.open(archive.path) as (_, size):
        if unpacked_bytes > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * size):
            raise CoxaError(f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit")


def _open_zip(source: Source) -> zipfile.ZipFile:
    try:
        if isinstance(source.volume, Disk):
            with source.volume.open(source.path) as (file, size):
                _check_member_count(file, size)
            return zipfile.ZipFile(source.volume.base / source.path)
        inner = source.content()  # a member cannot be read backwards
        _check_member_count(io.BytesIO(inner), len(inner))
        return zipfile.ZipFile(io.BytesIO(inner))
    except FAULTS as error:
        raise CoxaError("it is cut short, damaged or not a ZIP file") from error


def _check_member_count(file: IO[bytes], size: int) -> None:
    """Before the whole directory is in memory. More than 65,535 members need a ZIP64 end record."""
    file.seek(max(0, size - TAIL_BYTES))
    _, found, record = file.read().rpartition(LARGE_DIRECTORY_END)
    is_record = found and record[52:56] == b"PK\x06\x07"  # its locator follows
    if is_record and (members := int.from_bytes(record[28:36], "little")) > MAX_MEMBERS:
        raise CoxaError(f"it holds {members:,} files, and the limit is {MAX_MEMBERS:,}")


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    with suppress(UnicodeError):
        if not member.flag_bits & UTF_8_NAME:
            return member.filename.encode("cp437").decode()
    return member.filename
