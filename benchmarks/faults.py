"""Killing the server, filling its disk and killing a training job, while simulated raters answer.

`python -m benchmarks.faults`. The disk is a small one in memory, which only root may mount.
"""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

from benchmarks import crowd
from core import jobs
from core.studies.lifecycle import create_study, open_study, with_outside_arms
from core.studies.protocol import from_preset
from core.workspace import Workspace
from db import Study
from domain.records import JobState
from tests.prediction.support import labelled, tiny_recipe
from tests.serving import Server, free_port, serving
from tests.studies.support import SYSTEM, fill
from tests.support import command

KILLS, RATERS, CASES = 50, 12, 400
HURRIED = (0, 0.02)


def long_study(workspace: Workspace, source: Path, cases: int) -> Study:
    fill(workspace, source, cases, films=False)
    settings = {
        "sampling": {"size": cases, "fractures_only": False, "templates": True},
        "assignment": {"per_rater": cases // 2},
    }
    return open_study(
        workspace,
        create_study(workspace, with_outside_arms(from_preset("language-quality", **settings), [SYSTEM])),
    )


def kill_the_server(workspace: Workspace, study: Study, kills: int, raters: int) -> list[crowd.Rater]:
    port, random = free_port(), Random(0)
    everyone = crowd.invite(workspace, study, [port], raters, HURRIED)
    with crowd.at_work(everyone):
        for _ in range(kills + 1):  # the last start is to see everyone resume
            with serving(workspace.folder, port=port):  # which ends in SIGKILL
                crowd.wait_for_answers(everyone, raters + random.randrange(raters))
                time.sleep(random.uniform(0, 0.02))
    return everyone


def fill_the_disk(
    workspace: Workspace, study: Study, raters: int, full: Callable[[Server], Iterator[None]]
) -> list[crowd.Rater]:
    with serving(workspace.folder) as server:
        everyone = crowd.invite(workspace, study, [server.port], raters, (0, 0.2))
        with crowd.at_work(everyone):
            crowd.wait_for_answers(everyone, raters)
            with contextmanager(full)(server):
                deadline = time.monotonic() + 60
                while not all(each.faults for each in everyone) and time.monotonic() < deadline:
                    time.sleep(0.05)
            crowd.wait_for_answers(everyone, 2 * raters)
    return everyone


def kill_a_training_job(
    workspace: Workspace, study: Study, source: Path
) -> tuple[list[crowd.Rater], JobState]:
    labelled(workspace, source, ["none", "neck"] * 30)
    jobs.enqueue(workspace, jobs.TrainRequest(name="ours", recipe=tiny_recipe(source, epochs=60)))
    work = command("work", "models", "-w", workspace.folder)
    with subprocess.Popen(work) as worker:
        while len(jobs.recent_jobs(workspace)[0].result.get("curves", ())) < 5 and worker.poll() is None:
            time.sleep(0.02)
        worker.send_signal(signal.SIGKILL)
    with serving(workspace.folder) as server:  # it takes the job up again
        everyone = crowd.invite(workspace, study, [server.port], RATERS, (0.5, 1))
        with crowd.at_work(everyone):
            while jobs.has_unfinished_jobs(workspace):
                time.sleep(0.2)
    return everyone, jobs.recent_jobs(workspace)[0].state


@contextmanager
def _small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "coxa", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def _report(what: str, workspace: Workspace, raters: list[crowd.Rater]) -> None:
    print(f"{what}: {crowd.answers(raters):,} answers acknowledged; {crowd.reckoning(workspace, raters)}")
    print(f"  raters were told: {dict(crowd.faults(raters))}", flush=True)


def run(scratch: Path) -> None:
    workspace = Workspace(scratch / "killed")
    study = long_study(workspace, scratch, CASES)
    _report(f"{KILLS} kills", workspace, kill_the_server(workspace, study, KILLS, RATERS))
    raters, state = kill_a_training_job(workspace, study, scratch)
    _report(f"A killed training job ended as '{state}'", workspace, raters)
    if os.geteuid():
        print("The full disk needs root.")
        return
    with _small_disk(scratch / "disk") as disk:

        def full(_server: Server) -> Iterator[None]:
            workspace.forget_deleted()  # or the write-ahead log has room to spare
            with suppress(OSError):
                (disk / "ballast").write_bytes(bytes(64 * 2**20))
            yield
            (disk / "ballast").unlink()

        workspace = Workspace(disk / "full")
        _report(
            "A full disk",
            workspace,
            fill_the_disk(workspace, long_study(workspace, scratch, CASES), RATERS, full),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        run(Path(name))
