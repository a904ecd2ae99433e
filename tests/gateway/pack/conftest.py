import pytest

from tests.gateway.pack.support import open_island
from turnwire.gateway.pack import libraries, own_python

# dotnet leaves no server running and reports to nobody. The last two halve a build's work.
DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
    "RunAnalyzers": "false",
    "DOTNET_TC_CallCounting": "0",
}


@pytest.fixture(scope="package", autouse=True)
def dotnet_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in DOTNET.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, `mine`, to be packed without fetching anything."""
    monkeypatch.setattr(libraries, "fetch", lambda *_: {"fetched.py": b""})
    monkeypatch.setattr(libraries, "own_files", lambda: {"turnwire/gateway/__init__.py": b""})
    monkeypatch.setattr(own_python, "fetch", lambda version, _: {"bin/python3": version.encode()})
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture
def island():
    with open_island() as prefix:
        yield prefix
