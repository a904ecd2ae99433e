"""One game on our server: turns, pauses, time limits and endings."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from turnwire.codecs import Message
from turnwire.engines import IllegalMove

from ...host import Actions, Close, HostOptions, Send, SetTimer
from ...seat import Notice
from ..messages import classed, element, field, in_room
from ..xstream import MalformedMove
from . import match
from .dialects import HARD_LIMIT_FACTOR, Forfeit
from .match import Rules, Verdict


@dataclass
class Slot:
    seat: str
    name: str | None = None
    can_time_out: bool = True
    reservation: str | None = None
    connection: int | None = None

    @property
    def is_taken(self) -> bool:
        return self.connection is not None


class Room:
    """One game with its players and observers."""

    def __init__(self, rules: Rules, options: HostOptions, number: int, slots: list[Slot]) -> None:
        self.id = str(uuid.uuid4())
        self.slots = slots
        self.observers: set[int] = set()
        self.has_begun = False
        self.is_paused = False
        self.is_over = False
        self._rules = rules
        self._dialect = rules.dialect
        self._move_time = options.move_time
        self._number = number
        chance = Random(f"chance {options.seed} {number}")
        names = {slot.seat: slot.name for slot in slots}
        if options.position:
            self._match = rules.match_at(options.position, chance, names)
        else:
            self._match = rules.new_match(chance, names)
        self._request = in_room(self.id, classed("data", rules.dialect.move_request))
        self._asked: Slot | None = None
        self._is_late = False

    @property
    def players(self) -> list[int]:
        return [slot.connection for slot in self.slots if slot.connection is not None]

    def begin(self) -> Actions:
        self.has_begun = True
        yield Notice(f"game {self._number} begins")
        for slot in self.slots:
            yield from _tell([slot.connection], in_room(self.id, self._match.welcome(slot.seat)))
        yield from self._next_turn(self.is_paused)

    def move(self, connection: int, request: Message) -> Actions:
        slot = next(slot for slot in self.slots if slot.connection == connection)
        if not self.has_begun:
            return
        if field(request, "roomId") != self.id:
            forfeit = Forfeit(slot.seat, "LEFT", "wrong room")
            yield from self._punish(slot, request, "There is no such room.", forfeit)
        elif slot is not self._asked:
            if self._dialect.punishes_out_of_turn:
                text = "It's not your turn yet."
                yield from self._punish(
                    slot, request, text, Forfeit(slot.seat, "OUT_OF_TURN", text)
                )
        elif self._is_late:
            late = f"its move took more than {self._move_time:g} s"
            yield from self._end(Forfeit(slot.seat, "SOFT_TIMEOUT", late))
        else:
            yield from self._play(connection, slot, request)

    def leave(self, connection: int, detail: str) -> Actions:
        self.observers.discard(connection)
        for slot in self.slots:
            if slot.connection == connection:
                slot.connection = None
                is_used_up = slot.reservation and self._dialect.reserves_once
                if (self.has_begun or is_used_up) and not self.is_over:
                    yield from self._end(Forfeit(slot.seat, "LEFT", detail))

    def pause(self, is_paused: bool) -> Actions:
        """A move that has been asked for can still be made."""
        if is_paused != self.is_paused:
            event = classed("data", "paused", paused=is_paused)
            yield from _tell(self.observers, in_room(self.id, event))
            yield from self.step(is_forced=False)
            self.is_paused = is_paused

    def step(self, is_forced: bool) -> Actions:
        """Before the game, a forced step stops waiting for whoever has not come."""
        if is_forced and not self.has_begun:
            yield from self.cancel()
        elif self.has_begun and self.is_paused and not self._asked:
            yield from self._next_turn(holds_back=False)

    def cancel(self) -> Actions:
        absent = [Forfeit(s.seat, "LEFT", "NOT_CONNECTED") for s in self.slots if not s.is_taken]
        yield from self._end(absent[0] if absent else self._match.standing)

    def time_is_up(self) -> Actions:
        if self._asked is None or self._move_time is None:
            return
        if self._is_late:
            silence = f"it sent no move in {self._move_time * HARD_LIMIT_FACTOR:g} s"
            yield from self._end(Forfeit(self._asked.seat, "HARD_TIMEOUT", silence))
        else:
            self._is_late = True
            yield SetTimer(self.id, self._move_time * (HARD_LIMIT_FACTOR - 1))

    def _play(self, connection: int, slot: Slot, request: Message) -> Actions:
        try:
            if [line.type for line in request.lines] != ["data"]:
                raise MalformedMove("a room message holds exactly one data element")
            self._match.play(request.lines[0])
        except MalformedMove as fault:
            yield Close(connection, f"malformed move: {fault}", self._dialect.drops_abruptly)
            yield from self.leave(connection, fault.disconnect_cause)
        except IllegalMove as fault:
            text = f"Ungültiger Zug von '{slot.name or 'Unknown'}'.\n{fault}"
            forfeit = Forfeit(slot.seat, "RULE_VIOLATION", str(fault))
            yield from self._punish(slot, request, text, forfeit)
        else:
            yield from self._next_turn(self.is_paused)

    def _next_turn(self, holds_back: bool) -> Actions:
        """What it holds back, only the observers see."""
        match, self._asked = self._match, None
        memento = in_room(self.id, Message("data", {"class": "memento"}, (match.state(),)))
        yield from _tell(self.observers if holds_back else self._everybody(), memento)
        if verdict := match.verdict:
            yield from self._end(verdict)
        elif holds_back:
            yield SetTimer(self.id, None)
        else:
            slot = self._asked = self.slots[self._rules.seats.index(match.to_move)]
            yield from _tell([slot.connection], self._request)
            yield SetTimer(self.id, self._move_time if slot.can_time_out else None)

    def _punish(self, slot: Slot, request: Message, text: str, forfeit: Forfeit) -> Actions:
        error = in_room(self.id, self._dialect.error(text, request))
        if self._dialect.expels_offender and slot.connection is not None:
            yield from _tell(self._everybody(), error)
            yield Close(slot.connection, f"illegal move: {forfeit.detail}")
            slot.connection = None
        else:
            onlookers = self.observers if forfeit.cause == "RULE_VIOLATION" else set()
            yield from _tell({slot.connection} | onlookers, error)
        yield from self._end(forfeit)

    def _end(self, how: Verdict | Forfeit) -> Actions:
        self.is_over = True
        yield SetTimer(self.id, None)
        if isinstance(how, Forfeit):
            loser, other = sorted(self.slots, key=lambda slot: slot.seat != how.seat)
            reason = how.in_words(loser.name or loser.seat, self._move_time)
            winner = other.seat if other.is_taken else None
            ending = match.ending_of(self._rules, self._match, winner, reason, how)
        else:
            ending = match.ending_of(self._rules, self._match, *how, None)
        result = match.write_result(self._rules, ending)
        yield from _tell(self._everybody(), in_room(self.id, result))
        yield from _tell(self._everybody(), element("left", roomId=self.id))
        yield Notice(f"game {self._number} is over: {match.summary(ending)}")

    def _everybody(self) -> Iterable[int]:
        return dict.fromkeys([*self.players, *self.observers])


def _tell(connections: Iterable[int | None], message: Message) -> list[Send]:
    return [Send(connection, message) for connection in connections if connection is not None]
