"""What a workspace holds of a film besides its two files."""

from core.workspace import Workspace


def forget_copies(workspace: Workspace, digest: str) -> None:
    """Its checksum, training's pictures and features, and the audit's, which are filed by batch."""
    for pattern in (f"films/{digest[:2]}/{digest}-*", "audit/*/*.npz"):
        for path in workspace.cache.glob(pattern):
            path.unlink(missing_ok=True)
