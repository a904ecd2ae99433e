"""What a protocol tells `show`, `replay` and `verify` about its recorded traffic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from turnwire.codecs import Catalogue, Message

from .seat import Fail, Finish, NewSeat, Reconnect, Seat, SeatAction, SeatOptions, TellBot


@dataclass(frozen=True, slots=True)
class Passed:
    """One message between a client and the server."""

    time: float | None
    """Seconds since the start; None in a file that has no times."""

    connection: int
    from_server: bool
    message: Message | None
    """None when that side closes."""

    end_of_file: str = ""
    """If nobody closed and only the file ends here, the cause to give for a missing result."""


class Disagreement(Exception):
    """What was recorded is not what the rules give. The text says what was expected."""

    def __init__(self, text: str, known_bug: str | None = None) -> None:
        super().__init__(text)
        self.known_bug = known_bug
        """The original server's bug that explains it, in a sentence."""


class CannotVerify(Exception):
    """We have no engine for what was recorded."""


@dataclass
class Tally:
    """A referee counts a thing only once it has checked it."""

    games: int = 0
    moves: int = 0
    refusals: int = 0
    states: int = 0
    results: int = 0
    gaps: dict[str, int] = field(default_factory=dict)
    """What the recording gave no way to check, as a plural noun, and how often."""

    def gap(self, what: str) -> None:
        self.gaps[what] = self.gaps.get(what, 0) + 1


class Referee(Protocol):
    """Hears all connections of a recording in order. Keeps nothing of a game that is over."""

    def hear(self, passed: Passed, /) -> None:
        """Raises Disagreement or CannotVerify, as does `finish`."""

    def finish(self) -> None: ...


class Witness(Protocol):
    """Retells one connection as the bot's conversation."""

    def hear(self, passed: Passed, /) -> Sequence[Message]:
        """A MOVE is what the client played; all else is what a bot would have been told."""


def _as_it_is(message: Message, from_server: bool) -> Message | None:
    return message


def _never(message: Message) -> bool:
    return False


def _type_of(message: Message, from_server: bool) -> str:
    return message.type


@dataclass(frozen=True, kw_only=True)
class Playback:
    """A protocol's referee, its witness, and the rules for comparing its messages in a replay."""

    referee: Callable[[Tally, Mapping[str, Any]], Referee] | None = None
    """Takes the `options` and the `seed` of the header, which other programs' recordings lack."""

    witness: Callable[[SeatOptions], Witness] | None = None

    meaning: Callable[[Message, bool], Message | None] = _as_it_is
    """A message, and whether the server sent it, in the one spelling that a replay compares.

    None for a message that nobody should wait for, such as the tick of a clock. Envelopes are
    never compared.
    """

    id_fields: tuple[str, ...] = ()
    """Fields whose values a server makes up anew in each run, so that a replay must map them."""

    optional_fields: tuple[str, ...] = ()
    """Fields that `meaning` gives as `***` when they are left out, which then fits any value."""

    in_any_order: tuple[str, ...] = ()
    """Types of which two that follow each other may change places."""

    kind: Callable[[Message, bool], str] = _type_of
    """What people call a message, where its type is only a wrapper."""

    server_opens_with: tuple[str, ...] = ()
    """For a traffic log, which does not say who the server is: types that only a server sends."""

    is_only_from_client: Callable[[Message], bool] = _never
    """The reverse, also for a file of bare messages. In a traffic log it opens a connection."""

    follow_turns: Callable[[], Callable[[Message], bool]] | None = None
    """For a traffic log with wrong addresses: makes a function that is given each message of one
    connection, and says from the course of the game whether the server sent it."""

    lines: Catalogue | None = None
    from_bot: Catalogue | None = None
    """For the two directions of the bot's conversation, if they are not read as in every game."""

    stream_roots: tuple[str, ...] = ()
    """The root tags that mark an XML file as a stream of messages; the usual one comes first."""

    torn_start: Callable[[bytes], int] | None = None
    """Counts the bytes before the first whole message, in a file that starts inside a message."""

    from_conversation: Callable[[], Callable[[Passed], Sequence[Passed]]] | None = None
    """For a recording of the bot's conversation alone: gives the server's messages behind it."""


def _nothing_new(request: Message, options: SeatOptions) -> SeatOptions:
    return options


class SeatWitness:
    """What the seat would send is dropped, and it is told of the client's moves instead.

    `read_move` gives a request as the bot's MOVE, or None. `introduce` gives the options with
    what a request says about the client, such as its name.
    """

    def __init__(
        self,
        new_seat: NewSeat,
        options: SeatOptions,
        read_move: Callable[[Message], Message | None],
        introduce: Callable[[Message, SeatOptions], SeatOptions] = _nothing_new,
    ) -> None:
        self._new_seat = new_seat
        self._options = options
        self._read_move = read_move
        self._introduce = introduce
        self._start_afresh()

    def hear(self, passed: Passed, /) -> list[Message]:
        message, seat = passed.message, self._seat
        if passed.from_server:
            actions = seat.from_server(message) if message else seat.server_closed()
            if passed.end_of_file and not any(isinstance(a, Finish) for a in actions):
                actions = [Fail(passed.end_of_file)]
            return self._retell(actions)
        if message is None:
            return []
        if move := self._read_move(message):
            seat.desk.overhear(move, message)
            return [move]
        if not seat.has_begun:
            options = self._introduce(message, self._options)
            if options != self._options:
                self._options = options
                self._start_afresh()
        return []

    def _start_afresh(self) -> None:
        self._seat: Seat = self._new_seat(self._options)
        self._untold = _to_bot(self._seat.bot_attached())

    def _retell(self, actions: Sequence[SeatAction]) -> list[Message]:
        seat = self._seat
        lines = [*self._untold, *_to_bot(actions)]
        self._untold = []
        ending = next((a for a in actions if isinstance(a, Finish | Fail | Reconnect)), None)
        if ending:
            lines += _to_bot(seat.close(ending.reason if isinstance(ending, Fail) else None))
            self._start_afresh()
        elif not seat.has_begun:
            self._untold = lines
        # A connection on which no game begins has no conversation.
        return lines if seat.has_begun else []


def _to_bot(actions: Sequence[SeatAction]) -> list[Message]:
    return [action.message for action in actions if isinstance(action, TellBot)]
