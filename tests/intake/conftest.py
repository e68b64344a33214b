import pytest

from core.intake.sources import network


@pytest.fixture
def without_pauses(monkeypatch):
    monkeypatch.setattr(network, "PAUSES", (0, 0, 0))
