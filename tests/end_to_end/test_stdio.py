import os
import subprocess

import pytest

from tests.support.programs import RANDOM_BOT, XML_PROXY, play_first_moves, posix_only, run

LOCAL = [*XML_PROXY, "--engine", "sheep", "--seed", 5, "--no-timeout"]


@pytest.fixture
def known_game(stage):
    """A whole game's conversation, and the moves that lead to it."""
    text = play_first_moves(stage.connect(stage.start(*LOCAL, "--pp", 0).port))
    return text, [part.partition("\n")[0] for part in text.split("BEGIN|LegalMoves\n")[1:]]


def test_a_bot_on_pipes(stage):
    proxy = stage.start(*LOCAL, "--stdio", stdin=subprocess.PIPE)
    bot = subprocess.run(
        RANDOM_BOT, stdin=proxy.process.stdout, stdout=proxy.process.stdin, timeout=60
    )
    assert (bot.returncode, proxy.status()) == (0, 0)
    assert "game over" in proxy.log


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_moves_from_a_file_and_the_conversation_to_a_file(stage, known_game, tmp_path, encoding):
    text, moves = known_game
    (tmp_path / "in").write_bytes("\r\n".join(["# my game", *moves]).encode(encoding))
    with open(tmp_path / "in", "rb") as stdin, open(tmp_path / "out", "wb") as stdout:
        assert stage.start(*LOCAL, "--stdio", stdin=stdin, stdout=stdout).status() == 0
    assert (tmp_path / "out").read_bytes().decode() == text


def test_too_few_moves_from_a_pipe(known_game):
    _, moves = known_game
    done = run([*LOCAL, "--stdio"], input="\n".join(moves[:3]) + "\n")
    assert (done.returncode, done.stdout.count("MOVE_REQUEST")) == (1, 4)
    assert f"ran out before the game was over. Last move sent: {moves[2]}" in done.stderr


def test_no_input_at_all():
    done = run([*LOCAL, "--stdio"])
    assert done.returncode == 1
    assert "ERROR|" in done.stdout
    assert "END|Game\n" in done.stdout


def test_output_that_nobody_reads(stage):
    proxy = stage.start(*LOCAL, "--stdio", stdin=subprocess.PIPE)
    proxy.process.stdout.close()
    assert proxy.status() == 1
    assert "closed the gateway's stdin or stdout" in proxy.log


@posix_only
def test_a_terminal_stays_blocking(stage, known_game):
    keyboard, terminal = os.openpty()
    with open(keyboard, "r+b", buffering=0) as person, open(terminal, "rb"):
        proxy = stage.start(*LOCAL, "--stdio", stdin=terminal, stdout=terminal)
        moves = iter(known_game[1])
        while (line := person.readline().strip()) != b"END|Game":
            if line == b"MOVE_REQUEST|":
                assert os.get_blocking(terminal)
                person.write(next(moves).encode() + b"\n")
        assert (proxy.status(), list(moves)) == (0, [])
