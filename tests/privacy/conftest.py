import pytest

from core.access.accounts import add_user
from domain.people import Role
from models import ocr as ocr_module
from tests.privacy.support import screen_for_real
from tests.support import PASSWORD


@pytest.fixture(scope="session")
def ocr():
    return ocr_module.Ocr()


@pytest.fixture
def workspace(workspace, ocr, monkeypatch):
    """With the real OCR, loaded once."""
    monkeypatch.setattr(ocr_module, "Ocr", lambda: ocr)
    screen_for_real(workspace)
    return workspace


@pytest.fixture
def researcher(workspace):
    return add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)
