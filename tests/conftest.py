import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from core.access.accounts import add_user
from core.database import ADDRESS, DATABASE
from core.files import write_whole
from core.prediction.choice import activate
from core.workspace import KEY, Workspace, open_workspace
from domain.people import Role
from tests.postgres import cluster
from tests.privacy.support import take_films_as_screened
from tests.support import PASSWORD, ROOT, SHARED

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="give every workspace a PostgreSQL database")


@pytest.fixture(scope="session")
def postgres():
    with cluster() as started:
        yield started


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_own_workspace(tmp_path_factory):
    os.environ["COXA_WORKSPACE"] = str(tmp_path_factory.mktemp("default") / "workspace")


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory) -> Path:
    """Copying it takes a fiftieth of the time that the migrations do."""
    folder = tmp_path_factory.mktemp("empty")
    Workspace(folder).engine.dispose()
    return folder / DATABASE


@pytest.fixture
def workspace(request, tmp_path):
    # Case order and the split follow the key, so a fixed one makes tests repeatable.
    write_whole(tmp_path / "workspace" / KEY, b"test")
    if request.config.getoption("--postgres") or request.node.get_closest_marker("postgres"):
        (tmp_path / "workspace" / ADDRESS).write_text(request.getfixturevalue("postgres").new_database())
    else:
        shutil.copy(request.getfixturevalue("empty_database"), tmp_path / "workspace")
    opened = open_workspace(tmp_path / "workspace")
    take_films_as_screened(opened)
    yield opened
    opened.engine.dispose()


@pytest.fixture
def source(tmp_path) -> Path:
    """A folder for the files that a test imports."""
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def accepting_noise(workspace):
    """The first release's starter as the active model. It refuses no picture, so noise can serve as films."""
    shutil.copytree(ROOT / "tests" / "stored" / "model-format-1", workspace.models / "first")
    activate(workspace, "first")


@pytest.fixture
def clinician(workspace):
    return add_user(workspace, "clinician", PASSWORD, Role.CLINICIAN)


@pytest.fixture(scope="session")
def shared() -> Path:
    if not SHARED.is_dir():
        pytest.skip("the real data is not beside this checkout, in ../shared/data")
    return SHARED
