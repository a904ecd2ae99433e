"""Runs a protocol's server check on real connections, and saves the traffic of each failure."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import trio

from turnwire.adapters.game import GameProtocol
from turnwire.adapters.server_check import Finding, ServerCheck, Unreachable, Verdict

from ..errors import Failure, UsageError, describe
from ..log import Say
from ..net import tcp
from ..net.link import Link, open_link
from ..net.transport import SocketTransport
from ..recording.tap import Traffic
from ..recording.writer import MemoryRecorder
from .report import Report, save_evidence

_TIME_TO_CONNECT = 5.0
_MOST_TRAFFIC = 8 * 1024 * 1024


@dataclass(frozen=True)
class Target:
    """The server to check."""

    protocol: GameProtocol
    address: tcp.Address
    timeout: float
    """The timeout that the server was started with."""

    connect_timeout: float
    folder: str
    """Where recordings go."""

    skipped: Collection[str] = ()


@dataclass(frozen=True)
class _Connection:
    link: Link
    reading: trio.CancelScope
    closed: trio.Event


class _Connections:
    """The connections and the clock that the check's script works with."""

    def __init__(
        self,
        target: Target,
        first: SocketTransport,
        traffic: Traffic,
        nursery: trio.Nursery,
        report: Callable[[Finding], None],
    ) -> None:
        self.report = report
        self.now = trio.current_time
        self.skipped = target.skipped
        self._address = target.address
        self._first: SocketTransport | None = first
        self._traffic = traffic
        self._nursery = nursery
        self._connections: dict[int, _Connection] = {}
        self._read, self._reads = trio.open_memory_channel[tuple[int, bytes]](0)
        self._received = 0

    async def connect(self) -> int:
        transport, self._first = self._first or await self._connect(), None
        number: int = await self._nursery.start(self._read_from, transport)
        return number

    def send(self, connection: int, data: bytes) -> None:
        self._connections[connection].link.send(data)

    async def close(self, connection: int) -> None:
        self._connections[connection].reading.cancel()
        await self._connections[connection].closed.wait()

    async def receive(self, deadline: float) -> tuple[int, bytes] | None:
        with trio.move_on_at(deadline):
            number, data = await self._reads.receive()
            self._received += len(data)
            if self._received > _MOST_TRAFFIC:
                raise Failure(f"the server has sent over {_MOST_TRAFFIC} bytes; try a shorter game")
            return number, data
        return None

    async def _connect(self) -> SocketTransport:
        cause = "no answer"
        with trio.move_on_after(_TIME_TO_CONNECT):
            try:
                host, port = self._address
                return SocketTransport.adopt(await trio.open_tcp_stream(host or "localhost", port))
            except OSError as error:
                cause = describe(error)
        raise Unreachable(
            f"The server does not accept another connection ({cause}); has it crashed?"
        )

    async def _read_from(
        self, transport: SocketTransport, task_status: trio.TaskStatus[int]
    ) -> None:
        tap = self._traffic.new_tap()
        tap.opened()
        async with open_link(transport, tap, "server") as link:
            connection = _Connection(link, trio.CancelScope(), trio.Event())
            self._connections[tap.number] = connection
            task_status.started(tap.number)
            with connection.reading:
                while data := await link.receive():
                    await self._read.send((tap.number, data))
                await self._read.send((tap.number, b""))
        connection.closed.set()


def points_named(check: ServerCheck, names: Iterable[str]) -> set[str]:
    """A name stands for each point that has all of its words."""
    found: set[str] = set()
    for name in names:
        fitting = {point for point in check.skippable if set() < _words(name) <= _words(point)}
        if not fitting:
            choices = "; ".join(check.skippable) or "none"
            raise UsageError(
                f"'{name}' is not a point that --skip can leave out. These are: {choices}"
            )
        found |= fitting
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


async def check_server(check: ServerCheck, target: Target, say: Say) -> bool:
    """True if nothing failed."""
    report, name = Report(), target.protocol.name
    first = await tcp.connect(target.address, target.connect_timeout, say, "Start the server")
    recorder = MemoryRecorder({"protocol": name, "format": "native"})

    def add(finding: Finding) -> None:
        if finding.verdict is not Verdict.FAILED:
            report.add(finding)
            return
        try:
            path = save_evidence(recorder.lines, target.folder, f"{name} {finding.point}", ".jsonl")
            report.add(finding, f"See: turnwire show {path}")
        except OSError as error:
            report.add(finding)
            say(f"warning: cannot save a recording in {target.folder}: {describe(error)}")

    with contextlib.closing(first):
        async with trio.open_nursery() as nursery:
            connections = _Connections(target, first, Traffic(recorder), nursery, add)
            await check.run(connections, target.timeout)
            nursery.cancel_scope.cancel()
    report.sum_up()
    return not report.has_failures
