import pytest

from tests.studies.support import fill


@pytest.fixture
def cases(workspace, source):
    return fill(workspace, source)
