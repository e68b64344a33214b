"""From the paths that were named to every file in and under them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from core.discovery import files_under
from core.intake.outcome import Problem
from core.intake.sources.archives import MAX_DEPTH, Archive, Shelf, check_expansion, is_archive
from core.intake.sources.discs import follow_indexes, is_disc_index
from core.intake.sources.source import Disk, Expected, Source
from core.workspace import Workspace
from domain.errors import CoxaError

DISK = Disk()
OTHER_ARCHIVES = {".7z", ".rar", ".tar", ".tgz", ".iso"}


@contextmanager
def find_sources(
    workspace: Workspace, paths: Sequence[Path], table: Path | None, problems: list[Problem]
) -> Iterator[list[Source]]:
    """They can be read until the context ends. An archive that cannot be opened is added to `problems`."""
    skip = [workspace.folder, *filter(None, [table])]
    files = dict.fromkeys(file for path in paths for file in _files(path, workspace.uploads, skip))
    with closing(Shelf()) as shelf:
        sources: list[Source] = []
        for file in files:
            try:
                sources += _unpacked(file, shelf, problems)
            except CoxaError as error:
                problems.append(Problem(str(file.path), str(error)))
        yield follow_indexes(sources, problems)


def _files(path: Path, uploads: Path, skip: Sequence[Path]) -> Iterator[Source]:
    if not path.exists():
        raise CoxaError(f"There is no file or folder {path}.")
    # Not resolved: a link keeps the name that a table knows it by.
    path = Path(os.path.normpath(path.absolute()))
    if path.parent.parent == uploads:
        yield Source(Path(path.name), Disk(path.parent), Expected.IMAGE)
    elif path.is_dir() or is_disc_index(path):
        folder = path if path.is_dir() else path.parent
        yield from (Source(file, DISK) for file in files_under(folder, skip, ignored=()))
    else:
        yield Source(path, DISK, Expected.IMAGE)


def _unpacked(file: Source, shelf: Shelf, problems: list[Problem]) -> list[Source]:
    """The file itself, or all that is in it. Inner archives count towards the outer one's expansion."""
    if file.path.suffix.casefold() in OTHER_ARCHIVES or file.path.name.casefold().endswith(".tar.gz"):
        raise CoxaError("of archives only ZIP is opened; unpack it first")
    found, waiting, unpacked_bytes = [], [(file, 0)], 0
    while waiting:
        source, depth = waiting.pop()
        if not is_archive(source.path):
            found.append(source)
            continue
        try:
            if depth == MAX_DEPTH:
                raise CoxaError(f"it lies inside {MAX_DEPTH} other archives, which is past the limit")
            archive = Archive(source, shelf)
        except CoxaError as error:
            problems.append(Problem(str(source.path), str(error)))
            continue
        check_expansion(file, unpacked_bytes := unpacked_bytes + archive.unpacked_bytes)
        waiting += [(member, depth + 1) for member in reversed(archive.sources())]
    return found
