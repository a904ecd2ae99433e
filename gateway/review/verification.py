"""Running a timeline past its protocol's referee."""

from collections import deque
from collections.abc import Sequence

from turnwire.adapters.playback import CannotVerify, Disagreement, Passed, Tally
from turnwire.adapters.wording import counted, first_difference
from turnwire.codecs import Message

from ..errors import Failure, UsageError
from .annotate import AnnotatedEvent, Party, annotate, as_passed
from .printout import place_of
from .timeline import Timeline

_MOST_STATES_UNDER_WAY = 64


def verify(timeline: Timeline) -> Tally:
    """Raises Failure at the first disagreement, and UsageError if there is nothing to check."""
    tally, playback = Tally(), timeline.playback
    if playback.referee is None:
        raise UsageError(f"cannot verify {timeline.name}: there is no engine for its game")
    behind = playback.from_conversation() if playback.from_conversation else None
    relayed = _RelayedStates()
    scene: AnnotatedEvent | None = None
    try:
        referee = playback.referee(tally, timeline.options)
        for scene in annotate(timeline):
            moment = scene.moment
            heard: Sequence[Passed | None] = [as_passed(moment)]
            if timeline.has_server_leg:
                relayed.check(scene)
            elif behind is None:
                raise CannotVerify("it holds only what a bot was told, and no server")
            elif moment.message or moment.kind == "close":
                heard = behind(
                    Passed(moment.time, moment.connection, moment.from_server, moment.message)
                )
            if moment.is_torn and moment.from_server:
                tally.gap("messages that are cut off")
            for passed in filter(None, heard):
                referee.hear(passed)
        scene = None
        referee.finish()
    except CannotVerify as reason:
        raise UsageError(f"cannot verify {timeline.name}: {reason}") from None
    except Disagreement as fault:
        place = _place(timeline, scene) if scene else "the end"
        bug = fault.known_bug and f". This is a known bug of the original server: {fault.known_bug}"
        raise Failure(
            f"{timeline.name}, {place}: {fault}{bug or ''}. Checked until then: {describe(tally)}"
        ) from None
    if not tally.games:
        raise UsageError(f"cannot verify {timeline.name}: no game begins in it")
    return tally


def _place(timeline: Timeline, scene: AnnotatedEvent) -> str:
    moment, place = scene.moment, place_of(scene, scene.party.turn)
    if moment.message is None:
        return place
    kind = timeline.playback.kind(moment.message, moment.from_server)
    return f"{place}, {kind} from the {scene.sender}"


def describe(tally: Tally) -> str:
    counts = [(tally.games, "game"), (tally.moves, "move"), (tally.states, "state")]
    counts += [(tally.refusals, "refused move")] if tally.refusals else []
    counts += [(tally.results, "result")]
    return ", ".join(counted(count, noun) for count, noun in counts)


class _RelayedStates:
    """Checks that each state a bot was given is one that the server had sent."""

    def __init__(self) -> None:
        self._due: dict[Party, deque[Message]] = {}
        self._games: dict[Party, object] = {}

    def check(self, scene: AnnotatedEvent) -> None:
        party, moment = scene.party, scene.moment
        for message in scene.retold if scene.told is not scene.retold else ():
            if message.type == "GameState":
                self._due.setdefault(party, deque(maxlen=_MOST_STATES_UNDER_WAY)).append(message)
        if moment.leg == "bot" and moment.from_server and (given := moment.message):
            if given.type == "WELCOME":
                self._games[party] = given.data.get("game")
            # A bot may have asked for other lines than its game's own.
            elif (
                given.type == "GameState"
                and party.game
                and party.game.name == self._games.get(party)
            ):
                self._match(party, party.typed(given))
        if party.has_left:
            self._due.pop(party, None)
            self._games.pop(party, None)

    def _match(self, party: Party, given: Message) -> None:
        due = self._due.get(party)
        if not due:
            raise Disagreement("the bot is given a state that the server has not sent")
        sent = party.typed(due.popleft())
        if sent != given and (difference := first_difference(_as_much_as(given, sent), given)):
            raise Disagreement(f"the bot is given another state than the server sent: {difference}")


def _as_much_as(given: Message, sent: Message) -> Message:
    """Without the lines and keys that the release which made the recording did not have yet."""
    keys: dict[str, set[str]] = {}
    for line in given.lines:
        keys.setdefault(line.type, set()).update(line.data)
    lines = (
        Message(line.type, {k: v for k, v in line.data.items() if k in keys[line.type]})
        for line in sent.lines
        if line.type in keys
    )
    return Message(sent.type, sent.data, tuple(lines))
