"""One recorded contest game, run through our engine as its connections hear of it."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from turnwire.codecs import Message
from turnwire.engines import IllegalMove

from ...playback import CannotVerify, Disagreement, Tally
from ...wording import first_difference
from .. import messages
from ..blokus.host import BLOKUS_RULES
from ..host.match import Match, Rules
from ..messages import quoted_move
from ..piranhas.host import PIRANHAS_RULES
from ..sheep.host import SHEEP_RULES
from ..xstream import MalformedMove
from .result import Conduct, check_result

ALL_RULES = (SHEEP_RULES, BLOKUS_RULES, PIRANHAS_RULES)


def rules_of(state: Message) -> Rules | None:
    return next((rules for rules in ALL_RULES if rules.recognises(state)), None)


def last_move(state: Message) -> Message | None:
    """As a client would send it. A state leaves out the class where there is only one."""
    shown = state.first("lastMove")
    usual = "sit:move" if SHEEP_RULES.recognises(state) else "move"
    return shown and Message("data", {"class": usual, **shown.data}, shown.lines)


@dataclass(eq=False)
class Attendee:
    """A connection in a game. Without a seat it is an observer's."""

    game: "RecordedGame"
    seat: str | None
    speaks: bool
    """Whether what the client sent is in the recording."""

    welcome: Message | None = None
    turn: str | None = None
    conduct: Conduct = field(default_factory=Conduct)
    answer: Message | None = None
    has_moved_unasked: bool = False
    is_saved_replay: bool = False


class RecordedGame:
    """Plays one recorded game on our engine, and compares what each connection is told."""

    def __init__(self, room: str | None, tally: Tally, move_time: float, position: object) -> None:
        """`position` is what the recording's header says of the starting position."""
        self._position = position
        self.room = room
        self.players: dict[str, Attendee] = {}
        self.attendance = 0
        self.result: Message | None = None
        self.is_cancelled = False
        self._tally = tally
        self._move_time = move_time
        self._engine: tuple[Rules, Match[Any]] | None = None
        self._states: dict[str | None, Message] = {}
        self._turn: str | None = None
        self._refused: Message | None = None

    def admit(self, seat: str | None, speaks: bool) -> Attendee:
        attendee = Attendee(self, seat, speaks)
        self.attendance += 1
        if seat:
            self.players[seat] = attendee
        return attendee

    def dismiss(self, attendee: Attendee) -> None:
        self.attendance -= 1
        if self._engine and not (self.attendance or self.result):
            self._tally.gap("endings that the recording does not hold")

    def state_shown(self, attendee: Attendee, state: Message) -> None:
        turn = messages.field(state, "turn")
        if attendee.is_saved_replay and (rules := rules_of(state)):
            state = rules.as_sent(state)
        if self._engine is None:
            self._begin(state)
        elif turn in self._states and _may_hear_again(attendee.turn, turn):
            _compare(self._states[turn], state, "the state differs from the one shown before")
        else:
            self._advance(*self._engine, state)
        if turn not in self._states:
            self._states[turn], self._turn = state, turn
        if self._engine and attendee.seat and attendee.welcome and attendee.turn is None:
            if attendee.seat not in self._engine[0].seats:
                raise Disagreement(
                    f"the welcome names the seat {attendee.seat}, which the game does not have"
                )
            ours = self._engine[1].welcome(attendee.seat)
            _compare(_sorted(ours), _sorted(attendee.welcome), "the welcome is not our engine's")
        attendee.turn = turn
        self._tally.states += 1

    def move_requested(self, attendee: Attendee, time: float | None) -> None:
        attendee.conduct.asked_at = time
        if self._engine and attendee.seat and attendee.turn == self._turn:
            match = self._engine[1]
            if match.verdict or match.to_move != attendee.seat:
                why = "the game is over" if match.verdict else f"it is the turn of {match.to_move}"
                raise Disagreement(f"{attendee.seat} is asked for a move, but {why}")

    def from_client(self, attendee: Attendee, request: Message | None, time: float | None) -> None:
        conduct = attendee.conduct
        if request is None or request.type == "close" or request.type not in messages.CATALOGUE:
            conduct.causes.add("LEFT")
        elif request.type == "room" and self._engine and attendee.seat:
            move = request.first("data")
            if move is None or messages.field(request, "roomId") != self.room:
                conduct.causes.add("LEFT")
            elif attendee.answer or attendee.seat != self._engine[1].to_move:
                attendee.has_moved_unasked = True
                if self._engine[0].dialect.punishes_out_of_turn:
                    conduct.causes.add("RULE_VIOLATION")
            else:
                attendee.answer, conduct.answered_at = move, time

    def move_refused(self, attendee: Attendee, error: Message) -> None:
        move = quoted_move(error)
        if self._engine is None or move is None or self._refused:
            return
        self._refused, mover = move, self.players.get(self._engine[1].to_move)
        if self._fault_of(move) or any(player.conduct.causes for player in self.players.values()):
            self._tally.refusals += 1
        elif mover and mover.answer and attendee is mover:
            raise Disagreement("the server refuses a move that is legal")

    def result_shown(self, result: Message, time: float | None) -> None:
        if self.result:
            _compare(self.result, result, "the result differs from the one shown before")
        elif self._engine:
            rules, match = self._engine
            conducts = {seat: p.conduct for seat, p in self.players.items() if p.speaks}
            for seat, conduct in conducts.items():
                if (answer := self.players[seat].answer) and (cause := self._fault_of(answer)):
                    conduct.causes.add(cause)
                if seat == match.to_move:
                    conduct.note_lateness(time, self._move_time)
            is_legal = not self._fault_of(self._refused) if self._refused else None
            check_result(result, rules, match, conducts, self.is_cancelled, is_legal, self._tally)
        self.result = result

    def _begin(self, state: Message) -> None:
        rules = rules_of(state)
        if rules is None:
            known = ", ".join(rules.game_type for rules in ALL_RULES)
            raise CannotVerify(f"there is no engine for this season's game, only for {known}")
        try:
            match = rules.resume(state)
            if self._position:
                given = rules.match_at(str(self._position), Random(0), dict.fromkeys(rules.seats))
                if not match.has_position_of(given):
                    raise ValueError("it is not the starting position that the header names")
            elif messages.field(state, "turn") == "0":
                rules.check_start(state)
            else:
                self._tally.gap("beginnings that the recording does not hold")
        except ValueError as error:
            raise Disagreement(f"the first state cannot be: {error}") from None
        _compare(match.state(), state, "the first state is not as our engine writes it")
        self._engine = rules, match
        self._tally.games += 1

    def _advance(self, rules: Rules, match: Match[Any], state: Message) -> None:
        if match.verdict or self.result:
            raise Disagreement(f"the game was over in turn {self._turn}, but goes on")
        seat = match.to_move
        player = self.players.get(seat)
        move = (player and player.answer) or last_move(state)
        if move is None or (
            player and player.speaks and not (player.answer or player.has_moved_unasked)
        ):
            raise Disagreement(
                f"there is a new state, but {seat} has not moved in turn {self._turn}"
            )
        try:
            match.play(move)
        except (IllegalMove, MalformedMove) as fault:
            raise Disagreement(
                f"the server accepted an illegal move of {seat} in turn {self._turn}: {fault}"
            ) from None
        try:
            match.take_chance(state)
        except ValueError as error:
            raise Disagreement(str(error)) from None
        _compare(match.state(), state, f"the state does not follow from turn {self._turn}")
        if player:
            player.answer, player.has_moved_unasked = None, False
            player.conduct.asked_at = player.conduct.answered_at = None
        self._refused = None
        self._tally.moves += 1

    def _fault_of(self, move: Message) -> str | None:
        """The cause for which a server would make this move lose."""
        assert self._engine
        try:
            self._engine[0].resume(self._states[self._turn]).play(move)
        except IllegalMove:
            return "RULE_VIOLATION"
        except MalformedMove:
            return "LEFT"
        return None


def _may_hear_again(heard: str | None, turn: str | None) -> bool:
    """A connection can lag behind the others, and a paused game repeats its state."""
    return heard is None or int(heard) <= int(turn or 0)


def _sorted(welcome: Message) -> Message:
    """The order of a node's neighbours is that of a hash set."""
    lines = sorted(map(_sorted, welcome.lines), key=lambda line: repr(sorted(line.data.items())))
    return Message(welcome.type, welcome.data, tuple(lines))


def _compare(expected: Message, found: Message, complaint: str) -> None:
    if expected != found and (difference := first_difference(expected, found)):
        raise Disagreement(f"{complaint}: {difference}")
