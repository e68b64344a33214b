"""What a workspace holds of a film besides its two files."""

from filelock import BaseFileLock, FileLock

from core.workspace import Workspace


def changing_pixels(workspace: Workspace) -> BaseFileLock:
    """Held to mask or delete a film, so that neither undoes the other."""
    return FileLock(workspace.folder / "pixels.lock")


def forget_copies(workspace: Workspace, digest: str) -> None:
    """Training's pictures and features of this film, and the audit's, which are filed by batch."""
    for pattern in (f"films/{digest[:2]}/{digest}-*", "audit/*/*.npz"):
        for path in workspace.cache.glob(pattern):
            path.unlink(missing_ok=True)
