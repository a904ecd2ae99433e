"""One game on our server: turns, time limits and endings."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from turnwire.codecs import Message
from turnwire.engines import IllegalMove

from ..host import Close, HostAction, HostOptions, Send, SetTimer
from ..notice import Notice
from .dialects import Ending, Forfeit, Standing
from .match import MalformedMove, Match, Rules, Verdict
from .messages import classed, element, field, in_room, text_element

# The contest allows 2 s for a move, and stops waiting for it after 10 s.
_HARD_LIMIT_FACTOR = 5

Actions = Iterator[HostAction]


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
    def __init__(self, rules: Rules, options: HostOptions, number: int, slots: list[Slot]) -> None:
        self.id = str(uuid.uuid4())
        self.slots = slots
        self.observers: set[int] = set()
        self.is_over = False
        self._rules = rules
        self._options = options
        self._number = number
        self._match: Match | None = None
        self._is_late = False

    @property
    def has_begun(self) -> bool:
        return self._match is not None

    @property
    def players(self) -> list[int]:
        return [slot.connection for slot in self.slots if slot.connection is not None]

    def begin(self) -> Actions:
        chance = Random(f"chance {self._options.seed} {self._number}")
        self._match = match = self._rules.new_match(chance, {s.seat: s.name for s in self.slots})
        yield Notice(f"game {self._number} begins")
        for slot in self.slots:
            yield from self._tell(slot, match.welcome(slot.seat))
        yield from self._next_turn(match)

    def move(self, connection: int, request: Message) -> Actions:
        match, dialect = self._match, self._rules.dialect
        slot = next(slot for slot in self.slots if slot.connection == connection)
        if match is None:
            return
        if field(request, "roomId") != self.id:
            forfeit = Forfeit(slot.seat, "LEFT", "wrong room")
            yield from self._punish(match, slot, request, "There is no such room.", forfeit)
        elif slot.seat != match.to_move:
            if dialect.punishes_out_of_turn:
                forfeit = Forfeit(slot.seat, "RULE_VIOLATION", "it moved out of turn")
                yield from self._punish(match, slot, request, "It's not your turn yet.", forfeit)
        elif self._is_late:
            late = f"its move took more than {self._options.move_time:g} s"
            yield from self._end(match, Forfeit(slot.seat, "SOFT_TIMEOUT", late))
        else:
            yield from self._play(match, slot, request)

    def leave(self, connection: int, detail: str) -> Actions:
        self.observers.discard(connection)
        for slot in self.slots:
            if slot.connection == connection:
                slot.connection = None
                if self._match and not self.is_over:
                    yield from self._end(self._match, Forfeit(slot.seat, "LEFT", detail))

    def time_is_up(self) -> Actions:
        limit = self._options.move_time
        if self._match is None or limit is None:
            return
        if self._is_late:
            silence = f"it sent no move in {limit * _HARD_LIMIT_FACTOR:g} s"
            yield from self._end(self._match, Forfeit(self._match.to_move, "HARD_TIMEOUT", silence))
        else:
            self._is_late = True
            yield SetTimer(self.id, limit * (_HARD_LIMIT_FACTOR - 1))

    def _play(self, match: Match, slot: Slot, request: Message) -> Actions:
        try:
            if [line.type for line in request.lines] != ["data"]:
                raise MalformedMove("a room message holds exactly one data element")
            match.play(request.lines[0])
        except MalformedMove as fault:
            connection = slot.connection
            if connection is not None:
                yield Close(
                    connection, f"malformed move: {fault}", self._rules.dialect.drops_abruptly
                )
                yield from self.leave(connection, "PROTOCOL_ERROR")
        except IllegalMove as fault:
            text = f"Ungültiger Zug von '{slot.name or 'Unknown'}'.\n{fault}"
            forfeit = Forfeit(slot.seat, "RULE_VIOLATION", str(fault))
            yield from self._punish(match, slot, request, text, forfeit)
        else:
            yield from self._next_turn(match)

    def _next_turn(self, match: Match) -> Actions:
        yield from self._tell_all(in_room(self.id, classed("data", "memento", match.state())))
        if match.verdict:
            yield from self._end(match, match.verdict)
            return
        slot = next(slot for slot in self.slots if slot.seat == match.to_move)
        yield from self._tell(slot, classed("data", self._rules.dialect.move_request))
        yield SetTimer(self.id, self._options.move_time if slot.can_time_out else None)

    def _punish(
        self, match: Match, slot: Slot, request: Message, text: str, forfeit: Forfeit
    ) -> Actions:
        error = self._rules.dialect.error(text, request)
        if self._rules.dialect.expels_offender and slot.connection is not None:
            yield from self._tell_all(in_room(self.id, error))
            yield Close(slot.connection, f"illegal move: {forfeit.detail}")
            slot.connection = None
        else:
            yield from self._tell(slot, error)
        yield from self._end(match, forfeit)

    def _end(self, match: Match, how: Verdict | Forfeit) -> Actions:
        self.is_over = True
        yield SetTimer(self.id, None)
        if isinstance(how, Forfeit):
            winner: str | None = next(seat for seat in self._rules.seats if seat != how.seat)
            reason, forfeit = f"{how.seat} forfeits ({how.cause}): {how.detail}", how
        else:
            winner, reason, forfeit = how.winner, how.reason, None
        standings = [
            Standing(seat, match.player(seat), [_win_points(seat, winner), *match.parts(seat)])
            for seat in self._rules.seats
        ]
        scores = self._rules.dialect.result(Ending(standings, winner, reason, forfeit))
        result = classed("data", "result", self._definition(), *scores)
        yield from self._tell_all(in_room(self.id, result))
        yield from self._tell_all(element("left", roomId=self.id))
        points = ", ".join(f"{seat} {parts[-1]}" for seat, _, parts in standings)
        verdict = f"{winner} wins" if winner else "a draw"
        yield Notice(f"game {self._number} is over: {verdict}; {reason if forfeit else points}")

    def _definition(self) -> Message:
        fragments = (
            element(
                "fragment",
                text_element("aggregation", fragment.aggregation),
                text_element("relevantForRanking", fragment.relevant_for_ranking),
                name=fragment.name,
            )
            for fragment in self._rules.fragments
        )
        return element("definition", *fragments)

    def _tell(self, slot: Slot, data: Message) -> Actions:
        if slot.connection is not None:
            yield Send(slot.connection, in_room(self.id, data))

    def _tell_all(self, message: Message) -> Actions:
        for connection in dict.fromkeys([*self.players, *self.observers]):
            yield Send(connection, message)


def _win_points(seat: str, winner: str | None) -> int:
    return 1 if winner is None else 2 if seat == winner else 0
