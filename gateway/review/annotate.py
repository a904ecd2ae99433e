"""What each moment means for the game, in the terms of the bot's conversation."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from turnwire.adapters.game import Game
from turnwire.adapters.playback import Passed, Witness
from turnwire.adapters.seat import SeatOptions
from turnwire.codecs import Limits, Message, raw

from .. import plugins
from ..errors import Failure
from ..recording.memory_budget import MemoryBudget
from .events import Event
from .timeline import Timeline

_AT_THE_BOT = ("bot", "gateway")


@dataclass(eq=False)
class Party:
    """One client, as it stands just now."""

    number: int
    game: Game | None = None
    seat: str | None = None
    turn: int | None = None
    mover: str | None = None
    connections: set[int] = field(default_factory=set)
    witnesses: dict[int, Witness] = field(default_factory=dict)
    open_directions: set[tuple[int, str, bool]] = field(default_factory=set)
    has_left: bool = False

    def typed(self, message: Message) -> Message:
        """A line or block of its conversation, with numbers and lists as a JSON bot gets them."""
        if self.game is None or message.type == raw.RAW:
            return message
        pipe, lines = plugins.codec("pipe"), self.game.lines
        text = pipe.encoder(lines, _ignore).encode(message)
        return next(pipe.decoder(lines, Limits(size=len(text) + 1), _ignore).feed(text), message)


@dataclass(frozen=True, slots=True)
class AnnotatedEvent:
    moment: Event
    party: Party
    retold: Sequence[Message]
    """The conversation that follows from this moment on the server's leg."""

    told: Sequence[Message]
    """The same, unless the real conversation was recorded: then that."""

    names: tuple[str, str]
    """Of the client and the server on this leg."""

    @property
    def sender(self) -> str:
        return self.names[self.moment.from_server]

    @property
    def receiver(self) -> str:
        return self.names[not self.moment.from_server]

    def as_on_a_bots_leg(self) -> Iterator["AnnotatedEvent"]:
        """One scene for each message that is `told`, whether it was recorded or is retold."""
        if self.moment.leg == "bot":
            yield self
            return
        for message in self.told:
            moment = structs.replace(
                self.moment,
                kind="message",
                leg="bot",
                from_server=message.type != "MOVE",
                message=message,
            )
            yield AnnotatedEvent(moment, self.party, (), [message], _AT_THE_BOT)


def annotate(
    timeline: Timeline, *, legal_moves: bool = False, seat: str | None = None, exact: bool = False
) -> Iterator[AnnotatedEvent]:
    """`seat` is whose side to take where the file is an observer's. `exact` keeps the bytes."""
    # As for a person, so that a client's many wrong moves do not end the retelling.
    options = SeatOptions(repr, timeline.move_time, legal_moves, {}, seat, is_person=True)
    new_witness = timeline.playback.witness
    parties: dict[int, Party] = {}
    budget = MemoryBudget(timeline.name)
    names = {
        "server": ("gateway" if "bot_format" in timeline.header else "client", "server"),
        "bot": _AT_THE_BOT,
        "client": ("client", "gateway"),
    }
    for moment in timeline.moments(exact):
        party = parties.get(moment.party) or parties.setdefault(moment.party, Party(moment.party))
        if moment.connection not in party.connections:
            party.connections.add(moment.connection)
            budget.hold((party, moment.connection))
        retold: Sequence[Message] = ()
        if new_witness and (passed := as_passed(moment)):
            if moment.connection not in party.witnesses:
                party.witnesses[moment.connection] = new_witness(options)
            retold = party.witnesses[moment.connection].hear(passed)
        told = retold
        if timeline.has_conversation:
            told = [moment.message] if moment.leg == "bot" and moment.message else ()
        for message in retold or (told if moment.from_server else ()):
            _follow(party, message)
        if _is_last(party, moment):
            party.has_left = True
            del parties[party.number]
            for connection in party.connections:
                budget.release((party, connection))
        yield AnnotatedEvent(moment, party, retold, told, names[moment.leg])


def as_passed(moment: Event) -> Passed | None:
    """What a referee or a witness hears of this moment."""
    if moment.leg != "server" or (moment.is_torn and moment.from_server):
        return None
    if moment.kind not in ("message", "end", "close"):
        return None
    return Passed(moment.time, moment.connection, moment.from_server, moment.message)


def turn_of(state: Message) -> int | None:
    turn = str((state.first("CURRENT") or state).data.get("turn"))
    return int(turn) if turn.isascii() and turn.isdecimal() and len(turn) < 10 else None


def _follow(party: Party, message: Message) -> None:
    if message.type == "WELCOME":
        party.game, party.seat = _game(str(message.data.get("game"))), message.data.get("seat")
    elif message.type == "GameState":
        party.turn = turn_of(message)
        party.mover = (message.first("CURRENT") or message).data.get("player")
    elif message.type == "MOVE_REQUEST":
        party.seat = party.seat or party.mover  # a file may start after the welcome


def _is_last(party: Party, moment: Event) -> bool:
    connection, leg = moment.connection, moment.leg
    if moment.kind == "open":
        party.witnesses.pop(connection, None)
        party.open_directions |= {(connection, leg, True), (connection, leg, False)}
    elif moment.kind == "close" and party.open_directions:
        party.open_directions.discard((connection, leg, moment.from_server))
        return not party.open_directions
    return False


@functools.lru_cache(maxsize=32)
def _game(name: str) -> Game | None:
    try:
        return plugins.game(name)
    except Failure:
        return None


def _ignore(warning: str) -> None:
    pass
