import os
import zipfile
from importlib import metadata

import pytest

from tests.support.programs import TURNWIRE, run
from turnwire.gateway import plugins
from turnwire.gateway.errors import Failure, UsageError
from turnwire.gateway.plugins import entry_points


@pytest.fixture
def install(monkeypatch):
    def add(name, value, group="codecs"):
        point, installed = metadata.EntryPoint(name, value, group), entry_points._in_group
        monkeypatch.setattr(
            entry_points, "_in_group", lambda of: installed(of) + [point] * (of == group)
        )

    return add


def test_a_plugin_in_a_zip_is_found(tmp_path):
    with zipfile.ZipFile(tmp_path / "plugin.zip", "w") as archive:
        archive.writestr("zipped.py", "def run(arguments): print('from the zip'); return 0")
        archive.writestr("zipped-1.dist-info/METADATA", "Name: zipped\nVersion: 1\n")
        points = "[turnwire.commands]\nzipped = zipped:run\n"
        archive.writestr("zipped-1.dist-info/entry_points.txt", points)
    done = run([*TURNWIRE, "zipped"], env=os.environ | {"PYTHONPATH": str(archive.filename)})
    assert done.stdout == "from the zip\n"


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(UsageError, match=r"no format 'yaml'; choose from .*json, .*pipe, .*xml"):
        plugins.codec("yaml")


@pytest.mark.parametrize(
    ("value", "problem"), [("nowhere:X", "is broken"), ("os:sep", "is not a Game")]
)
def test_a_broken_plugin_is_named_and_the_rest_work(install, value, problem):
    install("odd", value, "games")
    with pytest.raises(Failure, match=f"game odd {problem}"):
        plugins.game("odd")
    assert {"gomoku", "kierki", "sheep"} <= set(plugins.games_with_engines())
    assert "odd" not in plugins.games_with_engines()


def test_a_second_plugin_does_not_replace_the_first(install):
    install("pipe", "turnwire.codecs.json:CODEC")
    with pytest.raises(Failure, match="several plugins"):
        plugins.codec("pipe")
