"""The workspace's cache: what training and auditing can make again, kept while it is in use."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from core.workspace import Workspace

KEPT_UNUSED = timedelta(days=30)


def is_cached(path: Path) -> bool:
    """Asking counts as a use."""
    try:
        os.utime(path)
    except FileNotFoundError:
        return False
    return True


def run_folder(workspace: Workspace, *work: object) -> Path:
    """For a run's checkpoints. `work` is all that decides its result, so only the very same is resumed."""
    return workspace.cache.resolve() / "runs" / hashlib.sha256(repr(work).encode()).hexdigest()[:16]


def finish_runs(workspace: Workspace, folders: Iterable[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    prune_cache(workspace)


def prune_cache(workspace: Workspace) -> None:
    unused_since = time.time() - KEPT_UNUSED.total_seconds()
    for path in list(workspace.cache.rglob("*")):
        with suppress(OSError):  # another process has removed it, or it is a folder that still holds files
            if path.stat().st_mtime < unused_since:
                (path.rmdir if path.is_dir() else path.unlink)()
