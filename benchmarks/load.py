"""A crowd of raters and clinicians on one server, while it imports and predicts.

`python -m benchmarks.load FOLDER [MINUTES]`. The simulated users run on the same machine as the server.
"""

import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from threading import Event, Thread

import numpy as np
from sqlalchemy import select

from benchmarks import crowd
from benchmarks.filling import large_workspace, study_of_texts
from benchmarks.inputs import full_size_film, shifted_copies
from core import jobs
from core.access.logins import cookie_name, log_in
from core.workspace import Workspace
from db import StoredFilm
from tests.serving import serving
from tests.support import PASSWORD

CASES, TEXTS, RATERS, CLINICIANS = 5_000, 300, 300, 20
THINKING, READING = (3, 7), (5, 15)  # seconds on a text, and on a case's two films
FILMS_AN_IMPORT = 40


def run(scratch: Path, workspace: Workspace, minutes: int) -> None:
    study, film = study_of_texts(workspace, "crowd", TEXTS, TEXTS), full_size_film(scratch)
    cookie = f"{cookie_name(workspace)}={log_in(workspace, 'researcher', PASSWORD, '')}"
    with workspace.read() as session:
        film_ids = session.scalars(select(StoredFilm.id)).all()
    film_waits, film_faults, imports = [], Counter(), 0
    with serving(workspace.folder) as server:

        def read_films(number: int, stop: Event) -> None:
            client, random = crowd.Client(server.port, cookie), Random(number)
            while not stop.wait(random.uniform(*READING)):
                start = time.perf_counter()
                try:
                    for film_id in random.sample(film_ids, 2):
                        for part in ("preview", "pixels"):
                            client.request(f"/films/{film_id}/{part}")
                except (OSError, crowd.RefusedError) as error:
                    film_faults[str(error)] += 1
                film_waits.append(time.perf_counter() - start)

        raters = crowd.invite(workspace, study, [server.port], RATERS, THINKING)
        with crowd.at_work(raters, arriving_over=15) as stop:
            clinicians = [Thread(target=read_films, args=(number, stop)) for number in range(CLINICIANS)]
            for clinician in clinicians:
                clinician.start()
            for minute in range(1, minutes + 1):
                start = time.perf_counter()
                while time.perf_counter() < start + 60:
                    if not jobs.has_unfinished_jobs(workspace):  # a screening and a prediction follow each
                        shutil.rmtree(scratch / "new", ignore_errors=True)
                        new = shifted_copies(
                            film, scratch / "new", FILMS_AN_IMPORT, first=imports * FILMS_AN_IMPORT
                        )
                        jobs.enqueue(workspace, jobs.ImportRequest(paths=new))
                        jobs.start_worker(workspace)
                        imports += 1
                    time.sleep(1)
                waits = [wait for rater in raters for at, wait in rater.waits if at >= start]
                print(
                    f"Minute {minute}: {_summary(waits)}; the server holds "
                    f"{_megabytes(server.process.pid)} MB",
                    flush=True,
                )
        for clinician in clinicians:
            clinician.join()
        for job in jobs.recent_jobs(workspace):
            jobs.cancel_job(workspace, job.id)
        time.sleep(5)  # for the workers to notice
    print(f"Submit to next item: {_summary([wait for rater in raters for _, wait in rater.waits])}")
    print(f"Two films, with previews: {_summary(film_waits)}")
    print(
        f"{imports} imports; errors: {dict(crowd.faults(raters) + film_faults)}; "
        f"{crowd.reckoning(workspace, raters)}"
    )


def _summary(waits: list[float]) -> str:
    median, most, worst = 1000 * np.quantile(waits, (0.5, 0.95, 1))
    return f"median {median:.0f} ms, p95 {most:.0f} ms, worst {worst:.0f} ms (n = {len(waits):,})"


def _megabytes(process: int) -> int:
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]) // 1000


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        filled = large_workspace(Path(sys.argv[1]), CASES)
        filled.engine.dispose()
        copy = Workspace(shutil.copytree(filled.folder, Path(name, "workspace")))
        run(Path(name), copy, int(sys.argv[2]) if sys.argv[2:] else 20)
