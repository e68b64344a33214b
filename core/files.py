"""Writing files that only their owner can read, and that a crash leaves whole or not at all."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

ABANDONED_SECONDS = 60  # no write takes this long


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def discard_partial_files(folder: Path) -> None:
    """What killed processes left of their writes."""
    for partial in folder.rglob(".*.partial"):
        with suppress(FileNotFoundError):  # a live writer has finished with it
            if partial.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                partial.unlink()
