"""What `xml_proxy` and `turnwire play` share: seating bots as the options say."""

import argparse
from collections.abc import Callable

from turnwire.adapters.plugins import Game, GameProtocol
from turnwire.adapters.seat import Seat, SeatOptions

from .. import tcp
from ..bots.child import open_child
from ..bots.launch import split_command
from ..bots.socket import SocketBot
from ..bots.stdio import StdioBot
from ..errors import UsageError
from ..log import Log
from ..seating import Local, Remote, Seating
from ..traffic import Tap, Traffic
from ..transport import SocketTransport
from . import common
from .arguments import Parser, seconds

DEFAULT_ADDRESS = tcp.Address(None, 14000)


def add_seating_options(parser: Parser) -> None:
    parser.add_argument(
        "--connect-timeout",
        type=seconds,
        default=20.0,
        metavar="SECONDS",
        help="how long to wait for the server (%(default)g)",
    )
    add = parser.add_argument_group("the bot").add_argument
    add("--stdio", action="store_true", help="speak on this program's stdin and stdout")
    add("--format", default="pipe", metavar="F", help="pipe (the default), json or xml")
    add("--no-legal-moves", action="store_true", help="leave out the lists of legal moves")
    add = parser.add_argument_group("with our engine").add_argument
    common.add_seed(add)
    add("--seat", help="the bot's seat (the first)")
    add("--opponent", metavar="CMD", help="another bot instead of the built-in random player")
    common.add_common_options(parser)


def local_table(game: Game, options: argparse.Namespace, advice: str) -> Local:
    host = common.host_of(game, advice)
    wanted = (options.seat or game.seats[0]).casefold()
    seat = next((seat for seat in game.seats if seat.casefold() == wanted), None)
    if seat is None:
        raise UsageError(f"{game.name} has no seat '{options.seat}', only {', '.join(game.seats)}")
    opponent = None if options.opponent is None else split_command(options.opponent)
    others = [other for other in game.seats if other != seat]
    return Local(host, common.seed_of(options), seat, others, opponent)


def remote_server(address: tcp.Address, options: argparse.Namespace, advice: str) -> Remote:
    for name in ("seed", "seat", "opponent"):
        if getattr(options, name) is not None:
            raise UsageError(f"--{name} works only with our own engine, not with another server")
    return Remote(address, options.connect_timeout, advice)


def seat_bots(
    options: argparse.Namespace,
    log: Log,
    protocol: GameProtocol,
    game: Game | None,
    server: Remote | Local,
    many: bool,
) -> int:
    """Without `game`, the seat finds out which it is. With `many`, a listener serves any number."""
    if options.stdio and options.bot:
        raise UsageError("choose either --stdio or a bot's command after --")
    if options.listen and (options.stdio or options.bot):
        log.say(f"warning: not listening on {options.listen}, because the bot is not on TCP")
    new_seat: Callable[[SeatOptions], Seat] = game.seat if game else protocol.seat
    seating = Seating(
        protocol,
        new_seat,
        seat_options={} if isinstance(server, Local) else vars(options),
        legal_moves=not options.no_legal_moves,
        move_time=common.move_time_of(options, protocol),
        bot_wire=common.wire_of(options.format, options, protocol),
        server_wire=common.wire_of("native", options, protocol),
        server=server,
    )
    seed = server.seed if isinstance(server, Local) else None
    header = {"game": game and game.name, "seed": seed, "bot_format": seating.bot_wire.format}
    with common.open_traffic(options, protocol, log, **header) as traffic:
        return common.run_until_stopped(lambda: _attach(seating, options, traffic, log, many))


async def _attach(
    seating: Seating, options: argparse.Namespace, traffic: Traffic, log: Log, many: bool
) -> bool:
    def new_tap() -> Tap:
        return Tap(traffic, next(traffic.numbers), bot_leg=True)

    async def seat_one_of_many(transport: SocketTransport) -> None:
        tap = new_tap()
        await seating.play(
            SocketBot(transport), tap, lambda text: log.say(f"[{tap.number}] {text}")
        )

    if options.stdio:
        return await seating.play(StdioBot(), new_tap(), log.say)
    if options.bot:
        tap = new_tap()
        async with open_child(options.bot, tap, log.say) as bot:
            return await seating.play(bot, tap, log.say)
    address = options.listen or DEFAULT_ADDRESS
    async with tcp.listening(address, "for bots" if many else "for the bot", log.say) as listeners:
        if many:
            await tcp.accept_all(listeners, seat_one_of_many, log.say)
        transport = await tcp.accept_one(listeners)
    return await seating.play(SocketBot(transport), new_tap(), log.say)
