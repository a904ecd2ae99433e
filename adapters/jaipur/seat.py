"""The Jaipur seat: it joins one game and plays it for a bot."""

from turnwire.codecs import Message
from turnwire.engines.jaipur import SEATS, Refusal, View

from .. import conversation
from ..lobby import LobbySeat
from ..moves import BadMove, MoveRules
from ..seat import Fail, Notice, SeatAction, SeatOptions, TellBot
from . import messages
from .lines import state_block, view_of_state
from .notation import move_line, read_move


class _Turn(MoveRules):
    def __init__(self, view: View) -> None:
        self._view = view

    def legal_moves(self) -> list[Message]:
        return list(map(move_line, self._view.legal_moves()))

    def encode_move(self, message: Message) -> Message:
        move = read_move(message)
        try:
            self._view.check_move(move)
        except Refusal as fault:
            raise BadMove(str(fault), move_line(move)) from None
        return move_line(move)


class JaipurSeat(LobbySeat):
    """Passes each STATE on as a GameState, and checks the bot's move against it."""

    catalogue = messages.LINES
    waits_for = "an opponent"

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self._seat: str | None = None
        self._view: View | None = None
        self._refusal: str | None = None

    def _hear(self, message: Message) -> list[SeatAction]:
        match message.type:
            case "WELCOME" if not self._seat:
                welcome = messages.read(message, messages.Welcome)
                self._seat = welcome.seat
                move_time = welcome.time_limit / 1000 if welcome.time_limit else None
                return self._welcome("jaipur", self._seat, move_time)
            case "STATE" if self._seat:
                self._view, self._refusal = view_of_state(message), None
                self.desk.withdraw()
                return [TellBot(state_block(message))]
            case "MOVE_REQUEST" if self._view:
                return self._ask(self._view)
            case "REFUSED":
                self._refusal = messages.read(message, messages.Error).message
                return []
            case "ERROR":
                text = f"the server says: {messages.read(message, messages.Error).message}"
                return [Notice(text) if self._seat else Fail(text)]
            case "RESULT" if self._seat:
                return self._finish(self._seat, messages.read(message, messages.Result))
        return self._ignore(message)

    def _ask(self, view: View) -> list[SeatAction]:
        if not view.legal_moves():
            raise ValueError("its last STATE leaves this seat no move")
        if self._refusal is not None:
            return self.desk.refused_by_server(_Turn(view), self._refusal)
        return [] if self.desk.awaits_move else self.desk.ask(_Turn(view))

    def _finish(self, seat: str, result: messages.Result) -> list[SeatAction]:
        best = [result.winner] if result.winner else SEATS
        parts: dict[str, list[int]] = {s.seat: [s.seals, s.points] for s in result.scores}
        causes: dict[str, str] = {score.seat: score.cause for score in result.scores}
        reason = f"{result.reason}: {self._refusal}" if self._refusal else result.reason
        return conversation.finish(seat, best, reason, ["Seals", "Points"], parts, causes)
