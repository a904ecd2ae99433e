"""The part of a seat that is the same in most protocols."""

from turnwire.codecs import Message

from . import conversation
from .moves import MoveDesk
from .seat import Fail, Notice, SeatAction, SeatOptions, TellBot

CLOSED_EARLY = Fail("the server closed the connection without a result")


class BaseSeat:
    """Opens and ends the bot's conversation. A subclass adds the rest of the `Seat` contract."""

    def __init__(self, options: SeatOptions) -> None:
        self.desk = MoveDesk(options)
        self.has_begun = False
        self._options = options
        self._shown: Message | None = None

    def bot_attached(self) -> list[SeatAction]:
        return [TellBot(conversation.BEGIN_GAME)]

    def server_closed(self) -> list[SeatAction]:
        return [CLOSED_EARLY]

    def close(self, error: str | None) -> list[SeatAction]:
        return conversation.goodbye(error)

    def _welcome(self, game: str, seat: str, move_time: float | None) -> list[SeatAction]:
        """Begins the game, unless it has begun."""
        had_begun, self.has_begun = self.has_begun, True
        return [] if had_begun else [TellBot(conversation.welcome(game, seat, move_time))]

    def _show(self, state: Message) -> list[SeatAction]:
        """Sends a GameState, unless it is the same as the last."""
        before, self._shown = self._shown, state
        return [] if state == before else [TellBot(state)]

    def _ignore(self, message: Message, sender: str = "server") -> list[SeatAction]:
        text = self._options.spell(message)
        return [Notice(f"ignored an unexpected message from the {sender}: {text}")]
