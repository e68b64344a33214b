"""One file to import, wherever it lies."""

from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import IO, Protocol

from core.imaging.limits import check_bytes
from core.imaging.reading import opened, read_image
from domain.errors import CoxaError


class SourceLostError(CoxaError):
    """A server has stopped answering. That ends the import, which can go on later from where it was."""


class Volume(Hashable, Protocol):
    def holds(self, path: Path) -> bool: ...

    def open(self, path: Path) -> AbstractContextManager[tuple[IO[bytes], int]]:
        """The file and its size. Raises CoxaError with the cause alone."""


@dataclass(frozen=True)
class Disk:
    base: Path = Path()  # an upload's own folder, which is no part of its name

    def holds(self, path: Path) -> bool:
        return (self.base / path).is_file()

    @contextmanager
    def open(self, path: Path) -> Iterator[tuple[IO[bytes], int]]:
        with opened(self.base / path) as file:
            yield file, (self.base / path).stat().st_size


class Expected(Enum):
    """Whether a file that is no image is a problem, or only something else that lay there."""

    IMAGE = auto()
    ANYTHING = auto()
    DICOM_OR_OTHER = auto()  # on a disc, whose pictures are its viewer's icons and small copies


@dataclass(frozen=True, slots=True)
class Source:
    path: Path  # as the user knows it; an archive's members lie under the archive's path
    volume: Volume
    expected: Expected = field(default=Expected.ANYTHING, compare=False)
    instance_uid: str = ""  # in a PACS, where it has no name but is known before it is fetched

    @property
    def is_lone_upload(self) -> bool:
        return len(self.path.parts) == 1

    def image(self) -> bytes:
        with self.volume.open(self.path) as (file, size):
            return read_image(file, size)

    def content(self) -> bytes:
        with self.volume.open(self.path) as (file, size):
            check_bytes(size)
            return file.read(size)

    def neighbour(self, path: Path) -> Source | None:
        return Source(path, self.volume) if self.volume.holds(path) else None
