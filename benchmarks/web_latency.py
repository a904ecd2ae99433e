"""Times a move through xml_proxy without --web, and with no page, a reading one and a stuck one.

The relays take turns, one recorded game each, so that all meet the same conditions.
"""

import argparse
import contextlib
import socket
import sys
import threading
import time
from collections.abc import Iterator

from wsproto import ConnectionType, WSConnection
from wsproto.events import Request

from .move_latency import recorded_steps, time_steps
from .ports import reserved_port
from .rig import open_rig, xml_proxy
from .table import Row, print_table, times_row

_THINKING = 0.005
_PAGES = ("no page", "a reading page", "a stuck page")


def _open_page(port: int, reads: bool) -> socket.socket:
    def read() -> None:
        with contextlib.suppress(OSError):
            while page.recv(1 << 20):
                pass

    page = socket.create_connection(("127.0.0.1", port))
    page.sendall(WSConnection(ConnectionType.CLIENT).send(Request("localhost", "/")))
    if b" 101 " not in page.recv(64):
        sys.exit("the viewer refused the page")
    if reads:
        threading.Thread(target=read, daemon=True).start()
    return page


def rows(games: int = 30) -> Iterator[Row]:
    opening, steps = recorded_steps("sheep/hunt-1")
    with contextlib.ExitStack() as stack:
        rigs = {"without --web": stack.enter_context(open_rig(xml_proxy()))}
        for name in _PAGES:
            port = stack.enter_context(reserved_port())
            rigs[name] = stack.enter_context(open_rig(xml_proxy("--web", str(port))))
            if name != "no page":
                stack.enter_context(_open_page(port, reads=name == "a reading page"))
        times: dict[str, list[float]] = {name: [] for name in rigs}
        for rig in rigs.values():
            rig.server.sendall(opening)
        for _ in range(games):
            for name, rig in rigs.items():
                for seconds in time_steps(rig, steps):
                    times[name].append(seconds)
                    time.sleep(_THINKING)
    for name in _PAGES:
        yield times_row(
            f"A sheep move with --web and {name}", times[name], "without it", times["without --web"]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="of 30 moves each (%(default)s)")
    print_table(rows(parser.parse_args().games))


if __name__ == "__main__":
    main()
