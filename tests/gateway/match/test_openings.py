import importlib.util
import json
import sys

import pytest

from tests.support.captures import DATA
from tests.support.programs import ROOT, XML_PROXY
from turnwire.gateway.commands.turnwire import main
from turnwire.gateway.errors import Failure

from .support import GAMES, GREEDY, PATIENT, RANDOM, bot, bot_words, command, play, recorded

OPENING = (*PATIENT, "--opening-moves", 4, "--export", "-", "--record-all", "--out", "-")
SHORT = {"jaipur": ("--turn-limit", 12), "poker": ("--hands", 3)}


def rows_of(played):
    return list(map(json.loads, played.positions.splitlines()))


def opening_of(played):
    return [(row["seat"], row["move"]) for row in rows_of(played) if row["opening"]]


def output_of(capfd, *words):
    assert main(list(map(str, words))) == 0, capfd.readouterr()
    return capfd.readouterr().out


@pytest.mark.parametrize("game", GAMES)
def test_a_game_with_an_opening_verifies_and_replays(game, tmp_path, capfd):
    [played] = play(game, bot(), flags=(*OPENING, *SHORT.get(game, ())))
    rows, seat = rows_of(played), played.result.seats[0].seat
    assert played.result.forfeit is None
    assert [row["opening"] for row in rows] == [True] * 4 + [False] * (played.result.moves - 4)
    own = [row for row in rows[4:] if row["seat"] == seat]
    assert recorded(played, "server", "bot").count("MOVE_REQUEST") == len(own)
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    output_of(capfd, "verify", path)
    output_of(capfd, "replay", path, "--conn", 0, "--", *bot_words())
    assert f"{len(own)} move" in output_of(capfd, "show", path, "--summary", "--conn", 0)


def test_an_opening_belongs_to_its_round():
    games = play("gomoku", GREEDY, RANDOM, games=4, flags=OPENING)
    first, second, third, fourth = map(opening_of, games)
    assert first == second != third == fourth


@pytest.mark.parametrize("client", ["xml_proxy", "socha"])
def test_a_contest_client_gets_the_same_opening(client, stage, tmp_path, capfd, monkeypatch):
    # Should the match's flags not arrive, it knocks at the test's port and not at the usual one.
    address = ["--host", "127.0.0.1", "--port", stage.port]
    first_move = bot_words("each=move = moves[0]")
    game, words = "piranhas", [*XML_PROXY, *address, "--", *first_move]
    if client == "socha":
        if not importlib.util.find_spec("socha"):
            pytest.skip("socha is not installed")
        monkeypatch.chdir(ROOT)
        monkeypatch.setenv("NO_COLLECT", "1")
        game, words = "blokus", [sys.executable, "-m", "tests.support.socha_client", *address]
    seats = ["socha:" + command(*words)] * (2 if client == "xml_proxy" else 1)
    [played] = play(game, *seats, flags=OPENING)
    assert played.result.forfeit is None
    assert opening_of(played) == opening_of(play(game, RANDOM, flags=OPENING)[0])
    rows = rows_of(played)
    assert rows[4]["move"]["data"].keys() == rows[0]["move"]["data"].keys()
    own = [row for row in rows[4:] if row["seat"] == "ONE"]
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    output_of(capfd, "verify", path)
    assert f"{len(own)} move" in output_of(capfd, "show", path, "--summary", "--conn", 0)
    if client == "xml_proxy":
        output_of(capfd, "replay", path, "--conn", 0, "--", *first_move)


def test_the_contests_own_client_plays_on_from_a_position(stage, tmp_path, capfd, monkeypatch):
    if not importlib.util.find_spec("socha"):
        pytest.skip("socha is not installed")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("NO_COLLECT", "1")
    address = ["--host", "127.0.0.1", "--port", stage.port]
    client = "socha:" + command(sys.executable, "-m", "tests.support.socha_client", *address)
    position = (
        "--position",
        DATA / "captures/socha/official-blokus-replay.xml.gz",
        "--from-turn",
        55,
    )
    [played] = play("blokus", client, flags=(*OPENING, "--opening-moves", 1, *position))
    rows = rows_of(played)
    assert played.result.forfeit is None
    assert rows[0]["state"]["data"]["#lines"][0]["data"] == {"turn": 55, "player": "TWO"}
    assert (rows[1]["seat"], rows[1]["opening"]) == ("ONE", False)
    (path := tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    assert "Not checked" not in output_of(capfd, "verify", path)


def test_an_opening_that_ends_the_game_is_refused(monkeypatch):
    monkeypatch.setattr("turnwire.gateway.match.opening._TRIES", 2)
    with pytest.raises(Failure, match="all ended within 200 moves; lower --opening-moves"):
        play("piranhas", RANDOM, flags=("--opening-moves", 200))
