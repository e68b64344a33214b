import pytest
from sqlalchemy import update

from core import jobs
from core.case_list import list_cases
from db import Job
from domain.records import JobState
from tests.support import coxa, png, stored_bytes


@pytest.fixture
def upload(workspace, source):
    paths = jobs.stage_uploads(workspace, [("..\\../CANARY.png", png(source / "film.png", 1).read_bytes())])
    assert paths[0].parent.parent == workspace.uploads
    jobs.enqueue(workspace, jobs.ImportRequest(paths=paths))


def states_after_work(workspace):
    coxa("work", "cases", "-w", workspace.folder)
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
