"""Times a move (state and request in, move out) through xml_proxy and through socat.

The relays take turns, one recorded game each, so that both meet the same conditions.
"""

import argparse
import contextlib
import shutil
import socket
import statistics
import sys
import time

from .rig import Command, Rig, Turn, open_rig, read_through, recorded_game, xml_proxy

_REQUEST_END = b'MoveRequest"/>\n  </room>'


def _socat(bot: int, server: int) -> list[str]:
    return [
        "socat",
        f"TCP4-LISTEN:{bot},bind=127.0.0.1,nodelay",
        f"TCP4:127.0.0.1:{server},nodelay",
    ]


def _time_move(rig: Rig, turn: Turn, translates: bool, piece: int) -> float:
    start = time.perf_counter()
    for offset in range(0, len(turn.question), piece):
        rig.server.sendall(turn.question[offset : offset + piece])
    read_through(rig.bot, b"MOVE_REQUEST|" if translates else _REQUEST_END)
    rig.bot.sendall(turn.pipe_move if translates else turn.xml_move)
    read_through(rig.server, b"</room>")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="of 30 moves each (%(default)s)")
    parser.add_argument(
        "--nagle",
        action="store_true",
        help="the server writes in pieces of 1,020 bytes, without TCP_NODELAY",
    )
    options = parser.parse_args()
    piece = 1020 if options.nagle else sys.maxsize
    if not shutil.which("socat"):
        sys.exit("this benchmark compares with socat, which is not installed")
    opening, turns = recorded_game()
    relays: dict[str, Command] = {
        "socat": _socat,
        "xml_proxy --no-legal-moves": xml_proxy("--no-legal-moves"),
        "xml_proxy": xml_proxy(),
    }
    times: dict[str, list[float]] = {name: [] for name in relays}
    with contextlib.ExitStack() as stack:
        rigs = {name: stack.enter_context(open_rig(command)) for name, command in relays.items()}
        for rig in rigs.values():
            rig.server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, not options.nagle)
            rig.server.sendall(opening)
        for _ in range(options.games):
            for name, rig in rigs.items():
                times[name] += [_time_move(rig, turn, name != "socat", piece) for turn in turns]
    baseline = statistics.median(times["socat"])
    print(f"{'one move of sheep':28} {'median':>9} {'99th':>9} {'x socat':>8}")
    for name, samples in times.items():
        median, worst = statistics.median(samples), statistics.quantiles(samples, n=100)[-1]
        print(f"{name:28} {median * 1e3:6.3f} ms {worst * 1e3:6.3f} ms {median / baseline:8.2f}")


if __name__ == "__main__":
    main()
