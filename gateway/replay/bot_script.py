"""The steps for giving a bot a recorded conversation."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.adapters.moves import is_move
from turnwire.codecs import Message, raw

from ..errors import UsageError
from ..review.annotate import AnnotatedEvent, Party, annotate, turn_of
from ..review.printout import place_of
from ..review.timeline import Timeline
from .script import Action, Step, chosen

_OPENING = ("BEGIN", "WELCOME", "Board")


@dataclass
class BotScript:
    steps: list[Step] = field(default_factory=list)
    games: dict[int, Game | None] = field(default_factory=dict)
    """By peer. Each game of each seat gets a bot of its own."""

    seeds: dict[int, int] = field(default_factory=dict)


@dataclass
class _Conversation:
    peer: int
    is_skipping: bool
    turn: int | None = None
    seat: str | None = None
    is_over: bool = False
    has_state: bool = False
    requests: deque[tuple[int | None, int | None]] = field(default_factory=deque)
    """The open ones: the index of each one's step, unless it was skipped, and its turn."""


def first_seat(timeline: Timeline) -> str | None:
    """Of a replay file: the seat that is asked for moves, or else the one that starts."""
    starter = None
    for scene in annotate(timeline):
        starter = starter or scene.party.mover
        for message in scene.told:
            if message.type == "WELCOME" and "seat" in message.data:
                return None
            if message.type == "MOVE_REQUEST":
                return scene.party.seat
    return starter


def bot_script(
    timeline: Timeline,
    connections: Collection[int] | None,
    seat: str | None,
    from_turn: int | None,
    legal_moves: bool,
) -> BotScript:
    story = annotate(timeline, legal_moves=legal_moves, seat=seat, exact=timeline.has_conversation)
    writer = _Writer(seat, from_turn, legal_moves)
    for scene in chosen(story, connections, timeline.name):
        writer.hear(scene, timeline.has_conversation)
    script = writer.finish()
    if not any(step.action == "expect" for step in script.steps):
        turns = "" if writer.last_turn is None else f"; its last turn is {writer.last_turn}"
        when = "" if from_turn is None else f" from turn {from_turn} on"
        who = f"{seat} is never" if seat else "no player is"
        raise UsageError(f"in {timeline.name}, {who} asked for a move{when}{turns}")
    return script


class _Writer:
    def __init__(self, seat: str | None, from_turn: int | None, legal_moves: bool) -> None:
        self.last_turn: int | None = None
        self._seat = seat
        self._from_turn = from_turn
        self._legal_moves = legal_moves
        self._script = BotScript()
        self._current: dict[Party, _Conversation] = {}
        self._all: list[_Conversation] = []

    def hear(self, scene: AnnotatedEvent, is_recorded: bool) -> None:
        moment = scene.moment
        if moment.seed is not None:
            self._script.seeds[self._conversation(scene, None).peer] = moment.seed
        if moment.leg == "bot" and moment.from_server and moment.kind in ("filler", "end"):
            action: Action = "send" if moment.kind == "filler" else "end"
            self._add(self._conversation(scene, None), scene, action, None, moment.content)
        for message in scene.told:
            if moment.from_server if is_recorded else message.type != "MOVE":
                self._told(scene, message, moment.content if is_recorded else b"")
            elif is_move(message) and (talk := self._current.get(scene.party)):
                request, turn = talk.requests.popleft() if talk.requests else (None, None)
                if request is not None or (turn is None and not talk.is_skipping):
                    place = place_of(scene, talk.turn if request is None else turn)
                    self._script.steps.append(
                        Step("expect", talk.peer, place, moment.time, message)
                    )

    def finish(self) -> BotScript:
        """A request that was never answered is the interesting one: now the bot may answer it."""
        unanswered = {index for talk in self._all for index, _ in talk.requests}
        steps = list(_with_open_requests(self._script.steps, unanswered))
        asked = {step.peer for step in steps if step.action == "expect"}
        asked -= {talk.peer for talk in self._all if self._is_of_another_seat(talk)}
        last = {step.peer: index for index, step in enumerate(steps)}
        self._script.steps = []
        for index, step in enumerate(steps):
            if step.peer in asked:
                self._script.steps.append(step)
                if index == last[step.peer]:
                    ending = replace(step, message=None, content=b"")
                    self._script.steps += [
                        replace(ending, action="close"),
                        replace(ending, action="expect close"),
                    ]
        return self._script

    def _is_of_another_seat(self, talk: _Conversation) -> bool:
        return bool(self._seat and talk.seat and self._seat.upper() != str(talk.seat).upper())

    def _conversation(self, scene: AnnotatedEvent, message: Message | None) -> _Conversation:
        talk = self._current.get(scene.party)
        if talk is None or (talk.is_over and message == conversation.BEGIN_GAME):
            talk = _Conversation(len(self._all), self._from_turn is not None)
            self._current[scene.party] = talk
            self._all.append(talk)
            self._add(talk, scene, "open")
        return talk

    def _told(self, scene: AnnotatedEvent, message: Message, content: bytes) -> None:
        talk = self._conversation(scene, message)
        self._script.games[talk.peer] = scene.party.game
        talk.seat = scene.party.seat
        talk.is_over |= message == conversation.END_GAME
        if message.type == "GameState":
            talk.turn, talk.has_state = turn_of(message), True
            if talk.turn is not None:
                self.last_turn = max(talk.turn, self.last_turn or 0)
                talk.is_skipping &= talk.turn < (self._from_turn or 0)
        is_skipped = talk.is_skipping and (
            talk.has_state or message.type not in (*_OPENING, raw.RAW)
        )
        if message.type == "MOVE_REQUEST":
            index = None if is_skipped else len(self._script.steps)
            talk.requests.append((index, -1 if is_skipped else talk.turn))
        if not is_skipped and (self._legal_moves or message.type != "LegalMoves"):
            self._add(
                talk, scene, "send", scene.party.typed(message) if content else message, content
            )

    def _add(
        self,
        talk: _Conversation,
        scene: AnnotatedEvent,
        action: Action,
        message: Message | None = None,
        content: bytes = b"",
    ) -> None:
        place = place_of(scene, talk.turn)
        self._script.steps.append(
            Step(action, talk.peer, place, scene.moment.time, message, content)
        )


def _with_open_requests(
    steps: Iterable[Step], unanswered: Collection[int | None]
) -> Iterator[Step]:
    for index, step in enumerate(steps):
        yield step
        if index in unanswered:
            yield Step("expect", step.peer, step.place, step.time)
