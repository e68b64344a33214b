from core.jobs import JobKind, ScreenRequest, enqueue, has_unfinished_jobs
from core.screening.waiting import count_waiting
from core.workspace import Workspace


def queue_screening(workspace: Workspace) -> None:
    """If films wait and no job is on its way to them, as after an upgrade or a cancelled import."""
    if count_waiting(workspace) and not has_unfinished_jobs(workspace, [JobKind.SCREEN]):
        enqueue(workspace, ScreenRequest())
