"""Adds to each event what it means for the game, in terms of the bot's conversation."""

import functools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from turnwire.adapters.game import Game
from turnwire.adapters.playback import Passed, Witness
from turnwire.adapters.seat import SeatOptions
from turnwire.codecs import Limits, Message, raw

from .. import plugins
from ..errors import Failure
from ..recording.reader import MemoryBudget
from .events import Event
from .timeline import Timeline

_ROUTE_FROM_BOT = ("bot", "gateway")
_NO_SIZE_LIMIT = Limits(size=sys.maxsize)


@dataclass(eq=False)
class ClientState:
    """One client's game, seat and turn, updated as its events are read."""

    number: int
    game: Game | None = None
    seat: str | None = None
    turn: int | None = None
    mover: str | None = None
    connections: set[int] = field(default_factory=set)
    witnesses: dict[int, Witness] = field(default_factory=dict)
    open_directions: set[tuple[int, str, bool]] = field(default_factory=set)
    has_left: bool = False
    has_bot_leg: bool = False
    """A bot's leg opens first. In a match, one seat may have it and another be a plain client."""

    def typed(self, message: Message) -> Message:
        """Gives a message of the conversation its numbers and lists, as a JSON bot gets them."""
        if self.game is None or message.type == raw.RAW:
            return message
        pipe, lines = plugins.format("pipe", self.game.protocol, _NO_SIZE_LIMIT), self.game.lines
        return next(pipe.decoder(lines).feed(pipe.encoder(lines).encode(message)), message)


@dataclass(frozen=True, slots=True)
class AnnotatedEvent:
    """An event with its client, and the bot's messages that correspond to it."""

    event: Event
    client: ClientState
    derived: Sequence[Message]
    """The bot's messages as derived from this event on the server's leg."""

    conversation: Sequence[Message]
    """The bot's messages as recorded, or `derived` if this client has no bot's leg."""

    sender: str
    receiver: str

    def on_bot_leg(self) -> Iterator["AnnotatedEvent"]:
        """Yields an event on the bot's leg for each message of `conversation`."""
        if self.event.leg == "bot":
            yield self
            return
        event = structs.replace(self.event, kind="message", leg="bot")
        for message in self.conversation:
            event = structs.replace(event, from_server=message.type != "MOVE", message=message)
            route = _ROUTE_FROM_BOT[::-1] if event.from_server else _ROUTE_FROM_BOT
            yield AnnotatedEvent(event, self.client, (), [message], *route)


def annotate(
    timeline: Timeline, *, legal_moves: bool = False, seat: str | None = None, exact: bool = False
) -> Iterator[AnnotatedEvent]:
    """Annotates all events. `seat` picks a side in an observer's file; `exact` keeps the bytes."""
    extra = {"name": timeline.options.get("name")} if timeline.protocol.described else {}
    # `is_person` lifts the limit on wrong moves, which would otherwise end the conversation.
    options = SeatOptions(repr, timeline.move_time, legal_moves, extra, seat, is_person=True)
    new_witness = timeline.playback.witness
    clients: dict[int, ClientState] = {}
    budget = MemoryBudget(timeline.name)
    routes = {
        "server": ("gateway" if "bot_format" in timeline.header else "client", "server"),
        "bot": _ROUTE_FROM_BOT,
        "client": ("client", "gateway"),
    }
    for event in timeline.events(exact):
        client = clients.get(event.client) or clients.setdefault(
            event.client, ClientState(event.client)
        )
        if event.connection not in client.connections:
            client.connections.add(event.connection)
            budget.hold((client, event.connection))
        derived: Sequence[Message] = ()
        if new_witness and (passed := as_passed(event)):
            if event.connection not in client.witnesses:
                client.witnesses[event.connection] = new_witness(options)
            derived = client.witnesses[event.connection].hear(passed)
        conversation = derived
        client.has_bot_leg |= event.leg == "bot" and event.kind != "stderr"
        if client.has_bot_leg:
            conversation = [event.message] if event.leg == "bot" and event.message else ()
        for message in derived or (conversation if event.from_server else ()):
            _follow(client, message)
        if _is_last(client, event):
            client.has_left = True
            del clients[client.number]
            for connection in client.connections:
                budget.release((client, connection))
        route = routes[event.leg][::-1] if event.from_server else routes[event.leg]
        yield AnnotatedEvent(event, client, derived, conversation, *route)


def as_passed(event: Event) -> Passed | None:
    """The event as input for a referee or a witness, or None if it does not concern them."""
    if event.leg != "server" or (event.is_torn and event.from_server):
        return None
    if event.kind not in ("message", "end", "close"):
        return None
    end_of_file = event.text if event.is_end_of_file else ""
    return Passed(event.time, event.connection, event.from_server, event.message, end_of_file)


def turn_of(state: Message) -> int | None:
    turn = str((state.first("CURRENT") or state).data.get("turn"))
    return int(turn) if turn.isascii() and turn.isdecimal() and len(turn) < 10 else None


def _follow(client: ClientState, message: Message) -> None:
    if message.type == "WELCOME":
        client.game, client.seat = _game(str(message.data.get("game"))), message.data.get("seat")
    elif message.type == "GameState":
        client.turn = turn_of(message)
        client.mover = (message.first("CURRENT") or message).data.get("player")
    elif message.type == "MOVE_REQUEST":
        client.seat = client.seat or client.mover  # a file may start after the welcome


def _is_last(client: ClientState, event: Event) -> bool:
    connection, leg = event.connection, event.leg
    if event.kind == "open":
        client.witnesses.pop(connection, None)
        client.open_directions |= {(connection, leg, True), (connection, leg, False)}
    elif event.kind == "close" and client.open_directions:
        client.open_directions.discard((connection, leg, event.from_server))
        return not client.open_directions
    return False


@functools.lru_cache(maxsize=32)
def _game(name: str) -> Game | None:
    try:
        return plugins.installed_game(name)
    except Failure:
        return None
