"""Finding the files under a folder."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

DISC_INDEX = "dicomdir"
# Left in folders by operating systems.
CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.casefold() in CLUTTER


def files_under(
    folder: Path, skip: Iterable[Path] = (), *, ignored: Collection[str] = (DISC_INDEX,)
) -> Iterator[Path]:
    """In name order, at any depth."""
    seen = {path.resolve() for path in skip}

    def walk(folder: Path) -> Iterator[Path]:
        if (real := folder.resolve()) in seen:  # links can form a circle
            return
        seen.add(real)
        try:
            children = sorted(folder.iterdir())
        except OSError:
            yield folder  # whoever tries to read it will name it as a problem
            return
        for child in children:
            if is_clutter(child.name) or child.name.casefold() in ignored:
                continue
            if child.is_dir():
                yield from walk(child)
            elif real / child.name not in seen:
                yield child

    return walk(folder)
