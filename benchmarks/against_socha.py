"""Compares Blokus in turnwire with `socha`, the contest's own Python client, on the same positions.

The positions are those of a recorded game, in the official server's own bytes. For whole moves,
each run starts fresh processes, as the contest does, so nothing is remembered from the run before.
Each position counts with its quickest run, which leaves out most of what else the machine does.
"""

import argparse
import contextlib
import functools
import importlib.util
import itertools
import os
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from turnwire.adapters.socha import PROTOCOL
from turnwire.adapters.socha.blokus import messages
from turnwire.codecs import Limits
from turnwire.codecs.xml import CODEC
from turnwire.engines.blokus.pieces import Move
from turnwire.engines.blokus.state import State
from turnwire.gateway.recording.reader import read_entries

from .rig import open_rig, read_through, xml_proxy
from .table import Row, print_table, times_row

ROOT = Path(__file__).parent.parent
GAME = ROOT / "tests/data/captures/socha/blokus-random.jsonl.gz"

Runs = dict[str, list[list[float]]]
"""For each contestant and run, the seconds that each position took."""


class Script(NamedTuple):
    """What the server sent to one player."""

    opening: bytes
    states: list[tuple[bytes, bytes]]
    """Each with the move request that followed it, if one did."""


class Player(NamedTuple):
    server: socket.socket
    serve: Callable[[bytes, bytes], None]
    """Sends a state and a request, which may be empty, and does what is left to the bot."""


def recorded_script(connection: int) -> Script:
    entries = read_entries(str(GAME))
    heard = b"".join(e.content for e in entries if (e.conn, e.sender) == (connection, "server"))
    rooms = re.findall(rb"\s*<room .*?</room>", heard, re.DOTALL)
    states = [
        (room, following if b"moveRequest" in following else b"")
        for room, following in itertools.pairwise(rooms)
        if b"memento" in room
    ]
    return Script(heard[: heard.index(states[0][0])], states)


@contextlib.contextmanager
def _turnwire() -> Iterator[Player]:
    with open_rig(xml_proxy()) as rig:

        def serve(state: bytes, request: bytes) -> None:
            rig.server.sendall(state + request)
            lines = read_through(rig.bot, b"MOVE_REQUEST|" if request else b"END|GameState")
            if request:
                moves = lines.partition(b"BEGIN|LegalMoves\n")[2].splitlines(keepends=True)[:-2]
                rig.bot.sendall(moves[0])

        yield Player(rig.server, serve)


@contextlib.contextmanager
def _socha(**environment: str) -> Iterator[Player]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        port = str(listener.getsockname()[1])
        command = [sys.executable, "-m", "benchmarks.socha_bot", "-h", "127.0.0.1", "-p", port]
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=ROOT,
            env=os.environ | environment,
        ) as bot:
            try:
                with listener.accept()[0] as server:
                    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    server.settimeout(30)
                    yield Player(server, functools.partial(_serve_socha, server, bot))
            finally:
                bot.kill()


def _serve_socha(
    server: socket.socket, bot: "subprocess.Popen[bytes]", state: bytes, request: bytes
) -> None:
    """It would wait 0.1 s for a request that came in one read with the state; spare it that."""
    assert bot.stdout
    server.sendall(state)
    bot.stdout.readline()
    server.sendall(request)


def _time_moves(player: Player, script: Script) -> Iterator[float]:
    read_through(player.server, b"/>")
    player.server.sendall(script.opening)
    time.sleep(0.4)  # socha takes 0.1 s for each message of the opening
    for state, request in script.states:
        time.sleep(0.03)  # the opponent thinks, and socha collects its garbage
        start = time.perf_counter()
        player.serve(state, request)
        if request:
            read_through(player.server, b"</room>")
            yield time.perf_counter() - start


def recorded_positions(scripts: Sequence[Script]) -> Iterator[tuple[State, Any]]:
    """Each position in which a move was asked for, in our engine and in theirs."""
    from socha.api.networking.utils import message_to_state
    from socha.api.networking.xml_protocol_interface import custom_class_factory
    from socha.api.protocol.protocol import Room
    from xsdata.formats.dataclass.parsers import XmlParser
    from xsdata.formats.dataclass.parsers.config import ParserConfig

    parser = XmlParser(config=ParserConfig(class_factory=custom_class_factory))
    for state in (state for script in scripts for state, request in script.states if request):
        [room] = CODEC.decoder(PROTOCOL.catalogue, Limits(), print).feed(state)
        theirs = message_to_state(parser.from_bytes(state.strip(), Room))
        yield messages.read_state(room.lines[0].lines[0]), theirs


def as_ours(their_piece: Any) -> Move:
    from socha.api.networking.utils import map_piece_to_protocol

    piece: Any = map_piece_to_protocol(their_piece)
    at = piece.position
    return Move(piece.kind, piece.rotation, piece.is_flipped, at.x, at.y).as_listed()


def _timed(job: Callable[[Any], object], position: object) -> float:
    start = time.perf_counter()
    job(position)
    return time.perf_counter() - start


def _compare_generation(scripts: Sequence[Script], count: int) -> Iterator[Row]:
    from socha._socha import GameRuleLogic

    # Its `possible_moves` leaves out some early moves on purpose; this lists them all, as we do.
    list_theirs = GameRuleLogic.get_all_possible_moves
    positions = list(recorded_positions(scripts))
    runs: Runs = {"socha": [], "turnwire": []}
    for _ in range(count):
        runs["socha"].append([_timed(list_theirs, theirs) for _, theirs in positions])
        runs["turnwire"].append([_timed(State.legal_moves, ours) for ours, _ in positions])
    for ours, theirs in positions:
        listed = {move for move in ours.legal_moves() if not move.is_skip}
        if listed != set(map(as_ours, list_theirs(theirs))):
            sys.exit(f"socha and turnwire list different moves at turn {ours.turn}")
    yield _row("Listing the moves of Blokus (ratio of speeds)", runs, "socha").at_least(10)


def _row(measure: str, runs: Runs, peer: str) -> Row:
    ours, theirs = (list(map(min, zip(*runs[name], strict=True))) for name in ("turnwire", peer))
    row = times_row(measure, ours, peer, theirs)
    return row._replace(ratio=statistics.median(theirs) / statistics.median(ours))


def rows(count: int = 3, one_seat: bool = False) -> Iterator[Row]:
    if not importlib.util.find_spec("socha"):
        sys.exit("this benchmark compares with socha, which is not installed: pip install socha")
    scripts = [recorded_script(0)] if one_seat else [recorded_script(0), recorded_script(1)]
    yield from _compare_generation(scripts, count)
    contestants: dict[str, Callable[[], contextlib.AbstractContextManager[Player]]] = {
        "socha": _socha,
        "socha, no gc.collect": lambda: _socha(NO_COLLECT="1"),
        "turnwire": _turnwire,
    }
    runs: Runs = {name: [] for name in contestants}
    for _ in range(count):
        for name, start in contestants.items():
            runs[name].append([])
            for script in scripts:
                with start() as player:
                    runs[name][-1] += _time_moves(player, script)
    yield _row("A whole move, with its list (ratio of speeds)", runs, "socha").at_least(10)
    yield _row("  if socha did not collect garbage", runs, "socha, no gc.collect")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each contestant (%(default)s)")
    parser.add_argument("--one-seat", action="store_true", help="only the positions of team ONE")
    options = parser.parse_args()
    print_table(rows(options.runs, options.one_seat))


if __name__ == "__main__":
    main()
