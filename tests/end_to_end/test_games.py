"""`turnwire play` for every game, with bots, the built-in player and a person."""

import re
import socket
import subprocess
import sys

import pytest

from tests.support.captures import KEPT, read_entries, stream
from tests.support.programs import RANDOM_BOT, TURNWIRE, play_first_moves, python_bot, run
from tests.support.rules import NIM
from tests.support.scripts import TODAY_OPENING, room

DEALS = KEPT / "kierki/wrong.deals.txt"
SHAPE = (
    r"(//.*\n)?BEGIN\|Game\nWELCOME\|game:\w+;seat:\w+.*\n(BEGIN\|Board\n(NODE.*\n)+END\|Board\n)?"
    r"(BEGIN\|GameState\nCURRENT\|turn:\d+;player:\w+\n((?!END)[A-Z]+\|.+\n)+END\|GameState\n"
    r"(BEGIN\|LegalMoves\n(MOVE\|.+\n)+END\|LegalMoves\nMOVE_REQUEST\|\n)?)+"
    r"BEGIN\|Result\n(FRAGMENT.*\n)+(SCORE.*\n)+(WINNER.*\n)?OUTCOME\|result:(win|loss|draw);.*\n"
    r"END\|Result\nEND\|Game\n(CLOSING SOCKET!\n)?"
)


@pytest.mark.parametrize(
    ("game", "seat"), [("sheep", "BLUE"), ("kierki", "S"), ("gomoku", "white"), ("gomoku", "black")]
)
def test_one_bot_has_the_same_conversation_in_every_game(stage, game, seat):
    port = stage.turnwire(
        "play", game, "--listen", 0, "--seed", 3, "--seat", seat, "--no-timeout"
    ).port
    text = play_first_moves(stage.connect(port))
    assert re.fullmatch(SHAPE, text)
    assert set(re.findall(r"player:(\w+)\n(?:(?!CURRENT).*\n)*?MOVE_REQUEST", text)) == {seat}
    assert text == play_first_moves(stage.connect(port))


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def test_the_original_kierki_clients_flags(stage):
    server = stage.turnwire(
        "serve", "kierki", "-f", DEALS, "-p", 0, "-t", 30, stdout=subprocess.DEVNULL
    )
    play = ("play", "kierki", "-h", "localhost", "-p", server.port)
    families = ("-4", "-6" if has_ipv6() else "-4")
    automatic = [
        stage.turnwire(*play, seat, family, "-a")
        for seat, family in zip(("-N", "-W"), families, strict=True)
    ]
    bots = [
        stage.turnwire(*play, "-N", "-E", "--", *RANDOM_BOT),
        stage.turnwire(*play, "-S", "--", *RANDOM_BOT),
    ]
    assert [program.status() for program in (*automatic, *bots, server)] == [0] * 5
    assert (" for E " in bots[0].log, bots[0].process.stdout.read()) == (True, b"")
    for program, family, seat in zip(automatic, families, b"NW", strict=True):
        log = program.process.stdout.read().splitlines()
        assert log[0].startswith(b"[::1:" if family == "-6" else b"[127.0.0.1:")
        assert (log[0][-4:], b"] TOTAL" in log[-1]) == (b"IAM%c" % seat, True)


def test_a_wrong_deal_file_stops_everything_at_once(tmp_path):
    (tmp_path / "d").write_text("2N\n2D\n")
    for command in ("serve", "play"):
        done = run([*TURNWIRE, command, "kierki", "-f", tmp_path / "d"])
        [line] = done.stderr.splitlines()
        assert (done.returncode, line.endswith("line 2: N has 1 cards, not 13")) == (1, True)


def test_a_kierki_opponent_that_crashes_does_not_leave_the_table_waiting():
    opponent = f'"{sys.executable}" -c "1/0"'
    done = run([*TURNWIRE, "play", "kierki", "--opponent", opponent, "--", *RANDOM_BOT])
    assert (done.returncode, "left the game" in done.stderr) == (1, True)


def test_gomoku_bots_that_start_together_all_find_an_opponent(stage):
    server = stage.turnwire("serve", "gomoku", "--listen", 0)
    port = stage.turnwire("play", "gomoku", "-p", server.port, "--listen", 0).port
    bots = [stage.start(*RANDOM_BOT, port) for _ in range(6)]
    assert [bot.status() for bot in bots] == [0] * 6


@pytest.mark.parametrize("game", ["gomoku", "jaipur", NIM])
def test_the_server_logs_the_ending_that_a_player_logs(stage, game):
    server = stage.turnwire("serve", game, "--listen", 0, "--seed", 1, "--no-timeout")
    leaves = "import sys; any(line.startswith('MOVE_REQUEST') for line in sys.stdin)"
    play = ("play", game, "-p", server.port)
    stayer = stage.turnwire(*play, "--", *RANDOM_BOT)
    stage.turnwire(*play, "--", *python_bot(leaves))
    seat, cause = stayer.says(r"game over: win for (\w+) \((.*)\) Scores").groups()
    assert server.says("is over: (.*)")[1] == f"{seat} wins; {cause}"


def test_sheep_in_pipe_lines_for_a_proxy_to_translate(stage):
    server = stage.turnwire("serve", "sheep", "--listen", 0, "--format", "pipe", "--no-timeout")
    flags = (
        "--connect",
        f"localhost:{server.port}",
        "--server-format",
        "pipe",
        "--format",
        "native",
    )
    port = stage.turnwire("proxy", "socha", *flags, "--listen", 0).port
    players = [stage.proxy("-p", port, "--", *RANDOM_BOT) for _ in range(2)]
    assert [player.status() for player in players] == [0, 0]


@pytest.mark.parametrize(
    ("game", "pattern", "typed"),
    [
        ("sheep", r"sheep:(\d+);target:(\d+)", r"\1 \2"),
        ("gomoku", r"x:(\d+);y:(\d+)", r"\1, \2"),
        ("kierki", r"card:(\w+)", r"!\1"),
    ],
)
def test_a_person_plays_a_whole_game_and_may_mistype_often(tmp_path, game, pattern, typed):
    command = [*TURNWIRE, "play", game, "--seed", 1]
    bot = run([*command, "--no-timeout", "--record", tmp_path / "r", "--", *RANDOM_BOT])
    moves = stream(read_entries(tmp_path / "r"), "client", "bot").decode().replace("\r", "")
    lines = "MOVE|no:move\n" * 5 + "what\n" + re.sub(rf"MOVE\|{pattern}", typed, moves)
    person = run([*command, "--human"], input=lines)
    assert (person.returncode, person.stderr) == (0, bot.stderr.splitlines(keepends=True)[-1])
    assert person.stdout.count("A correct example: ") == 5
    assert re.search(r"(You win|You lose|It is a draw)\.\n\Z", person.stdout)
    assert "|" not in person.stdout


def test_cards_and_tricks():
    typed = "cards\ntricks\n!3c\n!AS\n!KC\ntricks\n"
    done = run([*TURNWIRE, "play", "kierki", "-N", "-f", DEALS, "--human"], input=typed)
    lines = done.stdout.splitlines()
    assert "2D, 4H, 5C, 8D, 5H, 2H, AS, JD, QH, QC, 8H, 8C, KC" in lines
    assert "3C is not in your hand. A correct example: !2D" in lines
    taken = next(line for line in lines if line.startswith("N takes trick 1: AS, "))
    assert (taken.partition(": ")[2] in lines, done.returncode) == (True, 1)


def test_a_person_in_an_unknown_season(stage):
    person = stage.turnwire(
        "play", "socha", "-p", stage.port, "-4", "--human", stdin=subprocess.PIPE
    )
    person.process.stdin.write(b"to.x:1\n")
    person.process.stdin.flush()
    server = stage.accept()
    server.send(TODAY_OPENING.replace('"state"', '"a&#xa;b"'))
    assert "<to><x>1</x></to>" in server.through("</room>")
    server.send(room('<data class="result"><winner team="ONE"/></data>'))
    assert person.status() == 0
    assert rb"state class:a\nb;" in person.process.stdout.read()
