"""Checks play and scores. It sees the game without the probes, as four ordinary clients would."""

from collections import deque
from dataclasses import dataclass, field

from turnwire.codecs import Message, raw
from turnwire.engines.kierki import rules
from turnwire.engines.kierki.rules import SEATS

from ...playback import Disagreement, Passed, Tally
from ..messages import encode, quote
from ..verify import KierkiReferee
from ..verify.deal import DEAL_VALUES
from .points import PLAY, SCORES

_ENDINGS = ("SCORE", "TOTAL")


@dataclass
class _SeatScore:
    """What one seat has been told of a deal."""

    type: int
    before: dict[str, int]
    tricks: list[rules.Trick] = field(default_factory=list)
    endings: set[str] = field(default_factory=set)

    def points(self, ending: str) -> dict[str, int]:
        points = rules.deal_points(self.type, self.tricks)
        return {s: points[s] + (self.before[s] if ending == "TOTAL" else 0) for s in SEATS}

    @property
    def is_played(self) -> bool:
        """Whether all its points are taken."""
        return sum(self.points("SCORE").values()) >= DEAL_VALUES[self.type]


class GameCheck:
    def __init__(self) -> None:
        self.faults: dict[str, str] = {}
        """The first for PLAY, and the first for SCORES."""

        self.deals = 0
        self.tricks = 0
        self.has_gaps = False
        """Whether a score came that the tricks before it give no way to check."""

        self._referee: KierkiReferee | None = KierkiReferee(Tally(), {})
        self._scores: dict[str, _SeatScore] = {}
        self._unheard: deque[tuple[str, Message, bool]] = deque()
        for seat in SEATS:
            self.hear(seat, Message("IAM", {"seat": seat}), from_server=False)

    @property
    def follows_play(self) -> bool:
        return self._referee is not None

    @property
    def is_deal_played(self) -> bool:
        return all(score.is_played or score.endings for score in self._scores.values())

    def hear(self, seat: str, message: Message, from_server: bool) -> None:
        """Queued until `catch_up`, so that a probe that derails the game can `stop_following`."""
        self._unheard.append((seat, message, from_server))

    def stop_following(self) -> None:
        """The game has left the rules, through a fault that is reported elsewhere."""
        self._referee = None

    def catch_up(self) -> None:
        while self._unheard:
            seat, message, from_server = self._unheard.popleft()
            if message.type == raw.RAW:
                point = SCORES if encode(message).startswith((b"SCORE", b"TOTAL")) else PLAY
                self.faults.setdefault(point, f"{seat} got {quote(message)}, which is malformed")
            elif message.type in _ENDINGS and seat in self._scores:
                self._hear_ending(seat, message)
            else:
                self._follow(seat, message)
                self._tell_referee(seat, message, from_server)

    def expect_endings(self, seat: str) -> None:
        if score := self._scores.get(seat):
            for name in [name for name in _ENDINGS if name not in score.endings]:
                self.faults.setdefault(SCORES, f"{seat} got no {name} at the end of a deal")
                self._hear_ending(seat, Message(name, score.points(name)))

    def _follow(self, seat: str, message: Message) -> None:
        score, data = self._scores.get(seat), message.data
        if message.type == "DEAL":
            self.expect_endings(seat)
            before = score.points("TOTAL") if score else dict.fromkeys(SEATS, 0)
            self._scores[seat] = _SeatScore(data["type"], before)
            self.deals += seat == SEATS[0]
        elif score and message.type == "TAKEN":
            score.tricks.append(rules.Trick(data["cards"], data["taker"]))
            self.tricks += seat == SEATS[0] and self.follows_play

    def _hear_ending(self, seat: str, message: Message) -> None:
        """The referee stops at its first disagreement, so it gets the sums put right.

        That way a wrong score leaves later play checked, and wrong play leaves the scores checked.
        """
        score = self._scores[seat]
        score.endings.add(message.type)
        self.has_gaps |= not score.is_played
        if not self.has_gaps and message != (
            due := Message(message.type, score.points(message.type))
        ):
            seen = f"{seat} got {quote(message)}, but the tricks give {quote(due)}"
            self.faults.setdefault(SCORES, seen)
            message = due
        self._tell_referee(seat, message, from_server=True)

    def _tell_referee(self, seat: str, message: Message, from_server: bool) -> None:
        try:
            if self._referee:
                self._referee.hear(Passed(None, SEATS.index(seat), from_server, message))
        except Disagreement as fault:
            point = SCORES if message.type in _ENDINGS else PLAY
            self.faults.setdefault(point, f"{seat} got {quote(message)}: {fault}")
            self._referee = None
