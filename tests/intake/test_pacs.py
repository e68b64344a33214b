import os
import subprocess
import sys
from datetime import date

import pytest

from core import jobs
from core.intake import run_import
from core.intake.sources import SourceLostError
from core.worker import work_through_queue
from domain.errors import CoxaError
from domain.intake import PACS_URL, PacsQuery
from domain.records import JobState
from tests.intake.stand_in_pacs import StandIn
from tests.intake.support import answering, summary
from tests.support import ROOT, program, table

JANUARY = PacsQuery(date(2020, 1, 1), date(2020, 1, 5))


@pytest.fixture
def pacs(monkeypatch, without_pauses):
    with answering(stand_in := StandIn()) as url:
        monkeypatch.setenv(PACS_URL, url)
        yield stand_in


def test_against_orthanc(tmp_path):
    """That Orthanc listens on every interface, so it and its checks get a network of their own."""
    program("Orthanc", "/usr/sbin/Orthanc")
    isolated = [
        program("unshare"),
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        '"$0" link set lo up && exec "$@"',
    ]
    checks = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        f"--basetemp={tmp_path}",
        "tests/intake/orthanc_checks.py",
    ]
    run = subprocess.run(
        [*isolated, program("ip", "/usr/sbin/ip"), *checks],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (run.returncode, "skipped" in run.stdout) == (0, False), run.stdout + run.stderr


@pytest.mark.parametrize(
    ("query", "studies"),
    [
        (JANUARY, "1234"),
        (PacsQuery(first_day=date(2020, 1, 2), last_day=date(2020, 1, 3)), "23"),
        (PacsQuery(description="HEUP"), "13"),
        (PacsQuery(modalities=("mg",)), "5"),
        (PacsQuery(accession_numbers=("a2", "A*")), "2"),
    ],
)
def test_every_page_is_read_and_only_what_was_asked_for_is_fetched(workspace, pacs, query, studies):
    assert run_import(workspace, pacs=query).new_cases == len(studies)
    assert sorted(pacs.fetched) == [f"1.{number}.1.1" for number in studies]


def test_a_table_says_which_studies_to_fetch(workspace, source, pacs, monkeypatch):
    monkeypatch.setenv("COXA_PACS_TOKEN", "secret")
    rows = table(source / "t.csv", ["accession", "report"], ["A2", "two"], ["A9", "nine"])
    (problem,) = run_import(workspace, table=rows, pacs=PacsQuery()).problems
    assert str(problem) == "A9: the PACS has no such study within the query."
    assert (summary(workspace), pacs.logins) == ([("nine", 0), ("two", 1)], {"Bearer secret"})


def test_passing_faults_are_retried_and_only_what_is_missing_is_fetched_again(workspace, pacs):
    pacs.statuses = {"1.1.1.1": [503, 0, 429], "1.2.1.1": [500]}
    outcome = run_import(workspace, pacs=JANUARY)
    assert (outcome.new_films, [each.cause for each in outcome.problems]) == (
        3,
        ["the PACS answered with error 500"],
    )
    pacs.fetched.clear()
    assert (run_import(workspace, pacs=JANUARY).new_films, pacs.fetched) == (1, ["1.2.1.1"])


def test_a_pacs_that_goes_away_pauses_the_job_and_leaves_no_loose_pixels(workspace, pacs, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: 0)
    pacs.statuses = {"1.4.1.1": [503] * 4}
    jobs.enqueue(workspace, jobs.ImportRequest(pacs=JANUARY))
    work_through_queue(workspace, "cases")
    (job,) = jobs.recent_jobs(workspace)
    assert (job.state, job.result["summary"][:32]) == (JobState.PAUSED, "The PACS answered with error 503")
    assert jobs.ImportRequest(**job.arguments).pacs == JANUARY
    assert list(workspace.folder.rglob("*.gz")) == []


def test_what_cannot_work_is_said_in_a_sentence(workspace, pacs, monkeypatch):
    with pytest.raises(CoxaError, match="Say which studies"):
        run_import(workspace, pacs=PacsQuery())
    pacs.studies, pacs.page, pacs.takes_offsets = 300, 200, False
    with pytest.raises(CoxaError, match="first page again and again"):
        run_import(workspace, pacs=PacsQuery(description="x", modalities=("CR",)))
    for url, cause in [
        (f"{os.environ[PACS_URL]}/home", "does not speak DICOMweb"),
        ("pacs", "not an address"),
        ("", "Set"),
    ]:
        monkeypatch.setenv(PACS_URL, url)
        with pytest.raises(CoxaError, match=cause):
            run_import(workspace, pacs=JANUARY)
    with answering(lambda _: (401, {}, b"")) as url:
        monkeypatch.setenv(PACS_URL, url)
        with pytest.raises(SourceLostError, match="refused the login"):
            run_import(workspace, pacs=JANUARY)
