"""Builds the script that plays a recorded conversation to a bot."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.adapters.moves import is_move
from turnwire.codecs import Message, raw

from ..errors import UsageError
from ..review.annotate import AnnotatedEvent, ClientState, annotate, turn_of
from ..review.printout import place_of
from ..review.timeline import Timeline
from .script import Action, Step, chosen, without_withheld

_OPENING = ("BEGIN", "WELCOME", "Board")


@dataclass
class BotScript:
    steps: list[Step] = field(default_factory=list)
    games: dict[int, Game | None] = field(default_factory=dict)
    """By peer number. Each seat in each game gets its own bot."""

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
    """For each unanswered request: the index of its step (None if skipped), and its turn."""


def first_seat(timeline: Timeline) -> str | None:
    """Picks a seat in a replay file: the one that is asked for moves, or else the first to move."""
    starter = None
    for item in annotate(timeline):
        starter = starter or item.client.mover
        for message in item.conversation:
            if message.type == "WELCOME" and "seat" in message.data:
                return None
            if message.type == "MOVE_REQUEST":
                return item.client.seat
    return starter


def bot_script(
    timeline: Timeline,
    connections: Collection[int] | None,
    seat: str | None,
    from_turn: int | None,
    legal_moves: bool,
) -> BotScript:
    items = annotate(timeline, legal_moves=legal_moves, seat=seat, exact=timeline.has_conversation)
    builder = _ScriptBuilder(seat, from_turn, legal_moves)
    for item in without_withheld(chosen(items, connections, timeline.name)):
        builder.add(item)
    script = builder.finish()
    if not any(step.action == "expect" for step in script.steps):
        turns = "" if builder.last_turn is None else f"; its last turn is {builder.last_turn}"
        when = "" if from_turn is None else f" from turn {from_turn} on"
        who = f"{seat} is never" if seat else "no player is"
        raise UsageError(f"in {timeline.name}, {who} asked for a move{when}{turns}")
    return script


class _ScriptBuilder:
    """Turns annotated events into steps, with one conversation for each seat and game."""

    def __init__(self, seat: str | None, from_turn: int | None, legal_moves: bool) -> None:
        self.last_turn: int | None = None
        self._seat = seat
        self._from_turn = from_turn
        self._legal_moves = legal_moves
        self._script = BotScript()
        self._steps: list[Step] = []
        self._current: dict[ClientState, _Conversation] = {}
        self._all: list[_Conversation] = []

    def add(self, item: AnnotatedEvent) -> None:
        event, is_recorded = item.event, item.client.has_bot_leg
        if event.seed is not None:
            self._script.seeds[self._conversation(item, None).peer] = event.seed
        if event.leg == "bot" and event.from_server and event.kind in ("filler", "end"):
            action: Action = "send" if event.kind == "filler" else "end"
            self._add_step(self._conversation(item, None), item, action, None, event.content)
        for message in item.conversation:
            if event.from_server if is_recorded else message.type != "MOVE":
                self._add_message(item, message, event.content if is_recorded else b"")
            elif is_move(message) and (state := self._current.get(item.client)):
                request, turn = state.requests.popleft() if state.requests else (None, None)
                if request is not None or (turn is None and not state.is_skipping):
                    place = place_of(item, state.turn if request is None else turn)
                    self._steps.append(Step("expect", state.peer, place, event.time, message))

    def finish(self) -> BotScript:
        """Completes the script. The bot may now answer requests that the recording left open."""
        unanswered = {index for state in self._all for index, _ in state.requests}
        steps = []
        for index, step in enumerate(self._steps):
            steps.append(step)
            if index in unanswered:
                steps.append(Step("expect", step.peer, step.place, step.time))
        asked = {step.peer for step in steps if step.action == "expect"}
        asked -= {state.peer for state in self._all if self._is_of_another_seat(state)}
        last = {step.peer: index for index, step in enumerate(steps)}
        for index, step in enumerate(steps):
            if step.peer in asked:
                self._script.steps.append(step)
                if index == last[step.peer]:
                    close = replace(step, action="close", message=None, content=b"")
                    self._script.steps += [close, replace(close, action="expect close")]
        return self._script

    def _is_of_another_seat(self, state: _Conversation) -> bool:
        return bool(self._seat and state.seat and self._seat.upper() != str(state.seat).upper())

    def _conversation(self, item: AnnotatedEvent, message: Message | None) -> _Conversation:
        state = self._current.get(item.client)
        if state is None or (state.is_over and message == conversation.BEGIN_GAME):
            state = _Conversation(len(self._all), self._from_turn is not None)
            self._current[item.client] = state
            self._all.append(state)
            self._add_step(state, item, "open")
        return state

    def _add_message(self, item: AnnotatedEvent, message: Message, content: bytes) -> None:
        state = self._conversation(item, message)
        self._script.games[state.peer] = item.client.game
        state.seat = item.client.seat
        state.is_over |= message == conversation.END_GAME
        if message.type == "GameState":
            state.turn, state.has_state = turn_of(message), True
            if state.turn is not None:
                self.last_turn = max(state.turn, self.last_turn or 0)
                state.is_skipping &= state.turn < (self._from_turn or 0)
        is_skipped = state.is_skipping and (
            state.has_state or message.type not in (*_OPENING, raw.RAW)
        )
        if message.type == "MOVE_REQUEST":
            index = None if is_skipped else len(self._steps)
            state.requests.append((index, -1 if is_skipped else state.turn))
        if not is_skipped and (self._legal_moves or message.type != "LegalMoves"):
            self._add_step(
                state, item, "send", item.client.typed(message) if content else message, content
            )

    def _add_step(
        self,
        state: _Conversation,
        item: AnnotatedEvent,
        action: Action,
        message: Message | None = None,
        content: bytes = b"",
    ) -> None:
        place = place_of(item, state.turn)
        self._steps.append(Step(action, state.peer, place, item.event.time, message, content))
