"""`--position` in games that are a Rules class."""

import gzip
import json

import pytest

from tests.support.reviewed import verified
from tests.support.rules import CARDS, DICE, GRID, NIM, recorded_game
from turnwire.gateway.bot import GatewayError, load_position
from turnwire.gateway.commands.turnwire import main


def block(folder, fields):
    (folder / "position.txt").write_text(f"BEGIN|GameState\nPOSITION|{fields}\nEND|GameState\n")
    return folder / "position.txt"


@pytest.mark.parametrize(
    "game",
    [
        NIM,
        DICE,
        GRID,
        pytest.param("openspiel:pig(winscore=9)", marks=pytest.mark.needs_package("pyspiel")),
    ],
)
def test_a_game_goes_on_from_a_recording_and_verifies(game, tmp_path):
    first, second = tmp_path / "first.jsonl.gz", tmp_path / "second.jsonl.gz"
    first.write_bytes(recorded_game(game, flags=["--seed", 1]).recording)
    played = recorded_game(game, flags=["--seed", 2, "--position", first, "--from-turn", 2])
    second.write_bytes(played.recording)
    positions = [load_position(str(game), *at) for at in [(first, 0), (first, 2), (second, 0)]]
    assert positions[0] != positions[1] == positions[2]
    assert verified(gzip.decompress(played.recording)).results == 1


def test_the_header_s_position_is_verified_and_a_client_needs_none(tmp_path, capfd):
    flags = ["--seed", 1, "--position", block(tmp_path, "sticks:99;player:TWO")]
    header, rest = gzip.decompress(recorded_game(NIM, flags=flags).recording).split(b"\n", 1)
    assert verified(
        json.dumps(json.loads(header) | {"options": {}, "seed": None}).encode() + b"\n" + rest
    ).results
    (tmp_path / "wrong.jsonl").write_bytes(
        header.replace(b"sticks:99", b"sticks:98") + b"\n" + rest
    )
    assert main(["verify", str(tmp_path / "wrong.jsonl"), "--protocol", str(NIM)]) == 1
    assert "the state of turn 0 is not what the rules give" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("game", "fields", "why"),
    [
        (NIM, "sticks:0;player:ONE", "the game is over"),
        (NIM, "sticks:-1;player:ONE", "ONE has no move"),
        (NIM, "sticks:many;player:ONE", "does not fit the game: Expected `int`"),
        (NIM, "sticks:3", "missing required field `player`"),
        (NIM, "sticks:3;player:ME", "not one of the seats"),
        (NIM, "sticks:3;player:ONE;stones:1", "has no field stones"),
        (CARDS, "player:ONE", "Rules classes that hide nothing"),
    ],
)
def test_a_position_is_refused_with_the_reason(game, fields, why, tmp_path):
    with pytest.raises(GatewayError, match=why):
        load_position(str(game), block(tmp_path, fields))
