"""Checks one client's part in a recorded tournament."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from turnwire.engines.poker.hand import Hand
from turnwire.engines.poker.tournament import Structure

from ...playback import Disagreement, Tally
from .. import messages
from ..messages import (
    Answer,
    Bet,
    Blinds,
    Card,
    Chips,
    Dealing,
    Go,
    Gone,
    Join,
    Name,
    Out,
    Text,
    spell,
)
from . import original_bugs
from .tournament import TournamentCheck

_MOST_UNANSWERED = 64


class TournamentRecord:
    """What all clients of one tournament must agree on.

    A position is the number of public messages that came before.
    """

    def __init__(self, opening: Dealing, chips: int) -> None:
        self.opening = opening
        self.chips = chips
        self.names: set[str] = set()
        """The players whose own messages are recorded."""

        self.clients = 0
        self.has_result = False
        self.expulsions: dict[int, dict[str, str]] = defaultdict(dict)
        self._told: list[Struct] = []
        self._hole_cards: dict[int, set[str]] = defaultdict(set)

    def is_new(self, position: int) -> bool:
        return position == len(self._told)

    def tell_all(self, position: int, parsed: Struct) -> None:
        if self.is_new(position):
            self._told.append(parsed)
        elif parsed != self._told[position]:
            raise Disagreement(f"another client was told {spell(self._told[position])}")

    def deal(self, hand_number: int, hole: list[str]) -> None:
        if twice := self._hole_cards[hand_number] & {*hole}:
            raise Disagreement(f"another player holds {' and '.join(sorted(twice))}")
        self._hole_cards[hand_number].update(hole)

    def expel(self, position: int, name: str, reason: str) -> None:
        if self.expulsions[position].setdefault(name, reason) != reason:
            raise Disagreement(f"another client was told {self.expulsions[position][name]}")


@dataclass(frozen=True)
class Context:
    """What the checks of all clients in a recording share."""

    tally: Tally
    structure: Structure | None
    move_time: float | None
    find_record: Callable[[Dealing, str | None, int | None], TournamentRecord]
    """By the first DEALING, the client's name and its chips."""


class ClientCheck:
    """Checks all messages between the dealer and one player, or the audience."""

    def __init__(self, context: Context, account: str | None = None) -> None:
        self.name = account
        self.chips: int | None = None
        self.record: TournamentRecord | None = None
        self._context = context
        self._has_asked_to_join = self._is_audience = self._is_lost = False
        self._check: TournamentCheck | None = None
        self._answers = AnswerCheck(context.tally, context.move_time)
        self._position = 0
        self._hole: list[str] = []

    @property
    def is_done(self) -> bool:
        check = self._check
        return bool(check and check.has_winner and not (check.due or self._is_audience))

    def says(self, request: Struct | None) -> None:
        if self.chips is None and not self._has_asked_to_join and isinstance(request, Join):
            self._has_asked_to_join, self.name = True, self.name or request.name
        elif self._has_asked_to_join:
            self._answers.says(request, is_before_play=self._check is None)

    def hears(self, parsed: Struct | None, time: float | None) -> None:
        if self._is_lost:
            return
        if self._check is None or self.record is None:
            self._before_play(parsed, time)
        else:
            self._in_play(self._check, self.record, parsed, time)

    def _before_play(self, parsed: Struct | None, time: float | None) -> None:
        structure, is_joining = (
            self._context.structure,
            self._has_asked_to_join and self.chips is None,
        )
        match parsed:
            case Text(messages.STARTED) if not self._has_asked_to_join:
                self._is_audience = True
            case Text(messages.NO_PLAYERS | messages.TOO_FEW_PLAYERS | messages.GAME_OVER):
                pass
            case Out("NO_SEAT") if is_joining:
                self._has_asked_to_join = False
            case Name(name) if is_joining:
                self.name = name
            case Chips(chips) if is_joining:
                if structure and chips != structure.chips:
                    raise Disagreement(f"expected CHIPS {structure.chips}")
                self.chips = chips
            case Dealing(players) if self._is_audience or self.chips is not None:
                if len({*players}) != len(players):
                    raise Disagreement("expected each name once")
                if structure and self.name not in (None, *players) and not self._is_audience:
                    raise Disagreement(f"expected {self.name} among the players")
                self.name = self.name if self.name in players and not self._is_audience else None
                self.record = self._context.find_record(parsed, self.name, self.chips)
                self._check = TournamentCheck(players, self.record.chips, structure)
                self.hears(parsed, time)
            case Bet() | Card() | Go() if self.chips is not None:
                raise Disagreement("expected DEALING", original_bugs.LATE_JOIN)
            case Chips() | Name() | Text() | None:
                raise Disagreement("expected no such message before the first hand")
            case _ if self._is_audience or self._has_asked_to_join:
                raise Disagreement("expected CHIPS for a player, and then DEALING")
            case _:
                self._lose_track("clients that came in the middle of a tournament")

    def _in_play(
        self,
        check: TournamentCheck,
        record: TournamentRecord,
        parsed: Struct | None,
        time: float | None,
    ) -> None:
        match parsed:
            case Gone(name, reason) if name != self.name:
                self._expel(check, record, name, reason)
            case Out("FOLD") if self.name and self.name == check.asked:
                self._answers.folds()
            case Out(reason) if not self._is_audience:
                self._be_expelled(check, record, reason, time)
            case Card([_, _] as hole) if self._awaits_hole(check) and hole[0] != hole[1]:
                self._hole = hole
                record.deal(check.tournament.hand_number, hole)
            case Go() if self._hole:
                self._catch_up(check, record)
                self._adopt(record, check.asked)
                if self.name is None or self.name != check.asked:
                    raise check.unexpected(parsed, self.name)
                self._answers.is_asked(time)
            case Text(messages.GAME_OVER) if self._is_audience:
                self._catch_up(check, record)
                if check.due or (check.tournament.leaders and not check.has_winner):
                    raise check.unexpected(parsed)
                self._is_audience = False  # it has heard its last
            case Go() | Gone() | Out() | Text() | Chips() | Name() | Join() | Answer() | None:
                raise check.unexpected(parsed, self.name)
            case _:
                self._hear_with_all(check, record, parsed)

    def _hear_with_all(
        self, check: TournamentCheck, record: TournamentRecord, parsed: Struct
    ) -> None:
        self._catch_up(check, record)
        is_blind = isinstance(parsed, Blinds) or check.due
        if self.name and self._awaits_hole(check) and not is_blind:
            raise Disagreement(f"expected two cards for {self.name}")
        if isinstance(parsed, Bet) and parsed.player == self.name == check.asked:
            self._answers.bets(parsed, check.tournament.hand)
        if isinstance(parsed, Dealing):
            self._hole = []
        tally = self._context.tally if record.is_new(self._position) else Tally()
        check.hear(parsed, {self.name: self._hole} if self.name else {}, tally)
        record.tell_all(self._position, parsed)
        self._position += 1
        if isinstance(parsed, messages.Won) and parsed.winner == parsed.loser not in record.names:
            tally.gap("opponents' hole cards")
        record.has_result |= check.has_winner

    def _awaits_hole(self, check: TournamentCheck) -> bool:
        is_dealt_in = self.name is None or self.name in check.tournament.hand.stacks
        return is_dealt_in and self._position > 0 and not (self._is_audience or self._hole)

    def _be_expelled(
        self, check: TournamentCheck, record: TournamentRecord, reason: str, time: float | None
    ) -> None:
        others_heard = [n for n, why in record.expulsions[self._position].items() if why == reason]
        self._adopt(record, others_heard[-1] if others_heard else None)
        if self.name is None:
            self._lose_track("players expelled before their name was told")
            return
        self._answers.is_expelled(reason, check.tournament.hand.stacks.get(self.name, 0), time)
        self._expel(check, record, self.name, reason)

    def _expel(
        self, check: TournamentCheck, record: TournamentRecord, name: str, reason: str
    ) -> None:
        check.expel(name, reason)
        record.expel(self._position, name, reason)

    def _catch_up(self, check: TournamentCheck, record: TournamentRecord) -> None:
        """The original tells only the expelled player, so the others go by what he heard."""
        for name, reason in record.expulsions.get(self._position, {}).items():
            if name == self.name and name not in check.tournament.expelled:
                return
            check.expel(name, reason)

    def _adopt(self, record: TournamentRecord, name: str | None) -> None:
        if self.name is None and name and name not in record.names:
            self.name = name
            record.names.add(name)

    def _lose_track(self, what: str) -> None:
        self._is_lost = True
        self._context.tally.gap(what)


class AnswerCheck:
    """Checks the dealer's rulings on what one player has sent."""

    def __init__(self, tally: Tally, move_time: float | None) -> None:
        self._tally = tally
        self._move_time = move_time
        self._said: deque[Struct | None] = deque(maxlen=_MOST_UNANSWERED)
        self._spoke_out_of_turn = False
        self._spoke_before_play = False  # which the dealer may have heard before it or after
        self._is_asked = self._was_told_fold = False
        self._asked_at: float | None = None

    def says(self, request: Struct | None, is_before_play: bool) -> None:
        if is_before_play:
            self._spoke_before_play = True
            return
        self._spoke_out_of_turn |= not self._is_asked or bool(self._said)
        self._said.append(request)

    def is_asked(self, time: float | None) -> None:
        if self._is_asked:
            raise Disagreement("expected no second GO")
        self._is_asked, self._asked_at = True, time

    def folds(self) -> None:
        self._was_told_fold = True

    def bets(self, bet: Bet, hand: Hand) -> None:
        if not self._is_asked:
            raise Disagreement(f"expected GO for {bet.player} before his bet")
        was_told_fold, self._was_told_fold, self._is_asked = self._was_told_fold, False, False
        if not self._said and self._spoke_before_play:
            self._tally.gap("answers sent before the first hand")
            return
        if not self._said:
            raise Disagreement(f"{bet.player} has not answered")
        answer = self._said.popleft()
        fault = messages.fault_of(answer, hand.stacks[bet.player])
        if fault or not isinstance(answer, Answer):
            raise Disagreement(f"expected OUT {fault}")
        folds = answer.amount < hand.to_call(bet.player)
        if folds != was_told_fold:
            raise Disagreement(f"expected {'' if folds else 'no '}OUT FOLD for {answer.amount}")
        if bet.amount != (due := 0 if folds else answer.amount):
            bug = original_bugs.FOLDING_BET_TAKEN if bet.amount == answer.amount else None
            raise Disagreement(f"expected BET {bet.player} {due}", bug)

    def is_expelled(self, reason: str, stack: int, time: float | None) -> None:
        if reason == "OUT_OF_TURN":
            is_right = self._spoke_out_of_turn or self._spoke_before_play
        elif reason == "TIMEOUT":
            is_right = self._is_asked and not self._is_too_soon(time)
        elif self._said:
            is_right = self._is_asked and messages.fault_of(self._said[0], stack) == reason
        else:
            is_right = self._spoke_before_play
        if not is_right:
            raise Disagreement(f"the player has done nothing that deserves {reason}")
        self._tally.refusals += 1

    def _is_too_soon(self, time: float | None) -> bool:
        if time is None or self._asked_at is None or self._move_time is None:
            return False
        return time - self._asked_at < self._move_time / 2  # a busy client notes the GO late
