import pytest


@pytest.fixture(autouse=True)
def _on_one_core(monkeypatch):
    """Starting processes takes longer than these tiny comparisons do."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
