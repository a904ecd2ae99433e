from importlib import metadata

import pytest

from turnwire.gateway import entry_points, plugins
from turnwire.gateway.errors import Failure, UsageError


@pytest.fixture
def install(monkeypatch):
    def add(name, value, group="turnwire.codecs"):
        points = [*plugins._installed(), entry_points.EntryPoint(group, name, value)]
        monkeypatch.setattr(plugins, "_installed", lambda: points)

    return add


@pytest.mark.parametrize("finds_folders", [True, False])
def test_we_find_the_entry_points_that_the_standard_library_finds(monkeypatch, finds_folders):
    if not finds_folders:
        monkeypatch.setattr(entry_points, "_listings", list)
    points = (point for package in metadata.distributions() for point in package.entry_points)
    ours = {(p.group, p.name, p.value) for p in points if p.group.startswith("turnwire.")}
    assert set(entry_points.installed()) == ours != set()


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(UsageError, match=r"no format 'yaml'; choose from .*json, .*pipe, .*xml"):
        plugins.codec("yaml")


@pytest.mark.parametrize(
    ("value", "problem"), [("nowhere:X", "is broken"), ("os:sep", "is no Game")]
)
def test_a_broken_plugin_is_named_and_the_rest_work(install, value, problem):
    install("odd", value, "turnwire.games")
    with pytest.raises(Failure, match=f"game odd {problem}"):
        plugins.game("odd")
    assert {"gomoku", "kierki", "sheep"} <= set(plugins.games_with_engines())
    assert "odd" not in plugins.games_with_engines()


def test_a_second_plugin_does_not_replace_the_first(install):
    install("pipe", "turnwire.codecs.json:CODEC")
    with pytest.raises(Failure, match="several plugins"):
        plugins.codec("pipe")
