"""Starting the workers, and starting one again that died."""

import subprocess
import sys
import threading
from collections.abc import Collection
from pathlib import Path

from core.jobs.queue import has_unfinished_jobs
from core.jobs.requests import LANES
from core.workspace import Workspace

MAX_STARTS = 3  # a job that keeps killing its process is given up
LAUNCHER = Path(__file__).parents[2] / "launch.py"


def start_worker(workspace: Workspace, lanes: Collection[str] = LANES, *, wait_at_exit: bool = False) -> None:
    """Safe to call at any time: workers take turns, and leave when the queue is empty."""
    for lane in lanes:
        if has_unfinished_jobs(workspace, LANES[lane]):
            threading.Thread(target=_supervise, args=(workspace, lane), daemon=not wait_at_exit).start()


def _supervise(workspace: Workspace, lane: str) -> None:
    command = [sys.executable, str(LAUNCHER), "work", lane, "--workspace", str(workspace.folder)]
    workspace.logs.mkdir(exist_ok=True)
    with (workspace.logs / "worker.log").open("ab") as log:
        for _ in range(MAX_STARTS + 1):  # a worker that died leaves its job for the next to resume
            if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode == 0:
                return
