"""Jaipur through `serve`, `play` and `proxy`, and its recordings."""

import json
import re

import pytest

from tests.support.captures import read_entries, stream
from tests.support.programs import TURNWIRE, play_first_moves, python_bot, run
from turnwire.adapters.jaipur.notation import move_words, read_move
from turnwire.codecs import Message

SEED = 987654321987
FIRST_MOVE_BOT = python_bot("""
while (line := input()) != "END|Game":
    if line == "BEGIN|LegalMoves":
        move = input()
    elif line == "MOVE_REQUEST|":
        print(move, flush=True)
""")


def verdicts(path):
    """Of `verify` on the recording, and on one in which a card of one market is another."""
    text = path.read_text()
    place = list(re.finditer(r'market(\\":\[\\"|:|><string>)[dgsph]', text))[10].end()
    changed = path.with_name("changed.jsonl")
    changed.write_text(text[: place - 1] + "l" + text[place:])
    return [run([*TURNWIRE, "verify", file]) for file in (path, changed)]


@pytest.mark.parametrize(
    ("format", "rules"), [("native", "published"), ("pipe", "emulator"), ("xml", "published")]
)
def test_a_served_game_in_each_format_verifies(stage, tmp_path, format, rules):
    flags = ("--format", format, "--rules-of", rules, "--seed", SEED, "--record", tmp_path / "r")
    server = stage.turnwire("serve", "jaipur", "--listen", 0, *flags)
    flags = ("--connect", f"127.0.0.1:{server.port}", "--server-format", format)
    port = stage.turnwire("proxy", "jaipur", *flags, "--format", "native", "--listen", 0).port
    play = ("play", "jaipur", "--connect", f"127.0.0.1:{port}")
    automatic = stage.turnwire(*play, "-a")
    text = play_first_moves(stage.connect(stage.turnwire(*play, "--seat", "b", "--listen", 0).port))
    assert automatic.status() == 0
    assert ("win for A" in automatic.log) == ("OUTCOME|result:loss" in text)
    assert "WELCOME|game:jaipur;seat:B;timeLimit:60000\n" in text
    assert str(SEED).encode() not in stream(read_entries(tmp_path / "r"), "server")
    moves = int(re.findall(r"CURRENT\|turn:(\d+)", text)[-1])
    true, changed = verdicts(tmp_path / "r")
    assert (true.returncode, changed.returncode) == (0, 1)
    assert f"1 game, {moves} moves, {2 * moves + 2} states, 1 result" in true.stdout


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("jaipur") / "r"
    done = run([*TURNWIRE, "play", "jaipur", "--seed", 1, "--record", path, "-a"])
    assert done.returncode == 0
    return path


def test_one_seats_recording_verifies_and_is_drawn(played):
    true, changed = verdicts(played)
    assert (true.returncode, "1 result" in true.stdout, changed.returncode) == (0, True, 1)
    assert "Hand of A: [d] [g] [s] [h]" in run([*TURNWIRE, "show", played, "--turn", 0]).stdout


def test_a_recording_replays_to_its_bot_and_to_our_server(stage, tmp_path):
    flags = ("--seed", 4, "--turn-limit", 20)
    served = stage.turnwire("serve", "jaipur", "--listen", 0, *flags, "--record", tmp_path / "r")
    play = ("play", "jaipur", "--connect", f"127.0.0.1:{served.port}")
    first = stage.turnwire(*play, "--seat", "A", "--record", tmp_path / "a", "--", *FIRST_MOVE_BOT)
    assert [stage.turnwire(*play, "--seat", "B", "-a").status(), first.status()] == [0, 0]
    assert run([*TURNWIRE, "replay", tmp_path / "a", "--", *FIRST_MOVE_BOT]).returncode == 0
    for seed, status in ((4, 0), (5, 1)):
        port = stage.turnwire("serve", "jaipur", "--listen", 0, *flags, "--seed", seed).port
        done = run([*TURNWIRE, "replay", tmp_path / "r", "--connect", f"127.0.0.1:{port}"])
        assert done.returncode == status, done.stdout + done.stderr


def test_a_person_plays_a_whole_game_and_may_mistype_often(played):
    sent = stream(read_entries(played), "client").splitlines()[1:]
    moves = (move_words(read_move(Message(**json.loads(line)))) for line in sent)
    typed = "sell c 1\n" * 5 + "sell\nmoves\n" + "\n".join(moves)
    done = run([*TURNWIRE, "play", "jaipur", "--seed", 1, "--human"], input=typed)
    assert (done.returncode, done.stdout.count("camels cannot be sold")) == (0, 5)
    assert "take g, take h, camels, sell h 1, exchange ds gh" in done.stdout
    assert re.search(r"(You win|You lose)\.\n\Z", done.stdout)
