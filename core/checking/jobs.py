from typing import Any

from core.workspace import Workspace
from domain.progress import Progress


def train(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    raise NotImplementedError
