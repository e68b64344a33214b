from typing import Any

from core.screening.waiting import screen_waiting
from core.workspace import Workspace
from domain.progress import Progress


def screen(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    screened = screen_waiting(workspace, progress)
    return {"summary": screened.summary(), "problems": screened.problems}
