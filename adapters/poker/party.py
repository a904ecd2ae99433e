"""Checks all that passes between the dealer and one player, or the audience."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from turnwire.engines.poker.tournament import Rules

from ..playback import Disagreement, Tally
from . import messages, original_bugs
from .follower import Follower
from .messages import Answer, Bet, Blinds, Card, Chips, Dealing, Go, Gone, Join, Name, Out, Text
from .own_turn import OwnTurn
from .sitting import Sitting


@dataclass(frozen=True)
class Setting:
    tally: Tally
    rules: Rules | None
    move_time: float | None
    find_sitting: Callable[[Dealing, str | None, int | None], Sitting]
    """By the first DEALING, the party's name and its chips."""


class Party:
    def __init__(self, setting: Setting, account: str | None = None) -> None:
        self.name = account
        self.chips: int | None = None
        self.sitting: Sitting | None = None
        self._setting = setting
        self._has_asked_to_join = self._is_audience = self._is_lost = False
        self._follower: Follower | None = None
        self._turn = OwnTurn(setting.tally, setting.move_time)
        self._position = 0
        self._hole: list[str] = []

    @property
    def is_done(self) -> bool:
        follower = self._follower
        return bool(follower and follower.has_verdict and not (follower.due or self._is_audience))

    def says(self, request: Struct | None) -> None:
        if self.chips is None and not self._has_asked_to_join and isinstance(request, Join):
            self._has_asked_to_join, self.name = True, self.name or request.name
        elif self._has_asked_to_join:
            self._turn.says(request, is_before_play=self._follower is None)

    def hears(self, news: Struct | None, time: float | None) -> None:
        if self._is_lost:
            return
        if self._follower is None or self.sitting is None:
            self._before_play(news, time)
        else:
            self._in_play(self._follower, self.sitting, news, time)

    def _before_play(self, news: Struct | None, time: float | None) -> None:
        rules, is_joining = self._setting.rules, self._has_asked_to_join and self.chips is None
        match news:
            case Text(messages.STARTED) if not self._has_asked_to_join:
                self._is_audience = True
            case Text(messages.NO_PLAYERS | messages.TOO_FEW_PLAYERS | messages.GAME_OVER):
                pass
            case Out("NO_SEAT") if is_joining:
                self._has_asked_to_join = False
            case Name(name) if is_joining:
                self.name = name
            case Chips(chips) if is_joining:
                if rules and chips != rules.chips:
                    raise Disagreement(f"expected CHIPS {rules.chips}")
                self.chips = chips
            case Dealing(players) if self._is_audience or self.chips is not None:
                if len({*players}) != len(players):
                    raise Disagreement("expected each name once")
                if rules and self.name not in (None, *players) and not self._is_audience:
                    raise Disagreement(f"expected {self.name} among the players")
                self.name = self.name if self.name in players and not self._is_audience else None
                self.sitting = self._setting.find_sitting(news, self.name, self.chips)
                self._follower = Follower(players, self.sitting.chips, rules)
                self.hears(news, time)
            case Bet() | Card() | Go() if self.chips is not None:
                raise Disagreement("expected DEALING", original_bugs.LATE_JOIN)
            case Chips() | Name() | Text() | None:
                raise Disagreement("expected no such message before the first hand")
            case _ if self._is_audience or self._has_asked_to_join:
                raise Disagreement("expected CHIPS for a player, and then DEALING")
            case _:
                self._lose_track("parties that came in the middle of a tournament")

    def _in_play(
        self, follower: Follower, sitting: Sitting, news: Struct | None, time: float | None
    ) -> None:
        match news:
            case Gone(name, reason) if name != self.name:
                self._expel(follower, sitting, name, reason)
            case Out("FOLD") if self.name and self.name == follower.asked:
                self._turn.folds()
            case Out(reason) if not self._is_audience:
                self._be_expelled(follower, sitting, reason, time)
            case Card([_, _] as hole) if self._awaits_hole(follower) and hole[0] != hole[1]:
                self._hole = hole
                sitting.deal(follower.tournament.hand_number, hole)
            case Go() if self._hole:
                self._catch_up(follower, sitting)
                self._adopt(sitting, follower.asked)
                if self.name is None or self.name != follower.asked:
                    raise follower.unexpected(news, self.name)
                self._turn.is_asked(time)
            case Text(messages.GAME_OVER) if self._is_audience:
                self._catch_up(follower, sitting)
                if follower.due or (follower.tournament.leaders and not follower.has_verdict):
                    raise follower.unexpected(news)
                self._is_audience = False  # it has heard its last
            case Go() | Gone() | Out() | Text() | Chips() | Name() | Join() | Answer() | None:
                raise follower.unexpected(news, self.name)
            case _:
                self._hear_with_all(follower, sitting, news)

    def _hear_with_all(self, follower: Follower, sitting: Sitting, news: Struct) -> None:
        self._catch_up(follower, sitting)
        is_blind = isinstance(news, Blinds) or follower.due
        if self.name and self._awaits_hole(follower) and not is_blind:
            raise Disagreement(f"expected two cards for {self.name}")
        if isinstance(news, Bet) and news.player == self.name == follower.asked:
            self._turn.bets(news, follower.tournament.hand)
        if isinstance(news, Dealing):
            self._hole = []
        tally = self._setting.tally if sitting.is_new(self._position) else Tally()
        follower.hear(news, {self.name: self._hole} if self.name else {}, tally)
        sitting.tell_all(self._position, news)
        self._position += 1
        if isinstance(news, messages.Won) and news.winner == news.loser not in sitting.names:
            tally.gap("opponents' hole cards")
        sitting.has_result |= follower.has_verdict

    def _awaits_hole(self, follower: Follower) -> bool:
        is_dealt_in = self.name is None or self.name in follower.tournament.hand.stacks
        return is_dealt_in and self._position > 0 and not (self._is_audience or self._hole)

    def _be_expelled(
        self, follower: Follower, sitting: Sitting, reason: str, time: float | None
    ) -> None:
        others_heard = [n for n, why in sitting.expulsions[self._position].items() if why == reason]
        self._adopt(sitting, others_heard[-1] if others_heard else None)
        if self.name is None:
            self._lose_track("players expelled before their name was told")
            return
        self._turn.is_expelled(reason, follower.tournament.hand.stacks.get(self.name, 0), time)
        self._expel(follower, sitting, self.name, reason)

    def _expel(self, follower: Follower, sitting: Sitting, name: str, reason: str) -> None:
        follower.expel(name, reason)
        sitting.expel(self._position, name, reason)

    def _catch_up(self, follower: Follower, sitting: Sitting) -> None:
        """The original tells only the expelled player, so the others go by what he heard."""
        for name, reason in sitting.expulsions.get(self._position, {}).items():
            if name == self.name and name not in follower.tournament.expelled:
                return
            follower.expel(name, reason)

    def _adopt(self, sitting: Sitting, name: str | None) -> None:
        if self.name is None and name and name not in sitting.names:
            self.name = name
            sitting.names.add(name)

    def _lose_track(self, what: str) -> None:
        self._is_lost = True
        self._setting.tally.gap(what)
