"""The options that several commands have, and the objects that they stand for."""

import argparse
import contextlib
import itertools
import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnwire.adapters.game import Game, GameProtocol, Position
from turnwire.adapters.host import HostOptions
from turnwire.adapters.options import seconds, whole_number
from turnwire.codecs import Encoder, Limits
from turnwire.codecs.masking import Mask

from .. import plugins
from ..errors import Failure, UsageError
from ..formats import Format
from ..log import Log, Say
from ..net.tcp import Address
from ..net.url import is_websocket
from ..recording import last_game
from ..recording.tap import Traffic
from ..recording.writer import Recorder
from .arguments import Parser, listen_address, split_at_dashes

USUAL_ADDRESS = Address(None, 14000)
# Python's own stack is the ceiling for depth.
_DEEPEST = 200


def add_logging(parser: Parser) -> None:
    add = parser.add_argument_group("recording and logging").add_argument
    add("--record", metavar="FILE", help="record all traffic; a name in .gz is compressed")
    add("--web", type=listen_address, metavar="[HOST:]PORT", help="show the games in a browser")
    add("-l", "--logfile", metavar="FILE", help="append the log to FILE as well")
    add(
        "--keep-last",
        metavar="DIR",
        help="keep last-game.log and last-game.jsonl in DIR, replacing the earlier ones",
    )
    add("-v", "--verbose", action="store_true", help="log all traffic")


def add_clock(parser: Parser) -> None:
    add = parser.add_argument_group("time").add_mutually_exclusive_group().add_argument
    add("--move-time", type=seconds, metavar="SECONDS", help="time for a move (the game's own)")
    add("--no-timeout", action="store_true", help="no time limit, for a debugger")


def add_size_limits(parser: Parser) -> None:
    add = parser.add_argument_group("limits of one message").add_argument
    size, depth = whole_number(1, 2**30, "size"), whole_number(1, _DEEPEST, "depth")
    add("--max-message-size", type=size, default=Limits.size, metavar="BYTES", help="(%(default)s)")
    add("--max-depth", type=depth, default=Limits.depth, metavar="LEVELS", help="(%(default)s)")


def add_connect_timeout(parser: Parser) -> None:
    purpose = "how long to wait for the server (%(default)g)"
    parser.add_argument(
        "--connect-timeout", type=seconds, default=20.0, metavar="SECONDS", help=purpose
    )


def add_listen(parser: Parser, purpose: str, *flags: str) -> None:
    parser.add_argument(
        *flags or ["--listen"],
        dest="listen",
        type=listen_address,
        metavar="[HOST:]PORT",
        help=f"{purpose} ({USUAL_ADDRESS})",
    )


def check_attachment(options: argparse.Namespace, log: Log) -> None:
    ways = {"stdio": "--stdio", "human": "--human", "auto": "-a", "bot": "a command after --"}
    ways["logic_class"] = "--logic_class"
    chosen = [flag for name, flag in ways.items() if getattr(options, name, None)]
    if len(chosen) > 1:
        raise UsageError(f"choose either {' or '.join(chosen)}")
    if chosen and options.listen:
        log.say(f"warning: not listening on {options.listen}, because of {chosen[0]}")


def format_choices() -> str:
    return ", ".join(["native", *plugins.names("codecs")])


def add_seed(add: Callable[..., object]) -> None:
    add("--seed", type=int, metavar="N", help="the same seed gives the same set-up and dice")


def add_position(add: Callable[..., object]) -> None:
    purpose = "play on from a recording, a contest replay or a GameState block"
    add("--position", metavar="FILE", help=purpose)
    turn = whole_number(0, 10**9, "turn")
    add("--from-turn", type=turn, metavar="N", help="the turn in that file (the last with a move)")


def add_game(parser: Parser, arguments: Sequence[str]) -> Game | None:
    """Declare GAME, and look it up before parsing, because a game adds options of its own."""
    parser.add_argument("game", metavar="GAME", help=plugins.game_choices())
    words = split_at_dashes(arguments)[0]
    # A flag's value may be a Python file too, as in --bot "python bot.py", and must not be run.
    candidates = (
        word
        for before, word in itertools.pairwise(["", *words])
        if not (plugins.is_rules_file(word) and "-" in (before[:1], word[:1]))
    )
    named = next(filter(plugins.is_game, candidates), None)
    return plugins.game(named) if named else None


def host_options(
    game: Game, options: argparse.Namespace, advice: str, say: Say = lambda _: None
) -> HostOptions:
    if game.host is None:
        engines = ", ".join(plugins.games_with_engines())
        raise UsageError(f"there is no engine for {game.name}, only for {engines}{advice}")
    move_time, position = move_time_of(options, game.protocol), position_of(game, options, say)
    text = game.start().to_text(position) if position and game.start else None
    return HostOptions(seed_of(options), move_time, time.time, vars(options), text)


def position_of(game: Game, options: argparse.Namespace, say: Say) -> Position | None:
    path, turn = getattr(options, "position", None), getattr(options, "from_turn", None)
    if path is None:
        if turn is not None:
            raise UsageError("--from-turn needs --position FILE")
        return None
    from ..review.positions import load_start  # most games need nothing of the review

    return load_start(game, path, turn, say)


def refuse_position(options: argparse.Namespace) -> None:
    if options.position is not None or options.from_turn is not None:
        raise UsageError("only our own engine can start from a position, not another server")


def seed_of(options: argparse.Namespace) -> int:
    # Too many to try out, or a bot could work out the hidden cards from its own.
    return int(random.SystemRandom().randrange(10**15) if options.seed is None else options.seed)


def move_time_of(options: argparse.Namespace, protocol: GameProtocol) -> float | None:
    return None if options.no_timeout else options.move_time or protocol.move_time


def limits_of(options: argparse.Namespace) -> Limits:
    return Limits(options.max_message_size, options.max_depth)


def format_named(format: str, options: argparse.Namespace, protocol: GameProtocol) -> Format:
    return plugins.format(format, protocol, limits_of(options))


def traffic_log_encoder(protocol: GameProtocol, options: argparse.Namespace) -> Encoder | None:
    if not protocol.prints_traffic:
        return None
    return format_named("native", options, protocol).codec.encoder(
        protocol.catalogue, lambda _: None
    )


def game_header(
    game: Game | None, host: HostOptions | None, move_time: float | None
) -> dict[str, Any]:
    """What a recording's header says of the game. `host` is there if our engine is the server."""
    options: dict[str, Any] = {"move_time": move_time}
    if game and host:
        options |= {name: host.extra.get(name) for name in game.recorded_options}
        options |= {"position": host.position} if host.position else {}
    return {"game": game and game.name, "seed": host and host.seed, "options": options}


def description_header(protocol: GameProtocol) -> dict[str, Any]:
    """What lets a recording of a described server open without the description's file."""
    described = protocol.described
    return {"protocol": protocol.name, "description": described.table} if described else {}


@contextlib.contextmanager
def open_traffic(
    options: argparse.Namespace,
    protocol: GameProtocol,
    log: Log,
    server_format: Format,
    bot_format: Format | None,
    /,
    **details: Any,
) -> Iterator[Traffic]:
    given = (getattr(options, name, None) for name in protocol.secret_fields)
    log.secrets = [
        *log.secrets,
        *(secret for secret in given if secret and isinstance(secret, str)),
    ]
    format = "native" if server_format.name == protocol.native_format else server_format.name
    header = {"protocol": protocol.name, "format": format, **details}
    header["bot_format"] = bot_format and bot_format.name
    header["transport"] = "websocket" if is_websocket(getattr(options, "connect", None)) else None
    header |= description_header(protocol)
    known = {key: value for key, value in header.items() if value is not None}

    def own_mask(bot_leg: bool, sender: str) -> Mask:
        assert protocol.described
        used = bot_format if bot_leg and bot_format else server_format
        name = "" if sender == "stderr" else used.name  # a bot may log its lines there
        return protocol.described.new_mask(name, sender == "server", log.secrets, used.limits)

    with _open_outputs(options, known, log) as recorder:
        verbose = log.detail if options.verbose else None
        syntaxes = (server_format.codec.secrets, bot_format.codec.secrets if bot_format else None)
        yield Traffic(
            recorder,
            verbose,
            log.secrets,
            protocol.secret_fields,
            *syntaxes,
            known,
            own_mask=own_mask if protocol.described else None,
        )


@contextlib.contextmanager
def _open_outputs(
    options: argparse.Namespace, header: dict[str, Any], log: Log
) -> Iterator[Recorder | None]:
    """Open the log file and the recording. Only a file that the user has named must be writable."""

    def warn(text: str) -> None:
        log.say(f"warning: {text}")

    def record_to(path: str) -> Recorder:
        return stack.enter_context(contextlib.closing(Recorder(path, header, warn)))

    with contextlib.ExitStack() as stack:
        recorder = None
        if options.logfile:
            log.copy_to(options.logfile)
        if options.keep_last:
            try:
                files = stack.enter_context(last_game.reserve_files(options.keep_last))
                if not options.logfile:
                    log.copy_to(files.log)
                if not options.record:
                    recorder = record_to(files.recording)
            except Failure as failure:
                warn(f"this game is not kept: {failure}")
        yield record_to(options.record) if options.record else recorder
