"""Uploaded files, which are kept until their job ends."""

import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from core.files import write_whole
from core.workspace import Workspace


def stage_uploads(workspace: Workspace, files: Iterable[tuple[str, bytes]]) -> list[Path]:
    """Each gets a folder, as two may share a name."""
    paths = []
    for name, data in files:
        path = workspace.uploads / secrets.token_hex(8) / (PureWindowsPath(name).name.strip(". ") or "upload")
        write_whole(path, data)
        paths.append(path)
    return paths


def upload_folders(workspace: Workspace, arguments: Mapping[str, Any]) -> list[Path]:
    """Of the uploads among a job's arguments."""
    values = (
        each for value in arguments.values() for each in (value if isinstance(value, list) else [value])
    )
    folders = (Path(each).parent for each in values if isinstance(each, str))
    return [folder for folder in folders if folder.parent == workspace.uploads and folder.name != ".."]
