from importlib import metadata

import pytest

import turnwire.adapters
import turnwire.codecs
from turnwire.gateway import plugins
from turnwire.gateway.errors import Failure, UsageError


@pytest.fixture
def install(monkeypatch):
    def add(name, value, group="turnwire.codecs"):
        points = metadata.EntryPoints(
            [*plugins._installed(), metadata.EntryPoint(name, value, group)]
        )
        monkeypatch.setattr(plugins, "_installed", lambda: points)

    return add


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


def test_exports_are_chosen_on_purpose():
    assert " ".join(turnwire.codecs.__all__) == (
        "Catalogue Codec Decoder Encoder Limits Message ProtocolError line_codec"
    )
    assert " ".join(turnwire.adapters.__all__) == (
        "BadMove Close Console Fail Finish Game GameProtocol Host HostAction HostOptions MoveDesk "
        "Notice Seat SeatAction SeatOptions Send SetTimer SetupError Stop TellBot TellServer "
        "conversation move_values whole_number"
    )
