"""When a table's `file` means a given file: every folder that the table states must agree.

A lone upload has lost its folders, so it alone answers to its name under any folder.
"""

import re
from pathlib import Path

ANY_FOLDER = "*/"


def names_of_file(path: Path, *, uploaded: bool) -> list[str]:
    """From the most exact to the least: a/b.png, a/b, b.png, b."""
    folders = [] if uploaded else stated_name(str(path)).split("/")[:-1]
    prefixes = ["/".join([*folders[start:], ""]) for start in range(len(folders) + 1)]
    if uploaded:
        prefixes.append(ANY_FOLDER)
    return [prefix + name for prefix in prefixes for name in dict.fromkeys((path.name, path.stem))]


def stated_name(cell: str) -> str:
    """An archive counts as the folder that it would unpack to."""
    return re.sub(r"(?i)\.zip/", "/", "/".join(path_parts(cell))) or cell


def bare_name(cell: str) -> str:
    return stated_name(cell).rpartition("/")[2].casefold()


def path_parts(path: str) -> list[str]:
    return [part for part in re.split(r"[\\/]", path) if part not in ("", ".", "..")]
