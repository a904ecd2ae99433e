"""How late `--fallback-after` is against a bot class that holds the interpreter's lock.

The bot, the gateway and the server all run on one core. The same bot in `Gateway(bot=...)`, which
shares the gateway's interpreter, shows what the separate process saves. Linux only.
"""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .against_socha import recorded_script
from .rig import XML_PROXY, read_through
from .table import Row, print_table

_FALLBACK = 0.1
_TARGET = 0.06
_BOT = """
import gc, sys
from turnwire.gateway.bot import Bot, Gateway

class Greedy(Bot):
    def __init__(self):
        {}

    def move_requested(self):
        while True:
            {}

if __name__ == "__main__" and sys.argv[1] == "shared":
    with Gateway(sys.argv[2:], Greedy()) as gateway:
        gateway.wait()
elif __name__ == "__main__":
    Greedy.main()
"""
_LOADS = {
    "C call": ("pass", "sum(range(30_000_000))"),
    "collection": (
        "gc.disable(); self.tree = [[[]] for _ in range(2_000_000)]",
        "gc.collect()",
    ),
}
_WAYS = {
    "--logic_class": [*XML_PROXY, "--logic_class", "greedy:Greedy"],
    "main()": [sys.executable, "greedy.py"],
}
_SHARED = [sys.executable, "greedy.py", "shared"]


def _delays(command: Sequence[str], folder: str, moves: int) -> Iterator[float]:
    """From sending each request until its move is there, less the fallback's time."""
    script = recorded_script(0)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        port = str(listener.getsockname()[1])
        flags = ["-h", "127.0.0.1", "-p", port, "--fallback-after", str(_FALLBACK)]
        with subprocess.Popen([*command, *flags], cwd=folder, stderr=subprocess.DEVNULL) as program:
            try:
                with listener.accept()[0] as server:
                    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    server.settimeout(60)
                    read_through(server, b"/>")
                    server.sendall(script.opening)
                    for state, request in script.states[: 2 * moves]:
                        time.sleep(0.1)  # the opponent thinks
                        start = time.perf_counter()
                        server.sendall(state + request)
                        if request:
                            read_through(server, b"</room>")
                            yield time.perf_counter() - start - _FALLBACK
            finally:
                program.kill()


def rows(moves: int = 10, loads: Iterable[str] = _LOADS) -> Iterator[Row]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        for load in loads:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "greedy.py").write_text(_BOT.format(*_LOADS[load]))
                shared = max(_delays(_SHARED, folder, min(moves, 2)))
                for way, command in _WAYS.items():
                    worst = max(_delays(command, folder, moves))
                    yield Row(
                        f"Latest fallback, {way}, {load}",
                        f"{worst * 1e3:.0f} ms",
                        "Gateway(bot=...)",
                        f"{shared * 1e3:.0f} ms",
                        worst / shared,
                        f"under {_TARGET * 1e3:.0f} ms",
                        worst < _TARGET,
                    )
    finally:
        os.sched_setaffinity(0, cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=10, help="in each game (%(default)s)")
    parser.add_argument("--only", choices=_LOADS, help="one way to hold the lock (both)")
    options = parser.parse_args()
    print_table(rows(options.moves, [options.only] if options.only else _LOADS))


if __name__ == "__main__":
    main()
