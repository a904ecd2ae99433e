"""What the commands share that listen for any number of clients."""

import argparse
import gc
from collections.abc import Callable
from dataclasses import replace

import trio

from turnwire.adapters import conversation
from turnwire.adapters.seat import Seat, SeatOptions

from .. import tcp
from ..bots.socket import SocketBot
from ..door import Door, encoded
from ..drain import Drain
from ..log import Say
from ..open_files import USUAL_CONNECTIONS, make_room
from ..seating import Local, Seating
from ..traffic import Traffic
from ..transport import SocketTransport
from .arguments import Parser, whole_number
from .common import USUAL_ADDRESS

# One that joined a game and left would end it for whoever was waiting there.
_LONGEST_HEALTH_CHECK = 0.01
# A full search for garbage stops every game. Python's usual first threshold is crossed by the
# objects of a few moves, which need no search; this one only by games that come and go.
_COLLECTOR_THRESHOLDS = (5000, 5, 5)


def add_max_connections(parser: Parser) -> None:
    parser.add_argument(
        "--max-connections",
        type=whole_number(1, 1_000_000, "number"),
        metavar="N",
        help=f"refuse more clients at once ({USUAL_CONNECTIONS}, or what open files allow)",
    )


def new_door(
    options: argparse.Namespace,
    files_each: int,
    refusal: Callable[[str], bytes],
    say: Say,
    hesitation: float = 0.0,
) -> Door:
    """Also prepares this process for so many clients."""
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    return Door(make_room(options.max_connections, files_each, say), refusal, hesitation)


async def seat_many(
    seating: Seating, options: argparse.Namespace, traffic: Traffic, say: Say
) -> None:
    """A game for each bot that connects, until drained."""

    def refusal(reason: str) -> bytes:
        lines = [conversation.BEGIN_GAME, conversation.error(reason), conversation.END_GAME]
        return encoded(lines, seating.bot_wire, conversation.catalogue({}))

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
    door = new_door(options, _files_for_a_game(seating), refusal, say, _LONGEST_HEALTH_CHECK)
    async with tcp.listening(options.listen or USUAL_ADDRESS, "for bots", say) as listeners:
        await door.admit_all(listeners, seat_one, drain, say)


def _files_for_a_game(seating: Seating) -> int:
    if not isinstance(seating.server, Local):
        return 2
    # Each seat has a socket pair to our engine, and each opponent up to four ends of pipes.
    seats = len(seating.server.game.seats)
    return 1 + 2 * seats + 4 * (seats - 1)
