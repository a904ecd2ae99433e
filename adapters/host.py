"""What the gateway needs from a host, and what a host may ask of the gateway."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

from turnwire.codecs import Message

from .notice import Notice


@dataclass(frozen=True, slots=True)
class Send:
    connection: int
    message: Message


@dataclass(frozen=True, slots=True)
class Close:
    """The host hears nothing more of this connection. Unless `abrupt`, the stream ends properly."""

    connection: int
    reason: str
    abrupt: bool = False


@dataclass(frozen=True, slots=True)
class SetTimer:
    """Replaces the timer of that key; `seconds=None` just stops it."""

    key: Hashable
    seconds: float | None


HostAction = Send | Close | SetTimer | Notice


@dataclass(frozen=True)
class HostOptions:
    seed: int
    move_time: float | None
    builtin_seats: frozenset[str] = frozenset()
    """The seats that the host plays itself."""


class Host(Protocol):
    def opened(self, connection: int, seat: str | None) -> Sequence[HostAction]:
        """`seat` is the place kept for this connection, if one is."""

    def received(self, connection: int, message: Message) -> Sequence[HostAction]: ...

    def closed(self, connection: int, fault: str | None) -> Sequence[HostAction]:
        """The client has stopped sending, or sent what `fault` describes. Includes a Close."""

    def time_is_up(self, key: Hashable) -> Sequence[HostAction]: ...
