import contextlib
import socket

import pytest
import trio

from tests.support.scripts import GOOD_MOVE, JOINED, OPENING, REQUEST, RESULT, STATE, WELCOME
from tests.support.timed import wire
from turnwire.adapters.seat import SeatOptions
from turnwire.adapters.socha import PROTOCOL
from turnwire.gateway.errors import Failure
from turnwire.gateway.net import tcp
from turnwire.gateway.recording.tap import Tap, Traffic
from turnwire.gateway.session.bot_side import SessionSetup
from turnwire.gateway.session.endpoints import SocketBot
from turnwire.gateway.session.session import AbortRequest, run_session


class Game:
    def __init__(self, far_end):
        self.bot, self.server = far_end(), far_end()
        self.log, self.finished, self.ended_at = [], None, None

    def said(self, words):
        """When each line with these words was logged."""
        return [pytest.approx(time) for time, text in self.log if words in text]

    async def run(self):
        async def connect():
            return self.server.near

        self.finished = await run_session(
            PROTOCOL.seat(SeatOptions(str, 2.0)),
            SocketBot(self.bot.near),
            connect,
            Tap(Traffic(), 0),
            SessionSetup(
                protocol=PROTOCOL, bot_format=wire("pipe"), server_format=wire("xml"), move_time=2.0
            ),
            lambda text: self.log.append((trio.current_time(), text)),
            AbortRequest(),
        )
        self.ended_at = trio.current_time()


@contextlib.asynccontextmanager
async def playing(far_end, opening=OPENING):
    game = Game(far_end)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(game.run)
        await game.server.send(opening)
        yield game
        nursery.cancel_scope.cancel()


async def test_a_silent_bot_gets_the_flush_hint_at_half_time(clock, far_end):
    async with playing(far_end) as game:
        await trio.sleep(5)
        assert (game.said("flush"), game.said("used up its 2 s")) == ([1.0], [2.0])


async def test_a_missing_newline_is_named_and_the_move_waits_for_it(clock, far_end):
    async with playing(far_end) as game:
        await trio.sleep(0.5)
        await game.bot.send(GOOD_MOVE[:-1] + "1")
        await trio.sleep(1)
        assert game.said("hint") == game.said("no newline") == [0.8]
        await game.bot.send("2\n")
        assert 'target="12"' in await game.server.through("</room>")


async def test_a_bot_that_answers_gets_no_hints_however_it_cuts_its_lines(clock, far_end):
    async with playing(far_end) as game:
        for thinking in (0.1, 1.5):
            await trio.sleep(thinking)
            for piece in ("debug", " line\n", GOOD_MOVE, "\n"):
                await game.bot.send(piece)
                await trio.sleep(0.1)
            await trio.sleep(30)
            await game.server.send(STATE + REQUEST)
        assert game.said("hint") == game.said("used up") == []


async def test_a_bot_that_leaves_after_its_last_move_still_gets_its_result(clock, far_end):
    async with playing(far_end) as game:
        await game.bot.through("MOVE_REQUEST|\n")
        await game.bot.send(GOOD_MOVE + "\n")
        await game.bot.transport.close_output()
        await trio.sleep(2.5)
        await game.server.send(RESULT)
        await trio.sleep(20)
        assert game.finished


@pytest.mark.parametrize(
    ("opening", "later", "when"),
    [
        (JOINED, "", 1),
        (OPENING, "", 1),
        (JOINED + WELCOME, STATE + REQUEST, 2),
        (JOINED + WELCOME, STATE, 4),
    ],
    ids=["before the game", "when asked", "asked later", "never asked"],
)
async def test_a_bot_that_is_gone_ends_the_game(clock, far_end, opening, later, when):
    async with playing(far_end, opening) as game:
        await trio.sleep(1)
        await game.bot.transport.close_output()
        await trio.sleep(1)
        if later:
            await game.server.send(later)
        await trio.sleep(20)
        assert (game.finished, game.said("the bot closed its connection")) == (False, [when])


async def test_a_slow_bot_can_still_answer_and_read_the_result(clock, far_end):
    async with playing(far_end, OPENING + RESULT + "</protocol>") as game:
        await trio.sleep(8)
        await game.bot.send(GOOD_MOVE + "\n")
        assert "OUTCOME|result:loss" in await game.bot.through("END|Game\n")
        await trio.sleep(20)
        assert (game.finished, game.ended_at) == (True, 10.5)


async def test_a_bot_that_does_not_read_slows_the_server_and_loses_nothing(clock, far_end):
    async with playing(far_end, JOINED + WELCOME) as game:
        flood, sent = (STATE * 5000).encode(), 0
        while count := game.server.transport.send_now(flood[sent:][:65536]):
            sent += count
            await trio.testing.wait_all_tasks_blocked()
        assert sent < len(flood) / 2
        for _ in range(sent // len(STATE)):
            await game.bot.through("END|GameState")


async def test_a_bot_that_never_reads_does_not_keep_the_gateway_for_ever(clock, far_end):
    async with playing(far_end, JOINED + WELCOME + STATE * 400 + RESULT) as game:
        await trio.sleep(60)
        assert (game.finished, len(game.said("stopped reading"))) == (True, 1)


async def test_cancelling_tells_both_sides(clock, far_end):
    async with playing(far_end) as game:
        await trio.sleep(0.5)
    assert "ERROR|message:the gateway was stopped" in await game.bot.through("END|Game\n")
    assert await game.server.through("</protocol>") == "<protocol>\n<join/>\n</protocol>"


async def test_connecting_is_tried_for_a_bounded_time(clock):
    clock.autojump_threshold, said = 0.2, []
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Failure, match=r"gave up after 1 s\. Do this"):
            await tcp.connect(tcp.Address(*deaf.getsockname()), 1, said.append, "Do this")
    assert (trio.current_time(), len(said)) == (1, 1)


async def test_last_words_get_out_from_behind_a_backlog(clock, far_end):
    async def read_late():
        await trio.sleep(1.7)
        await game.bot.through("END|Game\n")

    async with trio.open_nursery() as nursery, playing(far_end, OPENING + STATE * 200) as game:
        nursery.start_soon(read_late)
        await trio.sleep(1)
    assert game.said("the gateway was stopped") == [1]
