"""Short versions of benchmarks/faults.py and benchmarks/load.py."""

import resource

import pytest

from benchmarks import crowd
from benchmarks.faults import fill_the_disk, kill_the_server, long_study
from tests.serving import serving

NOTHING_WRONG = {"lost or changed": 0, "doubled": 0, "resumed elsewhere": 0}


def no_room(server):
    """To the server, every write then fails as on a full disk."""
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


def test_no_acknowledged_answer_is_lost_when_the_server_is_killed(workspace, source):
    raters = kill_the_server(workspace, long_study(workspace, source, 80), kills=2, raters=4)
    assert crowd.reckoning(workspace, raters) == NOTHING_WRONG
    assert set(crowd.faults(raters)) == {"no connection"}


def test_a_full_disk_refuses_answers_and_then_takes_them_again(workspace, source):
    if workspace.engine.dialect.name != "sqlite":
        pytest.skip("the disk is the database server's")
    raters = fill_the_disk(workspace, long_study(workspace, source, 80), 4, no_room)
    assert crowd.reckoning(workspace, raters) == NOTHING_WRONG
    assert all(rater.faults for rater in raters)
    assert all(fault.startswith("503 The workspace cannot be written to") for fault in crowd.faults(raters))


@pytest.mark.parametrize("database", ["its own", pytest.param("PostgreSQL", marks=pytest.mark.postgres)])
def test_two_servers_share_one_study(workspace, source, database):
    study = long_study(workspace, source, 40)
    with serving(workspace.folder) as one, serving(workspace.folder) as other:
        raters = crowd.invite(workspace, study, [one.port, other.port], 20, (0, 0))
        with crowd.at_work(raters):
            crowd.wait_for_answers(raters, 150)
    assert crowd.reckoning(workspace, raters) == NOTHING_WRONG
    assert not crowd.faults(raters)
