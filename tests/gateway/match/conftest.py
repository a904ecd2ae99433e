import pytest


@pytest.fixture(autouse=True)
def _own_temporary_folder(tmp_path, monkeypatch):
    """A match without --out leaves its forfeits' recordings there."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
