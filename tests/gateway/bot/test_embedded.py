import re
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.programs import RANDOM_BOT, ROOT, TIMEOUT, Peer, play_first_moves
from turnwire.gateway import plugins
from turnwire.gateway.bot import Bot, Gateway, GatewayError

SHEEP = ["--engine", "sheep", "--seed", 1, "--no-timeout"]


class FirstMove(Bot):
    result = None

    def move_requested(self):
        assert self.refusal is None
        return self.legal_moves[0]

    def game_ended(self, result):
        self.result = result


class Spinning(Bot):
    def __init__(self):
        self.began, self.ended = threading.Event(), threading.Event()

    def move_requested(self):
        try:
            self.began.set()
            while True:
                pass
        finally:
            self.ended.set()


def play(flags, bot=None):
    with Gateway(flags, bot) as gateway:
        assert gateway.port is None
        return gateway.wait(5 * TIMEOUT)


@pytest.mark.parametrize("game", plugins.games_with_engines())
def test_one_class_plays_every_game(game):
    bot = FirstMove()
    result = play([game, "--seed", 1, "--no-timeout"], bot)
    assert (result, bot.game) == (bot.result, game)
    assert (result.outcome == "win") == (result.winner == bot.seat)


@pytest.mark.parametrize("game", ["blokus", "piranhas", "sheep", "gomoku", "jaipur"])
def test_positions_have_what_the_manual_promises_and_agree_with_the_lines(game):
    manual = (ROOT / "docs/python-bots.md").read_text(encoding="utf-8")
    board, move, position = re.search(rf"(?m)^\| `{game}` \|(.*)\|(.*)\|(.*)\|", manual).groups()

    class Probe(Bot):
        def move_requested(self):
            first = self.legal_moves[0]
            assert (self.position.player, self.position.winner) == (self.seat, None)
            assert self.position.after(first) != self.position
            assert all(hasattr(self.board, name) for name in re.findall(r"board\.(\w+)", board))
            assert all(hasattr(first, name) for name in re.findall(r"`(\w+)", move))
            assert all(hasattr(self.position, name) for name in re.findall(r"`(\w+)", position))
            return first

        def game_ended(self, result):
            self.ending = (self.position.is_over, self.position.winner)

    bot = Probe()
    result = play([game, "--seed", 2, "--no-timeout"], bot)
    assert bot.ending == (True, result.winner)


def test_it_runs_from_any_thread_side_by_side_and_leaves_signals_alone():
    before = signal.getsignal(signal.SIGINT)
    with ThreadPoolExecutor() as pool:
        games = [pool.submit(play, SHEEP, FirstMove()) for _ in range(2)]
        with_child = pool.submit(play, [*SHEEP, "--", *RANDOM_BOT])
    assert games[0].result() == games[1].result()
    assert set(with_child.result().scores) == {"RED", "BLUE"}
    assert signal.getsignal(signal.SIGINT) is before


@pytest.mark.parametrize("flags", [[*SHEEP, "--pp", 0], ["sheep", "--no-timeout", "--listen", 0]])
def test_it_tells_its_port_and_then_the_result(flags):
    with Gateway(flags) as gateway:
        with pytest.raises(TimeoutError):
            gateway.wait(0.01)
        heard = play_first_moves(Peer(socket.create_connection(("127.0.0.1", gateway.port))))
        assert f"OUTCOME|result:{gateway.wait(TIMEOUT).outcome}" in heard


def test_stopping_frees_the_port():
    with Gateway([*SHEEP, "--pp", 0]) as gateway:
        pass
    gateway.stop()
    socket.create_server(("127.0.0.1", gateway.port)).close()
    with pytest.raises(GatewayError, match="was stopped"):
        gateway.wait()


def test_stopping_ends_a_bot_that_thinks():
    bot = Spinning()
    with Gateway(SHEEP, bot) as gateway:
        assert bot.began.wait(TIMEOUT)
    assert bot.ended.wait(TIMEOUT)
    with pytest.raises(GatewayError, match="was stopped"):
        gateway.wait()


def test_what_keeps_it_from_starting_is_raised_by_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        gateway = Gateway([*SHEEP, "--pp", taken.getsockname()[1]])
        with pytest.raises(GatewayError, match="already in use"):
            gateway.start()
    with pytest.raises(GatewayError, match="unrecognized arguments: --nonsense"):
        Gateway([*SHEEP, "--nonsense"]).start()


def test_a_game_without_a_result_says_why(capsys):
    class Broken(Bot):
        def move_requested(self):
            return 1 / 0

    with pytest.raises(GatewayError, match="the bot crashed with ZeroDivisionError"):
        play(SHEEP, Broken())
    assert "return 1 / 0" in capsys.readouterr().err


def test_likely_slips_are_named():
    with pytest.raises(TypeError, match=r"\['--engine', 'sheep'\]"):
        Gateway("--engine sheep")
    with pytest.raises(TypeError, match="an instance"):
        Gateway(SHEEP, FirstMove)
    with pytest.raises(RuntimeError, match="not been started"):
        Gateway(SHEEP).wait()
