"""Times a move (state and request in, move out) through xml_proxy and through socat.

Each game gets a fresh process, as in the contest, so nothing is remembered from the game before.
The relays take turns, so that all meet the same conditions.
"""

import argparse
import itertools
import re
import socket
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from turnwire.adapters import conversation
from turnwire.adapters.socha import PROTOCOL, SEASONS
from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.recording.reader import read_entries

from .rig import (
    CAPTURES,
    Command,
    Rig,
    add_baseline,
    on_python,
    open_rig,
    read_through,
    socat,
    xml_proxy,
)
from .table import Row, print_table, times_row

_GAMES = {"sheep": "sheep/hunt-1", "blokus": "socha/blokus-random"}
_ROOM = re.compile(rb"\s*<room .*?</room>", re.DOTALL)
_BARE, _LISTS, _RECORDING = "--no-legal-moves", "", "--record"


class Step(NamedTuple):
    """A state as the official server wrote it, with a request and its answer if it was our turn."""

    question: bytes
    xml_move: bytes = b""
    pipe_move: bytes = b""


def recorded_steps(capture: str) -> tuple[bytes, list[Step]]:
    """What connection 0 heard before the first state, and all from there to the last."""
    entries = [e for e in read_entries(str(CAPTURES / f"{capture}.jsonl.gz")) if e.conn == 0]
    heard, said = (
        b"".join(entry.content for entry in entries if entry.sender == side)
        for side in ("server", "client")
    )
    moves = iter(_ROOM.findall(said))
    steps = []
    for room, following in itertools.pairwise(_ROOM.findall(heard)):
        if b"memento" in room and b"moverequest" in following.lower():
            move = next(moves).strip()
            steps.append(Step(room + following, move, _as_line(capture, move)))
        elif b"memento" in room:
            steps.append(Step(room))
    return heard[: heard.index(steps[0].question)], steps


def _as_line(capture: str, move: bytes) -> bytes:
    season = next(s for s in SEASONS if s.name in capture)
    [room] = plugins.codec("xml").decoder(PROTOCOL.catalogue, Limits(), print).feed(move)
    line = season.move_line(room.lines[0])
    return plugins.codec("pipe").encoder(conversation.FROM_BOT, print).encode(line)


def time_steps(
    rig: Rig, steps: list[Step], translates: bool = True, piece: int = sys.maxsize
) -> Iterator[float]:
    """The seconds that each move takes."""
    for question, xml_move, pipe_move in steps:
        start = time.perf_counter()
        for offset in range(0, len(question), piece):
            rig.server.sendall(question[offset : offset + piece])
        if translates:
            read_through(rig.bot, b"MOVE_REQUEST|" if xml_move else b"END|GameState")
        else:
            read_through(rig.bot, question[-40:])
        if xml_move:
            rig.bot.sendall(pipe_move if translates else xml_move)
            read_through(rig.server, b"</room>")
            yield time.perf_counter() - start


def rows(games: int = 40, nagle: bool = False, baseline: str | None = None) -> Iterator[Row]:
    piece = 1020 if nagle else sys.maxsize
    for game, capture in _GAMES.items():
        opening, steps = recorded_steps(capture)
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(games):
            with tempfile.TemporaryDirectory() as folder:
                relays: dict[str, Command] = {
                    "socat": socat,
                    _BARE: xml_proxy(_BARE),
                    _LISTS: xml_proxy(),
                    _RECORDING: xml_proxy(_BARE, _RECORDING, str(Path(folder, "game.jsonl"))),
                }
                for name in (_BARE, _LISTS) if baseline else ():
                    relays[f"baseline{name}"] = on_python(str(baseline), relays[name])
                for name, command in relays.items():
                    with open_rig(command) as rig:
                        rig.server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, not nagle)
                        if name != "socat":
                            read_through(rig.server, b"/>")
                        rig.server.sendall(opening)
                        times[name] += time_steps(rig, steps, name != "socat", piece)
        what = f"A {game} move through xml_proxy"
        yield times_row(what, times[_BARE], "socat", times["socat"])
        yield times_row("  with legal-move lists", times[_LISTS], "socat", times["socat"])
        yield times_row("  with --record", times[_RECORDING], "without it", times[_BARE])
        if baseline:
            for name, what in ((_BARE, "  without lists"), (_LISTS, "  with lists")):
                row = times_row(what, times[name], "the baseline", times[f"baseline{name}"])
                yield row.at_most(1 if (game, name) == ("blokus", _LISTS) else 1.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="of about 30 moves (%(default)s)")
    parser.add_argument(
        "--nagle",
        action="store_true",
        help="the server writes in pieces of 1,020 bytes, without TCP_NODELAY",
    )
    add_baseline(parser)
    options = parser.parse_args()
    print_table(rows(options.games, options.nagle, options.baseline))


if __name__ == "__main__":
    main()
