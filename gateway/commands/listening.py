"""Listening for any number of clients: the limit of connections, and `play --listen`."""

import argparse
import gc
from collections.abc import Callable
from dataclasses import replace

import trio

from turnwire.adapters import conversation
from turnwire.adapters.options import whole_number
from turnwire.adapters.seat import Seat, SeatOptions

from ..log import Say
from ..net import tcp
from ..net.transport import SocketTransport
from ..recording.tap import Traffic
from ..server.admission import USUAL_CONNECTIONS, Admission, encoded, make_room
from ..server.drain import Drain
from ..session.endpoints import SocketBot
from ..session.seating import Local, Seating
from .arguments import Parser
from .common import USUAL_ADDRESS

# A full search for garbage stops every game. Python's usual first threshold is crossed by the
# objects of a few moves, which need no search; this one only by games that come and go.
_COLLECTOR_THRESHOLDS = (25_000, 1, 2)


def add_max_connections(parser: Parser) -> None:
    parser.add_argument(
        "--max-connections",
        type=whole_number(1, 1_000_000, "number"),
        metavar="N",
        help=f"refuse more clients at once ({USUAL_CONNECTIONS}, or what open files allow)",
    )


def new_admission(
    options: argparse.Namespace,
    files_each: int,
    refusal: Callable[[str], bytes],
    say: Say,
    probe_time: float = 0.0,
) -> Admission:
    """Also raises the limit of open files, and tunes the garbage collector."""
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    return Admission(make_room(options.max_connections, files_each, say), refusal, probe_time)


# A health check that joined a game would end it for whoever was waiting there.
_LONGEST_HEALTH_CHECK = 0.1


async def seat_many(
    seating: Seating, options: argparse.Namespace, traffic: Traffic, say: Say
) -> None:
    """Play a game for each bot that connects, until drained."""

    def refusal(reason: str) -> bytes:
        lines = [conversation.BEGIN_GAME, conversation.error(reason), conversation.END_GAME]
        return encoded(lines, seating.bot_format, conversation.catalogue({}))

    async def seat_one(bot: SocketTransport) -> None:
        def new_seat(seat_options: SeatOptions) -> Seat:
            seats.append(seating.new_seat(seat_options))
            return seats[-1]

        def has_begun() -> bool:
            return any(seat.has_begun for seat in seats)

        seats: list[Seat] = []
        tap = traffic.new_tap(bot_leg=True)
        with trio.CancelScope() as stay, drain.watching(has_begun, stay.cancel):
            await replace(seating, new_seat=new_seat).play(
                SocketBot(bot), tap, lambda text: say(f"[{tap.number}] {text}")
            )

    drain = Drain(say)
    admission = new_admission(
        options, _files_for_a_game(seating), refusal, say, _LONGEST_HEALTH_CHECK
    )
    async with tcp.listening(options.listen or USUAL_ADDRESS, "for bots", say) as listeners:
        await admission.admit_all(listeners, seat_one, drain, say)


def _files_for_a_game(seating: Seating) -> int:
    if not isinstance(seating.server, Local):
        return 2
    # Each seat has a socket pair to our engine, and each opponent up to four ends of pipes.
    seats = len(seating.server.game.seats)
    return 1 + 2 * seats + 4 * (seats - 1)
