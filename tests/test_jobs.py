import os
import subprocess
import sys
import threading

import pytest
from sqlalchemy import update

from core import jobs
from core.case_list import list_cases
from core.intake import run_import
from core.worker import HANDLERS, work_through_queue
from db import Job
from domain.records import JobState
from domain.summaries import SummaryRecipe, Teaching
from tests.support import ROOT, png, stored_bytes


@pytest.fixture
def upload(workspace, source):
    paths = jobs.stage_uploads(workspace, [("..\\../CANARY.png", png(source / "film.png", 1).read_bytes())])
    assert paths[0].parent.parent == workspace.uploads
    jobs.enqueue(workspace, jobs.ImportRequest(paths=paths))


def states_after_work(workspace):
    earlier = set(threading.enumerate())
    work_through_queue(workspace, "cases")
    for supervisor in set(threading.enumerate()) - earlier:  # of the screening that an import asks for
        supervisor.join()
    assert list(workspace.uploads.iterdir()) == []
    assert b"CANARY" not in stored_bytes(workspace)
    return [job.state for job in reversed(jobs.recent_jobs(workspace))]


@pytest.mark.parametrize(
    ("starts", "states", "cases"), [(1, [JobState.DONE] * 3, 1), (3, [JobState.FAILED], 0)]
)
def test_an_interrupted_job_resumes_but_not_for_ever(workspace, upload, starts, states, cases):
    with workspace.write() as session:
        session.execute(update(Job).where(Job.id == 1).values(state=JobState.RUNNING, starts=starts))
    assert states_after_work(workspace) == states
    assert len(list(list_cases(workspace))) == cases


def test_a_cancelled_job_does_not_run(workspace, upload):
    jobs.cancel_job(workspace, 1)
    assert states_after_work(workspace) == [JobState.CANCELLED]
    assert list(list_cases(workspace)) == []


def test_a_late_worker_does_not_end_the_job_that_took_its_id(workspace):
    jobs.enqueue(workspace, jobs.EvaluateRequest(model="old"))
    (old,) = jobs.recent_jobs(workspace)
    jobs.cancel_job(workspace, old.id)
    jobs.clear_finished_jobs(workspace, jobs.RESUMABLE)
    jobs.enqueue(workspace, jobs.EvaluateRequest(model="new"))
    jobs.end_job(workspace, old.id, JobState.CANCELLED, {}, old.created_at)
    assert [job.state for job in jobs.recent_jobs(workspace)] == [JobState.WAITING]


def test_an_import_does_not_wait_for_training(workspace, upload):
    jobs.enqueue(workspace, jobs.EvaluateRequest(model="starter"))
    assert states_after_work(workspace) == [JobState.DONE, JobState.WAITING, JobState.DONE, JobState.DONE]


def test_a_paused_import_keeps_its_uploads_until_it_is_resumed_or_cancelled(workspace, upload):
    (started,) = jobs.recent_jobs(workspace)
    jobs.pause_job(workspace, started.id)
    jobs.end_job(workspace, started.id, JobState.CANCELLED, {}, started.created_at)  # as its worker does
    jobs.clear_finished_jobs(workspace, [jobs.JobKind.IMPORT])
    jobs.resume_job(workspace, started.id)
    (resumed,) = jobs.recent_jobs(workspace)
    assert resumed.state is JobState.WAITING
    assert [path.exists() for path in jobs.ImportRequest(**resumed.arguments).paths] == [True]
    jobs.pause_job(workspace, resumed.id)
    jobs.cancel_job(workspace, resumed.id)
    assert states_after_work(workspace) == [JobState.CANCELLED]


def test_every_kind_of_job_has_a_request_a_lane_and_a_handler():
    requests = [each.kind for each in jobs.Request.__subclasses__()]
    in_lanes = [kind for kinds in jobs.requests.LANES.values() for kind in kinds]
    assert sorted(requests) == sorted(in_lanes) == sorted(HANDLERS) == sorted(jobs.JobKind)


def test_a_job_that_names_files_or_has_not_ended_stays_in_sight(workspace, source):
    (source / "CANARY").write_text("no film")
    for path in ("CANARY", "absent CANARY"):
        jobs.enqueue(workspace, jobs.ImportRequest(paths=[source / path]))
    work_through_queue(workspace, "cases")
    with workspace.write() as session:
        session.add(Job(kind=jobs.JobKind.SCREEN, arguments={}, state=JobState.RUNNING))
        session.flush()
        for _ in range(3):
            session.add(
                Job(kind=jobs.JobKind.IMPORT, arguments={}, state=JobState.DONE, result={"problems": []})
            )
    assert [job.id for job in jobs.recent_jobs(workspace, count=1)] == [6, 3, 2, 1]
    jobs.clear_finished_jobs(workspace, [jobs.JobKind.IMPORT])
    assert b"CANARY" not in stored_bytes(workspace)


def test_an_unexpected_failure_keeps_the_files_name_out_of_the_log(workspace, upload, monkeypatch, caplog):
    def stumble(workspace, request, progress):
        raise ValueError(request.paths[0].name)

    monkeypatch.setitem(HANDLERS, jobs.JobKind.IMPORT, stumble)
    work_through_queue(workspace, "cases")
    (job,) = jobs.recent_jobs(workspace)
    assert (job.state, "ValueError: CANARY.png" in job.result["summary"]) == (JobState.FAILED, True)
    assert "in stumble" in caplog.text
    assert "CANARY" not in caplog.text


def test_a_training_whose_upload_is_gone_forgets_its_name_and_is_not_resumed(workspace):
    (table,) = jobs.stage_uploads(workspace, [("CANARY.csv", b"id,summary")])
    request = jobs.TrainSummariesRequest(name="", recipe=SummaryRecipe(), teaching=Teaching())
    for each in (request.model_copy(update={"table": table}), request):
        jobs.enqueue(workspace, each)
    for job_id in (1, 2):
        jobs.cancel_job(workspace, job_id)
        jobs.resume_job(workspace, job_id)
    assert [job.state for job in jobs.recent_jobs(workspace)] == [JobState.WAITING, JobState.CANCELLED]
    assert b"CANARY" not in stored_bytes(workspace)


@pytest.mark.skipif(sys.platform != "linux", reason="it lists the threads in /proc")
def test_every_thread_of_a_worker_gives_way_to_the_server(workspace, source):
    run_import(workspace, [png(source / "film.png", 1)])
    jobs.enqueue(workspace, jobs.PredictRequest())
    script = (
        "import atexit, os, cli; threads = lambda: map(int, os.listdir('/proc/self/task'));"
        "atexit.register(lambda: print(*(os.getpriority(os.PRIO_PROCESS, each) for each in threads())));"
        "cli.run()"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "work", "cases", "-w", workspace.folder],
        cwd=ROOT,
        env=os.environ | {"OMP_NUM_THREADS": "2"},
    )
    assert set(map(int, printed.split())) == {max(10, os.nice(0))}
    assert jobs.recent_jobs(workspace)[0].result["summary"] == "Predicted 1 case."
