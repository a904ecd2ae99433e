"""Checks a timeline against the rules, using its protocol's referee."""

from collections import deque
from collections.abc import Sequence

from turnwire.adapters.playback import CannotVerify, Disagreement, Passed, Tally
from turnwire.adapters.wording import counted, first_difference
from turnwire.codecs import Message, raw

from ..errors import Failure, UsageError
from .annotate import AnnotatedEvent, ClientState, annotate, as_passed
from .printout import place_of
from .timeline import Timeline

_MOST_STATES_UNDER_WAY = 64


def verify(timeline: Timeline) -> Tally:
    """Raises Failure at the first disagreement, and UsageError if there is nothing to check."""
    tally, playback = Tally(), timeline.playback
    if playback.referee is None:
        raise UsageError(f"cannot verify {timeline.name}: there is no engine for its game")
    to_server_leg = playback.from_conversation() if playback.from_conversation else None
    relayed = _RelayedStates()
    item: AnnotatedEvent | None = None
    senders: set[bool] = set()
    first_unread = 0
    try:
        referee = playback.referee(tally, {**timeline.options, "seed": timeline.header.get("seed")})
        for item in annotate(timeline):
            if timeline.ambiguity:
                raise UsageError(f"cannot verify {timeline.name}: {timeline.ambiguity}")
            event = item.event
            if event.message and event.message.type == raw.RAW:
                first_unread = first_unread or event.line
            elif event.message:
                senders.add(event.from_server)
            inputs: Sequence[Passed | None] = [as_passed(event)]
            if timeline.has_server_leg:
                relayed.check(item)
            elif to_server_leg is None:
                raise CannotVerify("it has only the bot's conversation, not the server's side")
            elif event.message or event.kind == "close":
                inputs = to_server_leg(
                    Passed(event.time, event.connection, event.from_server, event.message)
                )
            if event.is_torn and event.from_server:
                tally.gap("messages that are cut off")
            for passed in filter(None, inputs):
                try:
                    referee.hear(passed)
                except Disagreement:
                    # The start of a message may be a valid message with another meaning.
                    if not (event.message and 0 < event.line == timeline.unended_line):
                        raise
                    tally.gap("messages that are cut off")
        item = None
        referee.finish()
    except CannotVerify as reason:
        place = f", line {item.event.line}" if item and timeline.is_log else ""
        raise UsageError(f"cannot verify {timeline.name}{place}: {reason}") from None
    except Disagreement as fault:
        place = _place(timeline, item) if item else "the end"
        bug = fault.known_bug and f". This is a known bug of the original server: {fault.known_bug}"
        raise Failure(
            f"{timeline.name}, {place}: {fault}{bug or ''}. Checked before that: {describe(tally)}"
        ) from None
    if not tally.games:
        why = "no game begins in it"
        if senders == {False}:
            why += "; it has no message from the server"
        if first_unread:
            why += f"; line {first_unread} is the first that holds no valid message"
        raise UsageError(f"cannot verify {timeline.name}: {why}")
    return tally


def _place(timeline: Timeline, item: AnnotatedEvent) -> str:
    event, place = item.event, place_of(item, item.client.turn)
    if event.message is None:
        return place
    kind = timeline.playback.kind(event.message, event.from_server)
    return f"{place}, {kind} from the {item.sender}"


def describe(tally: Tally) -> str:
    counts = [(tally.games, "game"), (tally.moves, "move"), (tally.states, "state")]
    counts += [(tally.refusals, "refused move")] if tally.refusals else []
    counts += [(tally.results, "result")]
    return ", ".join(counted(count, noun) for count, noun in counts)


class _RelayedStates:
    """Checks that each state a bot was given is one that the server had sent."""

    def __init__(self) -> None:
        self._due: dict[ClientState, deque[Message]] = {}
        self._games: dict[ClientState, object] = {}

    def check(self, item: AnnotatedEvent) -> None:
        client, event = item.client, item.event
        for message in item.derived if item.conversation is not item.derived else ():
            if message.type == "GameState":
                self._due.setdefault(client, deque(maxlen=_MOST_STATES_UNDER_WAY)).append(message)
        if event.leg == "bot" and event.from_server and (given := event.message):
            if given.type == "WELCOME":
                self._games[client] = given.data.get("game")
            # A bot may have asked for other lines than its game's own.
            elif (
                given.type == "GameState"
                and client.game
                and client.game.name == self._games.get(client)
            ):
                self._match(client, client.typed(given))
        if client.has_left:
            self._due.pop(client, None)
            self._games.pop(client, None)

    def _match(self, client: ClientState, given: Message) -> None:
        due = self._due.get(client)
        if not due:
            raise Disagreement("the bot was given a state that the server had not sent")
        sent = client.typed(due.popleft())
        if sent != given and (difference := first_difference(_reduced_to(given, sent), given)):
            raise Disagreement(
                f"the bot was given a state that differs from the server's: {difference}"
            )


def _reduced_to(given: Message, sent: Message) -> Message:
    """Drops the lines and keys of `sent` that the release that made the recording lacked."""
    keys: dict[str, set[str]] = {}
    for line in given.lines:
        keys.setdefault(line.type, set()).update(line.data)
    lines = (
        Message(line.type, {k: v for k, v in line.data.items() if k in keys[line.type]})
        for line in sent.lines
        if line.type in keys
    )
    return Message(sent.type, sent.data, tuple(lines))
