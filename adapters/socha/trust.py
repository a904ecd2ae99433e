"""Whether our engine may still refuse moves. The contest does change rules in mid-season."""

from ..seat import Notice, SeatAction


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

    def compare(self, turn: int, expected: object, shown: object) -> list[SeatAction]:
        """`expected` is what the last move leads to, or the error with which we refuse it."""
        if isinstance(expected, Exception):
            return self.lose(f"it took the move before turn {turn}, although {expected}")
        if expected != shown:
            return self.lose(f"its state at turn {turn} is not what the last move leads to")
        return []

    def check_request(self, seat: str | None, player: str, is_over: bool) -> list[SeatAction]:
        if is_over:
            return self.lose("it asks for a move although the game is over")
        if seat not in (None, player):
            return self.lose(f"it asks {seat} for a move although it is {player}'s turn")
        return []
