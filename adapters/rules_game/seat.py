"""The seat for any `Rules`. The server sends all that a bot reads, so it needs no rules itself."""

from collections.abc import Sequence

from turnwire.codecs import Message

from .. import conversation
from ..lobby import LobbySeat
from ..moves import MoveRules
from ..seat import Fail, Notice, SeatAction, SeatOptions, TellBot
from . import messages
from .notation import find_name, written_name


class _Turn(MoveRules):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def legal_moves(self) -> list[Message]:
        return [Message("MOVE", {"name": name}) for name in self._names]

    def encode_move(self, move: Message) -> Message:
        return Message("MOVE", {"name": find_name(written_name(move), self._names)})


class RulesSeat(LobbySeat):
    """Joins one game, passes its blocks on, and checks the bot's move against the server's list."""

    catalogue = messages.LINES
    waits_for = "the game to begin"

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self._seat = ""

    def _hear(self, message: Message) -> list[SeatAction]:
        match message.type:
            case "WELCOME" if not self.has_begun:
                welcome = messages.read(message, messages.Welcome)
                self._seat = welcome.seat
                move_time = welcome.time_limit / 1000 if welcome.time_limit else None
                return self._welcome(welcome.game, welcome.seat, move_time)
            case "Board" if self.has_begun:
                return [TellBot(Message(message.type, {}, message.lines))]
            case "GameState" if self.has_begun:
                messages.read(message.first("CURRENT") or message, messages.Current)
                self.desk.withdraw()
                return [TellBot(Message(message.type, {}, message.lines))]
            case "MOVE_REQUEST" if self.has_begun:
                return self.desk.ask(_Turn(messages.read(message, messages.MoveRequest).moves))
            case "RESULT" if self.has_begun:
                return self._finish(messages.read(message, messages.Result))
            case "ABORT":
                why = messages.read(message, messages.Error).message
                return [Fail(f"the server ended the game after {why}")]
            case "ERROR":
                text = f"the server says: {messages.read(message, messages.Error).message}"
                return [Notice(text) if self.has_begun else Fail(text)]
        return self._ignore(message)

    def _finish(self, result: messages.Result) -> list[SeatAction]:
        scores = result.scores
        best = [score.seat for score in scores if score.outcome != "loss"]
        if len(scores) == 1 and scores[0].outcome == "draw":
            best.append("")  # it shares the draw with the score of 0 that it plays against
        parts = {score.seat: [score.points] for score in scores}
        causes: dict[str, str] = {score.seat: score.cause for score in scores}
        is_win = any(score.outcome == "win" for score in scores)
        return conversation.finish(
            self._seat, best, result.reason, ["Score"], parts, causes, is_shared_win=is_win
        )
