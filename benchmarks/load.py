"""Many games at once through one `turnwire play --listen`, and through HAProxy. Linux only.

Each game has a move a second (state and request in, move out), and the games are spread evenly
over the second. A message that is lost, changed or out of order ends the run with an error.
"""

import argparse
import contextlib
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from turnwire.gateway.server.admission import make_room

from .crowd import Crowd
from .move_latency import recorded_steps
from .ports import reserved_port
from .rig import Command, resident_bytes, turnwire
from .table import Row, print_table, times_row

_CAPTURES = {"sheep": "sheep/hunt-1", "blokus": "socha/blokus-random"}
_KILOBYTES_A_GAME = 100
_HAPROXY = """
global
    maxconn {connections}
listen games
    mode tcp
    bind 127.0.0.1:{port}
    timeout connect 60s
    timeout client 1h
    timeout server 1h
    maxconn {connections}
    server stand-in 127.0.0.1:{server}
"""


class Run(NamedTuple):
    times: list[float]
    moves_a_second: float
    kilobytes_a_game: float
    share_of_a_core: float


def rows(games: int = 1000, seconds: float = 10) -> Iterator[Row]:
    """`games` is the most of sheep. There are also a tenth of that, and a quarter of Blokus."""
    if sys.platform != "linux" or not shutil.which("haproxy"):
        sys.exit("this benchmark needs Linux, and compares with haproxy")
    if make_room(games + 1, 2, print) <= games:
        sys.exit("ask for fewer --games")
    few = _measure("sheep", max(1, games // 10), seconds, _gateway("sheep", "--no-legal-moves"))
    for game, count in (("sheep", games), ("blokus", max(1, games // 4))):
        theirs = _measure(game, count, seconds, None)
        ours = _measure(game, count, seconds, _gateway(game, "--no-legal-moves"))
        yield _worst_row(f"{count:,} {game} games", ours, "HAProxy", theirs).at_most(100)
        if game == "sheep":
            yield _worst_row("  against a tenth as many", ours, "turnwire", few)
        yield Row(
            "  memory a game",
            f"{ours.kilobytes_a_game:.0f} kB",
            "HAProxy",
            f"{theirs.kilobytes_a_game:.0f} kB",
            target=f"at most {_KILOBYTES_A_GAME} kB",
            is_met=ours.kilobytes_a_game <= _KILOBYTES_A_GAME,
        )
        busy = (f"{run.share_of_a_core:.0%}" for run in (ours, theirs))
        yield Row("  use of one core", next(busy), "HAProxy", next(busy))
        listing = _measure(game, count, seconds, _gateway(game))
        yield _worst_row("  with legal-move lists", listing, "HAProxy", theirs)
    flat_out = _measure("blokus", games, seconds, _gateway("blokus", "--no-legal-moves"), 0)
    overload = _worst_row(f"{games:,} blokus games, no pauses", flat_out, f"{count:,} games", ours)
    yield overload._replace(target="nothing lost", is_met=True)  # or it would have raised
    yield Row("  moves a second", f"{flat_out.moves_a_second:,.0f}")
    yield Row("  memory a game", f"{flat_out.kilobytes_a_game:.0f} kB")


def _worst_row(measure: str, ours: Run, peer: str, theirs: Run) -> Row:
    worst = [statistics.quantiles(r.times, n=100, method="inclusive")[-1] for r in (ours, theirs)]
    row = times_row(f"{measure} (ratio of 99th)", ours.times, peer, theirs.times)
    return row._replace(ratio=worst[0] / worst[1])


def _gateway(game: str, *flags: str) -> Command:
    return turnwire("play", game, *flags)


def _measure(
    game: str, count: int, seconds: float, gateway: Command | None, interval: float = 1
) -> Run:
    """Through HAProxy, if there is no `gateway`."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(60)
        port, server = stack.enter_context(reserved_port()), listener.getsockname()[1]
        if gateway:
            words = gateway(port, server)
        else:
            settings = _HAPROXY.format(connections=count + 1, port=port, server=server)
            (folder / "haproxy.cfg").write_text(settings)
            words = ["haproxy", "-f", str(folder / "haproxy.cfg")]
        log = stack.enter_context((folder / "log").open("w"))
        relay = stack.enter_context(subprocess.Popen(words, stderr=log))
        stack.callback(relay.kill)
        _wait_until_listening(port, relay, folder / "log")
        crowd = Crowd(port, listener, recorded_steps(_CAPTURES[game]), bool(gateway), stack)
        memory = resident_bytes(relay.pid)
        crowd.add_games(count)
        start, used = time.perf_counter(), _cpu_seconds(relay.pid)
        times = crowd.play(seconds, interval)
        elapsed = time.perf_counter() - start
        if "moves go unchecked" in (folder / "log").read_text():
            raise ValueError("the gateway has stopped checking moves, so the figures flatter it")
        return Run(
            times,
            len(times) / elapsed,
            (resident_bytes(relay.pid) - memory) / 1000 / count,
            (_cpu_seconds(relay.pid) - used) / elapsed,
        )


def _wait_until_listening(port: int, relay: "subprocess.Popen[bytes]", log: Path) -> None:
    """Without connecting, which would start a game."""
    deadline = time.monotonic() + 60
    while f":{port:04X} 00000000:0000 0A" not in Path("/proc/net/tcp").read_text():
        if relay.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"the relay did not start: {log.read_text()}")
        time.sleep(0.05)


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="of sheep (%(default)s)")
    parser.add_argument("--seconds", type=float, default=10, help="for each run (%(default)s)")
    options = parser.parse_args()
    if options.games < 1 or options.seconds < 1.5:
        parser.error("it takes at least one game and 1.5 s to get two moves")
    print_table(rows(options.games, options.seconds))


if __name__ == "__main__":
    main()
