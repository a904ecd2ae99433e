"""Whether a recorded result is the right one, forfeits included."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from turnwire.codecs import Message

from ...playback import Disagreement, Tally
from .. import messages
from ..host.dialects import HARD_LIMIT_FACTOR, Cause, Forfeit
from ..host.match import Match, Rules, ending_of, write_result
from ..lines import read_result

# The server's clock also runs while the request and the move are under way.
_SURELY_IN_TIME = 0.75


@dataclass
class Conduct:
    """What a player did that a server may punish."""

    causes: set[str] = field(default_factory=set)
    asked_at: float | None = None
    answered_at: float | None = None

    @property
    def defence(self) -> str:
        if self.asked_at is None or self.answered_at is None:
            return "it did nothing wrong"
        return f"its move was legal, and took {self.answered_at - self.asked_at:.3f} s"

    def note_lateness(self, now: float | None, move_time: float) -> None:
        if self.asked_at is None or now is None:
            return
        waited = (now if self.answered_at is None else self.answered_at) - self.asked_at
        if waited >= _SURELY_IN_TIME * move_time:
            self.causes.add("SOFT_TIMEOUT")
        if waited >= _SURELY_IN_TIME * move_time * HARD_LIMIT_FACTOR:
            self.causes.add("HARD_TIMEOUT")


def check_result(
    result: Message,
    rules: Rules,
    match: Match[Any],
    conducts: Mapping[str, Conduct],
    is_cancelled: bool,
    refused_move_is_legal: bool | None,
    tally: Tally,
) -> None:
    """`conducts` has the seats whose own messages were recorded."""
    shown = _scores(result, rules)
    offender = next((seat for seat, (cause, _) in shown.items() if cause != "REGULAR"), None)
    forfeit = None
    if offender:
        cause = shown[offender][0]
        if not _check_forfeit(offender, cause, rules, match, conducts, refused_move_is_legal):
            tally.gap("reasons for a forfeit by a player that was not recorded")
        forfeit = Forfeit(offender, cast(Cause, cause), "")
        winner: str | None = next(seat for seat in rules.seats if seat != offender)
    elif match.verdict or is_cancelled:
        winner = match.standing.winner
    else:
        raise Disagreement("the game is not over, and the recording shows nobody cancelling it")
    ours = write_result(rules, ending_of(rules, match, winner, "", forfeit))
    for seat, expected in _scores(ours, rules).items():
        if shown.get(seat) != expected:
            theirs = " ".join(shown.get(seat, ["absent"]))
            raise Disagreement(f"the score of {seat} is {theirs}, not {' '.join(expected)}")
    _check_winner(_winner(result, rules), _winner(ours, rules))
    # A bot is told the winner by the scores where none is named; a server has to name one.
    if _names_a_team(ours) and not _names_a_team(result):
        raise Disagreement(f"the winner is {winner}, but the result names no team")
    tally.results += 1


def _check_forfeit(
    seat: str,
    cause: str,
    rules: Rules,
    match: Match[Any],
    conducts: Mapping[str, Conduct],
    refused_move_is_legal: bool | None,
) -> bool:
    """False if the recording cannot show whether it was deserved."""
    if match.verdict or seat not in rules.seats:
        raise Disagreement(f"{seat} forfeits a game that is over, or that it has no part in")
    if conduct := conducts.get(seat):
        # Today's server names no cause.
        if cause in conduct.causes or (cause == "IRREGULAR" and conduct.causes):
            return True
        raise Disagreement(f"{seat} forfeits ({cause}), but {conduct.defence}")
    is_to_move = seat == match.to_move
    if cause.endswith("TIMEOUT") and not is_to_move:
        raise Disagreement(f"{seat} runs out of time, but it is the turn of {match.to_move}")
    if refused_move_is_legal and is_to_move and cause != "LEFT":
        raise Disagreement(f"{seat} forfeits for a move that is legal")
    return refused_move_is_legal is not None


def _scores(result: Message, rules: Rules) -> dict[str, tuple[str, str]]:
    lines = read_result(result, rules.seats[0], None).each("SCORE")
    return {s.data["seat"]: (s.data["cause"], ",".join(s.data.get("parts", ()))) for s in lines}


def _winner(result: Message, rules: Rules) -> Mapping[str, object]:
    winner = read_result(result, rules.seats[0], None).first("WINNER")
    return {key: value for key, value in winner.data.items() if key != "reason"} if winner else {}


def _names_a_team(result: Message) -> bool:
    return any(messages.field(winner, "team") for winner in result.each("winner"))


def _check_winner(shown: Mapping[str, object], expected: Mapping[str, object]) -> None:
    if shown.get("seat") != expected.get("seat"):
        raise Disagreement(f"the winner is {expected.get('seat', 'nobody')}")
    for key, value in expected.items():
        if shown.get(key, value) != value:
            raise Disagreement(f"the winner's {key} is {shown[key]}, not {value}")
