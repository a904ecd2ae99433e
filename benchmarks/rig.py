"""Stands on both sides of a relay, as its server and as its bot."""

import argparse
import contextlib
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .ports import reserved_port

CAPTURES = Path(__file__).parent.parent / "tests/data/captures"
XML_PROXY = [sys.executable, "-m", "turnwire.gateway.commands.xml_proxy"]
_PATIENCE = 60

Command = Callable[[int, int], list[str]]
"""From the port for the bot and the server's port to the relay's command line."""


class Rig(NamedTuple):
    server: socket.socket
    bot: socket.socket
    pid: int


def xml_proxy(*flags: str) -> Command:
    program = [*XML_PROXY, "-h", "127.0.0.1"]
    return lambda bot, server: [*program, "--pp", str(bot), "-p", str(server), *flags]


def turnwire(*words: str) -> Command:
    program = [sys.executable, "-m", "turnwire.gateway", *words]
    return lambda bot, server: [*program, "--listen", str(bot), "--connect", f"127.0.0.1:{server}"]


def on_python(python: str, command: Command) -> Command:
    """The same command, from the turnwire that another interpreter has installed."""
    return lambda bot, server: [python, *command(bot, server)[1:]]


def add_baseline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", metavar="PYTHON", help="compare with this Python's turnwire")


def socat(bot: int, server: int) -> list[str]:
    if not shutil.which("socat"):
        sys.exit("this benchmark compares with socat, which is not installed")
    listening = f"TCP4-LISTEN:{bot},bind=127.0.0.1,reuseaddr,nodelay"
    return ["socat", listening, f"TCP4:127.0.0.1:{server},nodelay"]


def resident_bytes(pid: int) -> int:
    """Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024


@contextlib.contextmanager
def open_rig(command: Command) -> Iterator[Rig]:
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        reserved_port() as bot_port,
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command(bot_port, listener.getsockname()[1]), stderr=log) as relay,
    ):
        listener.settimeout(_PATIENCE)
        try:
            with _connect(bot_port, relay) as bot, listener.accept()[0] as server:
                for end in (bot, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    end.settimeout(_PATIENCE)
                yield Rig(server, bot, relay.pid)
        except OSError as error:
            log.seek(0)
            error.add_note(f"The relay said: {log.read().decode(errors='replace')}")
            raise
        finally:
            relay.terminate()


def read_through(source: socket.socket, ending: bytes) -> bytes:
    received = b""
    while not received.rstrip().endswith(ending):
        if not (data := source.recv(65536)):
            raise ConnectionError(f"the relay closed after {received[-200:]!r}")
        received += data
    return received


def _connect(port: int, relay: "subprocess.Popen[bytes]") -> socket.socket:
    deadline = time.monotonic() + _PATIENCE
    while relay.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port))
        time.sleep(0.05)
    raise ConnectionError("the relay did not start")
