"""Programs under a cap on memory, a healthy game beside a fault, and ways to misbehave."""

import contextlib
import re
import socket
import struct
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.programs import TIMEOUT, play_first_moves

MEMORY_CAP = 256 * 2**20


def capped(program, cap=MEMORY_CAP):
    """Beyond the cap it gets a MemoryError. Only Linux can do that to another process."""
    if sys.platform == "linux":
        import resource

        resource.prlimit(program.process.pid, resource.RLIMIT_DATA, (cap, cap))
    return program


def assert_sound(program):
    assert program.process.poll() is None, program.log[-2000:]
    assert not re.search("internal error|Traceback", program.log), program.log[-2000:]


class _HeldBot:
    """Holds back its moves until it is told to go on."""

    def __init__(self, peer, asked, go_on):
        self.through, self.rest = peer.through, peer.rest
        self._peer, self._asked, self._go_on = peer, asked, go_on

    def send(self, move):
        self._asked.set()
        self._go_on.wait()
        self._peer.send(move)


@contextlib.contextmanager
def healthy_game(stage, port, bots):
    """It has begun when the body starts, and is played to its end after the body."""
    asked, go_on = threading.Event(), threading.Event()
    with ThreadPoolExecutor(bots) as pool:
        games = [
            pool.submit(play_first_moves, _HeldBot(stage.connect(port), asked, go_on))
            for _ in range(bots)
        ]
        try:
            assert asked.wait(TIMEOUT)
            yield
        finally:
            go_on.set()
    for game in games:
        text = game.result()
        assert "OUTCOME|" in text
        assert text.count("MOVE_REQUEST|") > 1
        assert not re.search(r"ERROR\||cause:(?!REGULAR)", text), text[-1000:]


def pour(peer, data):
    """Send it all, unless we are hung up on."""
    with contextlib.suppress(ConnectionError):
        peer.send(data)


def pour_until_blocked(peer, data):
    """Send again and again without reading, until the other side takes no more.

    A dropped connection is a ConnectionError: it must be slowed down, not ended.
    """
    peer.socket.settimeout(0.5)
    with contextlib.suppress(TimeoutError):
        for _ in range(4 * MEMORY_CAP // len(data)):
            peer.send(data)
        raise AssertionError("the other side takes everything")
    peer.socket.settimeout(TIMEOUT)


def drain(peer):
    """All that comes until a close or a reset."""
    pieces = []
    with contextlib.suppress(ConnectionError):
        while data := peer.socket.recv(2**20):
            pieces.append(data)
    return b"".join(pieces).decode(errors="replace")


def flood(peer, data):
    """Send it all, and read meanwhile. Returns what came."""
    with ThreadPoolExecutor(1) as pool:
        heard = pool.submit(drain, peer)
        pour(peer, data)
        with contextlib.suppress(OSError):
            peer.hang_up()
    return heard.result()


def reset(peer):
    linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
    peer.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    peer.close()


_ENDLESS = 1_100_000
_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
_ATTRIBUTES = " ".join(f'a{n}=""' for n in range(45_000))
_TOO_LARGE, _TOO_DEEP = "the limit is 1048576", "limit of 64 levels"

REFUSED = {
    "xml": {
        "attribute": ('<protocol><room a="' + "x" * _ENDLESS, _TOO_LARGE),
        "text": ("<protocol><room>" + "x" * _ENDLESS, _TOO_LARGE),
        "comment": ("<protocol><!--" + "x" * _ENDLESS, _TOO_LARGE),
        "attributes": (f"<protocol><room {_ATTRIBUTES}/>", "4096 XML names"),
        "nesting": ("<protocol>" + "<a>" * 100_000, _TOO_DEEP),
        "entities": (f'<!DOCTYPE a [<!ENTITY e0 "x">{_ENTITIES}]><a>&e9;</a>', "DOCTYPE"),
    },
    "json": {
        "line": ('{"type": "' + "x" * _ENDLESS, _TOO_LARGE),
        "nesting": ("[" * 100_000 + "\n", _TOO_DEEP),
    },
    "pipe": {
        "line": ("MOVE|a:" + "x" * _ENDLESS, _TOO_LARGE),
        "nesting": ("MOVE|" + "a." * 100_000 + "a:1\n", _TOO_DEEP),
    },
}
"""By format and name: what is sent, and the words that name the limit."""
