"""Poker over plain lines."""

import json
import sys

import pytest

from tests.support import captures
from tests.support.programs import RANDOM_BOT, TURNWIRE, play_first_moves, run


def turnwire(*words, **options):
    return run([*TURNWIRE, *words], **options)


def test_a_table_of_four_is_played_verified_and_replayed(stage, tmp_path):
    file = tmp_path / "game.jsonl"
    rules = ["--players", 4, "--seat", "P3", "--blinds", 10, "--hands", 12, "--seed", 5]
    gateway = stage.turnwire(
        "play", "poker", *rules, "--no-timeout", "--listen", 0, "--record", file
    )
    read = play_first_moves(stage.connect(gateway.port))
    assert (read.count("SCORE|cause:REGULAR"), "ERROR" in read) == (4, False)
    gateway.says("game over")
    assert "1 result" in turnwire("verify", file).stdout
    assert "Cards of P3" in turnwire("show", file, "--turn", 2).stdout
    replay = stage.turnwire("replay", file, "--listen", 0, "--timeout", 60)
    again = stage.turnwire("play", "poker", "--connect", f"127.0.0.1:{replay.port}", "--listen", 0)
    assert play_first_moves(stage.connect(again.port)).endswith(read[read.index("BEGIN|Result") :])
    assert replay.status() == 0


def test_serve_takes_our_seats_and_an_audience(stage, tmp_path):
    file = tmp_path / "served.jsonl"
    flags = ["-c", 50, "--players", 2, "--hands", 4, "--no-timeout", "--seed", 1]
    dealer = stage.turnwire("serve", "poker", *flags, "--record", file)
    audience = stage.connect(dealer.port)
    audience.send("WATCH\r\n")
    assert audience.through("\n") == "Game started, waiting for players\n"
    play = ["play", "poker", "--connect", f"127.0.0.1:{dealer.port}"]
    players = [stage.turnwire(*play, "-a"), stage.turnwire(*play, "--", *RANDOM_BOT)]
    watched = audience.rest().splitlines()
    assert (watched[0], watched[-1]) == ("DEALING bot bot2", "Game Over")
    assert [program.status() for program in (dealer, *players)] == [0, 0, 0]
    assert "Not checked" not in (verified := turnwire("verify", file)).stdout
    assert verified.returncode == 0
    again = stage.turnwire("serve", "poker", *flags)
    replayed = turnwire("replay", file, "--connect", f"127.0.0.1:{again.port}", "--timeout", 60)
    assert replayed.returncode == 0, replayed


def test_a_person_plays():
    typed = "call\n" * 20
    done = turnwire("play", "poker", "--human", "--hands", 1, "--seed", 1, input=typed)
    assert (done.returncode, "Final chips: P1" in done.stdout) == (0, True)


def test_a_dealer_without_players_quits():
    done = turnwire("serve", "poker", "-w", 0.1)
    assert (done.returncode, "no player joined within 0.1 s" in done.stderr) == (1, True)


def test_a_capture_converts_there_and_back_and_still_verifies(tmp_path):
    there, back = tmp_path / "json.jsonl", tmp_path / "native.jsonl"
    turnwire("convert", captures.kept("poker/heads-up"), "--to", "json", "-o", there)
    turnwire("convert", there, "--to", "native", "-o", back)
    texts = "".join(json.loads(line).get("text", "") for line in back.read_text().splitlines())
    assert texts.count("<body>WINNER bob@localhost 2000</body>") == 6
    for file in (there, back):
        assert "1 game, 26 moves" in turnwire("verify", file).stdout


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("play poker --jid alice", "'alice' is not an account"),
        ("play poker --jid alice@localhost", "give the password of alice@localhost"),
        ("play poker --password x", "name your account with --jid"),
        ("play poker --players 24", "from 2 to 23"),
        ("play poker --seat P3", "only P1, P2"),
        ("serve poker -d dealer@localhost --listen 0", "neither listens"),
        ("proxy poker", "--connect"),
    ],
)
def test_wrong_usage(words, error):
    done = turnwire(*words.split())
    assert (done.returncode, error in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "works"),
    [
        ("list", True),
        ("play kierki -a", True),
        ("play poker -a --hands 5", True),
        ("proxy poker --jid a@localhost --password x", False),
    ],
)
def test_only_xmpp_needs_the_extra(words, works):
    code = (
        "import runpy, sys; sys.modules.update(scramp=None);"
        "runpy.run_module('turnwire.gateway', run_name='__main__')"
    )
    done = run([sys.executable, "-c", code, *words.split()])
    assert (done.returncode, "broken" in done.stdout) == (0 if works else 1, False)
    assert ('pip install "turnwire[poker]"' in done.stderr) != works
