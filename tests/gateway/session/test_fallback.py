import contextlib
import re

import pytest
import trio

from tests.support.scripts import (
    JOINED,
    OPENING,
    REQUEST,
    RESULT,
    STATE,
    TODAY_OPENING,
    TODAY_REQUEST,
    WELCOME,
    today_state,
)
from tests.support.timed import wire
from turnwire.adapters import kierki, socha
from turnwire.adapters.seat import SeatOptions
from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.formats import Format
from turnwire.gateway.recording.tap import Tap, Traffic
from turnwire.gateway.session.bot_side import SessionSetup
from turnwire.gateway.session.endpoints import SocketBot
from turnwire.gateway.session.session import AbortRequest, run_session

FIRST_LEGAL = (4, 2)
TURN = STATE + REQUEST
UNREADABLE_TURN = TURN.replace('<die value="', '<die value="x')
BAD_MOVE = "MOVE|sheep:1;target:14\n"


def move(sheep):
    """Legal for each of the sheep 4, 5 and 6."""
    return f"MOVE|sheep:{sheep};target:2\n"


class Game:
    def __init__(self, far_end):
        self.bot, self.server = far_end(), far_end()
        self.log, self.finished = [], None

    def said(self, words):
        return [pytest.approx(time) for time, text in self.log if words in text]

    async def next_move(self):
        """What the server gets, and when."""
        found = re.search(r'sheep="(\d+)" target="(\d+)"', await self.server.through("</room>"))
        return (int(found[1]), int(found[2])), pytest.approx(trio.current_time())

    async def finish(self):
        await self.server.send(RESULT)
        assert "<room" not in await self.server.through("</protocol>")
        await trio.sleep(30)
        return self.finished

    async def run(self, game, after, legal_moves, on_stdio):
        async def connect():
            return self.server.near

        bot, protocol = SocketBot(self.bot.near), game.protocol
        bot.may_be_script = on_stdio
        native = Format(protocol.native_format, plugins.codec(protocol.native_format), Limits())
        self.finished = await run_session(
            game.seat(SeatOptions(str, 2.0, legal_moves)),
            bot,
            connect,
            Tap(Traffic(), 0),
            SessionSetup(
                protocol=protocol,
                bot_format=wire("pipe"),
                server_format=native,
                move_time=2.0,
                fallback_after=after,
            ),
            lambda text: self.log.append((trio.current_time(), text)),
            AbortRequest(),
        )


@contextlib.asynccontextmanager
async def playing(
    far_end, opening=OPENING, of=socha.SHEEP, after=1.5, legal_moves=True, on_stdio=False
):
    game = Game(far_end)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(game.run, of, after, legal_moves, on_stdio)
        await game.server.send(opening)
        yield game
        nursery.cancel_scope.cancel()


async def test_a_bot_in_time_is_left_alone(clock, far_end):
    async with playing(far_end) as game:
        await trio.sleep(1.4)
        await game.bot.send(move(5))
        assert await game.next_move() == ((5, 2), 1.4)
        await trio.sleep(10)
        assert await game.finish()
        assert game.said("fallback") == []


@pytest.mark.parametrize("legal_moves", [True, False])
async def test_a_late_bot_gets_a_legal_move_played_for_it(clock, far_end, legal_moves):
    async with playing(far_end, legal_moves=legal_moves) as game:
        assert await game.next_move() == (FIRST_LEGAL, 1.5)
        await trio.sleep(1)
        await game.bot.send(move(5))
        await trio.sleep(1)
        assert await game.finish()
        assert game.said("fallback: the bot has not moved within 1.5 s") == [1.5]
        assert (game.said("too late"), game.said("used up")) == ([2.5], [])


@pytest.mark.parametrize("on_stdio", [False, True])
async def test_every_late_answer_is_dropped_until_the_bot_has_caught_up(clock, far_end, on_stdio):
    async with playing(far_end, on_stdio=on_stdio) as game:
        for late_answers in ("", "", move(5) + BAD_MOVE, move(5)):
            await game.bot.send(late_answers)
            assert (await game.next_move())[0] == FIRST_LEGAL
            await game.server.send(TURN)
            await trio.sleep(0.1)
        await game.bot.send(move(5) + move(6))
        assert await game.next_move() == ((6, 2), 6.1)
        assert (len(game.said("too late")), game.said("refused")) == (4, [])


async def test_a_refused_move_does_not_restart_the_clock(clock, far_end):
    async with playing(far_end) as game:
        await trio.sleep(1)
        await game.bot.send(BAD_MOVE)
        assert await game.next_move() == (FIRST_LEGAL, 1.5)
        await game.server.send(TURN)
        await trio.sleep(0.1)
        await game.bot.send(move(5) + move(6))
        assert await game.next_move() == ((6, 2), 1.6)


async def test_a_move_that_the_server_refuses_is_followed_by_another_at_once(clock, far_end):
    deal = "DEAL1N2C3C4C5C6C7C8C9C10CJCQCKCAC\r\nTRICK1\r\n"
    async with playing(far_end, deal, of=kierki.GAME) as game:
        await game.server.through("TRICK12C\r\n")
        await game.server.send("WRONG1\r\n")
        await game.server.through("TRICK13C\r\n")
        assert game.said("fallback") == [1.5, 1.5]


@pytest.mark.parametrize("bad_move", [BAD_MOVE, "MOVE|nonsense\n"])
async def test_a_third_bad_move_is_replaced_and_no_answer_is_owed(clock, far_end, bad_move):
    async with playing(far_end) as game:
        await game.bot.through("MOVE_REQUEST|\n")
        await game.bot.send(bad_move * 3)
        assert await game.next_move() == (FIRST_LEGAL, 0)
        await game.server.send(TURN)
        await trio.sleep(0.1)
        await game.bot.send(move(6))
        assert await game.next_move() == ((6, 2), 0.1)
        assert game.said("third bad move") == [0]


@pytest.mark.parametrize("heard", [0, 2, 4], ids=["before the game", "between turns", "when asked"])
async def test_the_game_goes_on_without_a_bot_that_is_gone(clock, far_end, heard):
    script = [JOINED, WELCOME, STATE, REQUEST]
    async with playing(far_end, "".join(script[:heard])) as game:
        await trio.sleep(1)
        await game.bot.transport.close_output()
        if heard < len(script):
            await trio.sleep(60)
            await game.server.send("".join(script[heard:]))
        asked = trio.current_time()
        assert await game.next_move() == (FIRST_LEGAL, asked)
        await trio.sleep(60)
        await game.server.send(TURN)
        assert await game.next_move() == (FIRST_LEGAL, asked + 60)
        assert await game.finish()
        assert (game.said("the gateway plays on"), game.said("hint: the bot")) == ([1], [])


async def test_the_game_goes_on_without_a_bot_that_floods(clock, far_end):
    async with playing(far_end) as game:
        await game.bot.send("x" * 2_000_000)
        assert await game.next_move() == (FIRST_LEGAL, 0)
        assert await game.finish()
        assert game.said("too large")


async def test_a_bot_that_does_not_read_does_not_hold_up_the_server(clock, far_end):
    async with playing(far_end, JOINED + WELCOME) as game:
        with trio.fail_after(1):
            await game.server.send(STATE * 1000 + REQUEST)
        assert await game.next_move() == (FIRST_LEGAL, 0)
        assert await game.finish()
        assert game.said("stopped reading; the gateway plays on") == [0]


@pytest.mark.parametrize(
    ("opening", "turn", "of"),
    [
        (TODAY_OPENING, today_state() + TODAY_REQUEST, socha.ANY_SEASON),
        (JOINED + WELCOME + UNREADABLE_TURN, UNREADABLE_TURN, socha.SHEEP),
    ],
    ids=["no engine", "an engine that does not fit"],
)
async def test_without_legal_moves_it_says_so_once_and_early(clock, far_end, opening, turn, of):
    async with playing(far_end, opening, of) as game:
        await trio.sleep(5)
        await game.bot.send(move(6))
        assert re.search(r'sheep(="|>)6', await game.server.through("</room>"))
        await game.server.send(turn)
        await trio.sleep(5)
        await game.bot.transport.close_output()
        await trio.sleep(30)
        assert (game.said("fallback"), game.finished) == ([0], False)


@pytest.mark.parametrize(("written", "hint"), [("", "flushed"), ("MOVE|sheep:4", "no newline")])
async def test_an_early_fallback_does_not_hide_the_hints(clock, far_end, written, hint):
    async with playing(far_end, after=0.2) as game:
        await game.bot.send(written)
        await trio.sleep(5)
        assert game.said("hint") == game.said(hint) == [0.2]


async def test_a_contradicted_engine_still_stands_in_and_says_so_once(clock, far_end):
    out_of_turn = TURN.replace('currentPlayer="RED"', 'currentPlayer="BLUE"')
    async with playing(far_end, JOINED + WELCOME + out_of_turn) as game:
        await trio.sleep(5)
        await game.bot.send(move(6))
        assert await game.next_move() == ((6, 2), 5)
        for when in (6.5, 8):
            await game.server.send(TURN)
            assert await game.next_move() == (FIRST_LEGAL, when)
        assert (game.said("cannot help"), game.said("may be illegal")) == ([0], [5])
