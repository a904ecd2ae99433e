"""Works out the connection and the sender of each message in a traffic log.

The programs that print these logs often get the addresses wrong. So connections are told apart by
their ports, and where the order of the addresses says nothing, the message shows who sent it.
"""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from turnwire.adapters.playback import Playback
from turnwire.codecs import Message

from ..log import Say
from ..recording.reader import MOST_CONNECTIONS

# Only these are searched for a line whose ports are new, so that reading takes linear time.
_NEWEST = 100


class Address(NamedTuple):
    host: bytes
    port: int


class Route(NamedTuple):
    """The two addresses of a line."""

    sender: Address
    receiver: Address

    @property
    def ports(self) -> tuple[int, int]:
        return self.sender.port, self.receiver.port

    @property
    def defect(self) -> str | None:
        """Why it cannot name both ends of a connection."""
        if 0 in self.ports:
            return "gives port 0"
        return "names one address twice" if self.sender == self.receiver else None


@dataclass(eq=False)
class _Connection:
    number: int
    route: Route
    """Of its first line."""

    is_from_server: Callable[[Message], bool] | None
    answered_at: int | None = None
    """How many connections there were when the server first wrote to this one."""

    client_ports: tuple[int, int] | None = None
    server_ports: tuple[int, int] | None = None
    """As in the last line from that side."""


class LogConnections:
    """The connections of one log. `head` is its first lines, which show whether to trust it."""

    def __init__(
        self, playback: Playback, head: Sequence[tuple[Route, Message | None]], warn: Say
    ) -> None:
        self.count = 0
        self.ambiguity = ""
        """Describes the first line that could belong to several connections."""

        self._playback = playback
        self._warn = warn
        self._has_warned = False
        self._by_ports: dict[frozenset[int], deque[_Connection]] = {}
        self._newest: deque[_Connection] = deque(maxlen=_NEWEST)
        self._server_port = self._find_server_port(head)

    def place(self, line: int, route: Route, message: Message | None) -> tuple[int, bool]:
        """The number of the connection, and whether the server sent the message."""
        sign = self._sign(message)
        found = self._candidates(route, sign)
        if len(found) > 1 and not self.ambiguity:
            self.ambiguity = (
                f"line {line} {route.defect or 'has new addresses'}, so it could belong to any of "
                f"{len(found)} connections. Each line needs the client's own port"
            )
        connection = found[-1] if found else self._open(route)
        if not found or not (route.defect or frozenset(route.ports) in self._by_ports):
            self._remember(route, connection)
        from_server = self._is_from_server(connection, route, message)
        if from_server:
            connection.server_ports = route.ports
            connection.answered_at = connection.answered_at or self.count
        else:
            connection.client_ports = route.ports
        if not (self._has_warned or self.ambiguity):
            self._check(line, connection, route, sign not in (None, from_server))
        return connection.number, from_server

    def _sign(self, message: Message | None) -> bool | None:
        """True for what only a server sends, and False for what only a client sends."""
        if message and message.type in self._playback.server_opens_with:
            return True
        return False if message and self._playback.is_only_from_client(message) else None

    def _find_server_port(self, head: Sequence[tuple[Route, Message | None]]) -> int | None:
        """The port that most messages of both sides give the server, if they agree."""
        ports: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
        for route, message in head:
            if (sign := self._sign(message)) is not None:
                ports[sign][(route.sender if sign else route.receiver).port] += 1
        usual = {max(counts, key=counts.__getitem__) for counts in ports.values() if counts}
        return usual.pop() if len(usual) == 1 else None

    def _candidates(self, route: Route, sign: bool | None) -> list[_Connection]:
        same = list(self._by_ports.get(frozenset(route.ports), ()))
        same_hosts = [c for c in same if set(c.route) == set(route)]
        if sign is False:
            # This opens a connection, unless sound addresses show that it is sent again.
            return [] if route.defect else same_hosts[-1:]
        found = same_hosts or same or self._partly_named(route, sign)
        # Logs of several clients may have been put one after the other.
        return [c for c in found if c.answered_at is None or c.answered_at > found[-1].number]

    def _partly_named(self, route: Route, sign: bool | None) -> list[_Connection]:
        """The connections that a line with a new pair of ports may still belong to."""
        incomplete = [c for c in self._newest if route.defect or c.route.defect]
        ports = set(route.ports) - {0}
        if named := [c for c in incomplete if c.route.sender.port in ports]:
            return named
        client = route.receiver if sign or route.sender.port == self._server_port else route.sender
        if not client.port or route.sender == route.receiver:
            return incomplete
        # In one of the two directions, the port may be printed in network byte order.
        spellings = (client.port, (client.port & 255) << 8 | client.port >> 8 & 255)
        same_client = [c for c in self._newest if sign and c.route.sender.port in spellings]
        return same_client or [c for c in incomplete if not c.route.sender.port]

    def _open(self, route: Route) -> _Connection:
        follow = self._playback.follow_turns
        connection = _Connection(self.count, route, follow() if follow else None)
        self.count += 1
        self._newest.append(connection)
        return connection

    def _remember(self, route: Route, connection: _Connection) -> None:
        self._by_ports.setdefault(frozenset(route.ports), deque(maxlen=_NEWEST)).append(connection)
        if len(self._by_ports) > MOST_CONNECTIONS:
            del self._by_ports[next(iter(self._by_ports))]

    def _is_from_server(
        self, connection: _Connection, route: Route, message: Message | None
    ) -> bool:
        follow = connection.is_from_server
        by_turn = follow(message) if follow and message else False
        if route.ports.count(self._server_port) == 1:
            return route.sender.port == self._server_port
        if (sign := self._sign(message)) is not None:
            return sign
        if connection.server_ports != route.ports:
            return False
        return by_turn or connection.client_ports not in (None, route.ports)

    def _check(self, line: int, connection: _Connection, route: Route, is_misfit: bool) -> None:
        """Warns of the first line whose addresses cannot be right."""
        if is_misfit:
            text = "by its addresses, this message comes from the side that never sends it"
        elif route.defect or set(route) != set(connection.route):
            defect = route.defect or "gives other addresses than the first line of its connection"
            text = f"it {defect}; connections are told apart by the client's port"
        elif connection.client_ports == connection.server_ports:
            text = "both directions have one sender; who sent what is taken from the messages"
        else:
            return
        self._has_warned = True
        self._warn(f"line {line}: {text}")
