"""Whether our engine may still refuse moves. The contest does change rules in mid-season."""

from collections.abc import Callable

from turnwire.engines import IllegalMove

from ..notice import Notice
from ..seat import SeatAction
from .xstream import MalformedMove


class Trust:
    def __init__(self) -> None:
        self.is_intact = True

    def lose(self, evidence: str) -> list[SeatAction]:
        """The warning, the first time only."""
        if not self.is_intact:
            return []
        self.is_intact = False
        text = (
            f"warning: the server contradicts our engine: {evidence}. The rules may have changed, "
            "so from now on moves go unchecked, and the listed moves may be wrong"
        )
        return [Notice(text)]

    def compare(self, turn: int, predict: Callable[[], object], shown: object) -> list[SeatAction]:
        """`predict` plays the last move on the position before it."""
        if not self.is_intact:
            return []
        try:
            if predict() == shown:
                return []
        except (IllegalMove, MalformedMove) as fault:
            return self.lose(f"it took the move before turn {turn}, although {fault}")
        return self.lose(f"its state at turn {turn} is not what the last move leads to")

    def check_request(self, seat: str | None, player: str, is_over: bool) -> list[SeatAction]:
        if is_over:
            return self.lose("it asks for a move although the game is over")
        if seat not in (None, player):
            return self.lose(f"it asks {seat} for a move although it is {player}'s turn")
        return []
