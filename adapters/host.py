"""The contract of a host, which plays the server's side of a protocol with an engine."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from msgspec import Struct

from turnwire.codecs import Message

from .seat import Notice

AUDIENCE = "audience"
"""The seat that `Host.opened` is given for the audience's XMPP account."""


class Send(Struct, frozen=True):
    connection: int
    message: Message


class Close(Struct, frozen=True):
    """The host hears nothing more of this connection. Unless `abrupt`, the stream ends properly."""

    connection: int
    reason: str
    abrupt: bool = False


class SetTimer(Struct, frozen=True):
    """Replaces the timer of that key; `seconds=None` just stops it."""

    key: Hashable
    seconds: float | None


class Stop(Struct, frozen=True):
    """The host has nothing more to offer; the server ends once its connections have closed."""

    problem: str | None = None
    """Why there was no game; the server then fails with it."""


def game_over(game: str, winner: str | None, reason: str) -> Notice:
    """For the server's log. `reason` is the one that the clients get, and so their `Ending`."""
    return Notice(f"{game} is over: {f'{winner} wins' if winner else 'no winner'}; {reason}")


HostAction = Send | Close | SetTimer | Stop | Notice
Actions = Iterator[HostAction]


@dataclass(frozen=True)
class HostOptions:
    seed: int
    move_time: float | None
    now: Callable[[], float]
    """Unix time, for timestamps only."""

    extra: Mapping[str, Any] = field(default_factory=dict)
    """The values of the options that `Game.add_host_options` declared."""

    position: str | None = None
    """The GameState block at which each game begins, in the pipe format. Needs `Game.start`."""


class Host(Protocol):
    """A game server without sockets or clocks. Each call returns what to do."""

    def opened(self, connection: int, seat: str | None, peer: str) -> Sequence[HostAction]:
        """`seat` is the place kept for this connection, if one is; `peer` is its host."""

    def received(self, connection: int, message: Message, /) -> Sequence[HostAction]: ...

    def closed(self, connection: int, fault: str | None) -> Sequence[HostAction]:
        """The client has stopped sending, or sent what `fault` describes. Includes a Close."""

    def time_is_up(self, key: Hashable) -> Sequence[HostAction]: ...


@runtime_checkable
class AwaitsReturns(Protocol):
    """A host that keeps a game waiting for a player who has lost the connection."""

    def give_up_on_absentees(self) -> Sequence[HostAction]:
        """Nobody can connect any more. Called again and again during a drain."""


@runtime_checkable
class KnowsItsPlayers(Protocol):
    """A host that can tell whom a server that is shutting down should wait for."""

    def is_in_game(self, connection: int) -> bool:
        """Whether it plays or watches a game that can end without anybody new connecting."""


@runtime_checkable
class ReportsFaults(Protocol):
    """A host that ends a game without a result when its rules fail, so that no bot is to blame."""

    last_fault: str | None


def fault_of(host: Host) -> str | None:
    return host.last_fault if isinstance(host, ReportsFaults) else None


@runtime_checkable
class WaitingHost(Protocol):
    """A host whose clock runs before anybody has connected."""

    def started(self) -> Sequence[HostAction]: ...
