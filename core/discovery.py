"""Finding the files under a folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

# Left in folders by operating systems and disc burners.
CLUTTER = {"thumbs.db", "desktop.ini", "dicomdir", "__macosx"}


def files_under(
    folder: Path, skip: Iterable[Path] = (), *, narrow: Callable[[Path], Path] = Path
) -> Iterator[Path]:
    """In name order, at any depth. `narrow` may swap a folder for the part of it that matters."""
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
            if child.name.startswith(".") or child.name.casefold() in CLUTTER:
                continue
            if child.is_dir():
                yield from walk(narrow(child))
            elif real / child.name not in seen:
                yield child

    return walk(narrow(folder))
