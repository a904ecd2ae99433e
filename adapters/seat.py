"""The contract of a seat, which plays the client's side of a protocol for a bot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from turnwire.codecs import Catalogue, Message

if TYPE_CHECKING:
    from .moves import MoveDesk


class Notice(Struct, frozen=True):
    """Something for the person at the terminal to read."""

    text: str
    is_progress: bool = False
    """Only worth saying when there is somebody else's server to wait for."""


class TellBot(Struct, frozen=True):
    message: Message


class TellServer(Struct, frozen=True):
    message: Message


class Reconnect(Struct, frozen=True):
    """Drop this connection to the server and open a new one."""


class Finish(Struct, frozen=True):
    """The game has a result."""

    summary: str


class Fail(Struct, frozen=True):
    """The game ends without a result. `reason` says who ended it and why."""

    reason: str


class Later(Struct, frozen=True):
    """Do what `then` returns after some seconds. It replaces an earlier one that is not yet due."""

    seconds: float
    then: "Callable[[], Sequence[SeatAction]]"


SeatAction = TellBot | TellServer | Notice | Later | Reconnect | Finish | Fail


@dataclass(frozen=True)
class SeatOptions:
    spell: Callable[[Message], str]
    """Writes a message as the bot would, for the examples in errors."""

    move_time: float | None
    legal_moves: bool = True
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The values of the options that `GameProtocol.add_seat_options` declared."""

    seat: str | None = None
    """The seat that the user asked for."""

    is_person: bool = False
    """A person may mistype any number of times."""


class Seat(Protocol):
    """Turns a server's messages into the bot's conversation. Each call returns what to do."""

    @property
    def catalogue(self) -> Catalogue:
        """The lines that this seat writes to the bot."""

    @property
    def has_begun(self) -> bool: ...

    @property
    def desk(self) -> "MoveDesk": ...

    def bot_attached(self) -> Sequence[SeatAction]: ...

    def server_connected(self) -> Sequence[SeatAction]: ...

    def from_server(self, message: Message, /) -> Sequence[SeatAction]: ...

    def server_closed(self) -> Sequence[SeatAction]:
        """Ends in Reconnect, Finish or Fail."""

    def close(self, error: str | None) -> Sequence[SeatAction]:
        """The last words to both sides, after any kind of ending."""


NewSeat = Callable[[SeatOptions], Seat]
